// Chromium cannot read a picked file again once it has grown.
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { event, header } from '../event-writer.mjs';
import { summary } from '../summary-writer.mjs';
import { eventually, openViewer, scratch } from './support.mjs';

/** A MiB each, which is more than is kept of files that can be read again. */
const STEPS = 33;

test('text of a run that may be live outlasts its file, and that of a finished run is read when asked', async (t) => {
  const folder = scratch(t);
  const story = summary.text('story', [], ['x'.repeat(1 << 20)]);
  const log = Buffer.concat([header(), ...Array.from({ length: STEPS }, (_, step) => event(step, step, story))]);
  const [live] = ['live', 'finished'].map((run) => {
    const path = join(folder, run, 'events.out.tfevents.1');
    mkdirSync(join(folder, run));
    writeFileSync(path, log);
    if (run !== 'live') utimesSync(path, 1.6e9, 1.6e9);
    return path;
  });
  const pane = (await openViewer(t, { folder })).locator('tensor-pane');
  const characters = (run) =>
    pane.evaluate(async ({ logs }, run) => (await logs.text(run, 'story')).values.join('').length, run);
  await eventually(() => pane.evaluate(async ({ logs }) => (await logs?.runs())?.length), 2);
  // It waits for the load.
  await pane.evaluate(({ logs }) => logs.refresh());
  appendFileSync(live, header());
  assert.equal(await characters('live'), STEPS << 20);
  assert.equal(await characters('finished'), STEPS << 20);
});
