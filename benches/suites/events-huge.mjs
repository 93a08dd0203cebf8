// The largest logs. This takes minutes and 6 GB of disk, which it frees again.
import { randomBytes } from 'node:crypto';
import { appendFileSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { event, header, value } from '../../tests/event-writer.mjs';
import {
  generated,
  loadInChromium,
  loadInNode,
  loadInPage,
  NODE_ENTRY,
  removing,
  scratch,
  withPicked,
} from '../logs.mjs';
import { time } from '../measure.mjs';
import { interact } from './viewer.mjs';

/** @typedef {import('../measure.mjs').Report} Report */

/** @param {Report} report */
async function hundredMillion(report) {
  const small = await loadInChromium(generated(16, 25, 25_000), 1e7);
  await removing(generated(16, 25, 250_000), async (folder) => {
    await withPicked(folder, async (page) => {
      const { ms, storeBytes } = await loadInPage(page, 1e8);
      const work = 'Load 100 million points, in Chromium';
      report({ work, ours: ms, peerName: '10 million', peer: small.ms, atMost: 12 });
      report({ work: "The store's memory for them", ours: storeBytes / 1e8, unit: 'bytes a point', atMost: 16 });
      const chart = `logs.runs().then((runs) => runs.map((run) => ({ run, tag: 'train/metric_0' })))
        .then((lines) => logs.curves(lines, { smoothing: 0.6, pixels: 400 })).then(() => {})`;
      const ours = await time(() => page.evaluate(chart), 9);
      report({ work: 'Query one chart of 16 runs × 250,000 points, smoothed', ours });
    });
    await interact(report, folder, 250_000);
  });
}

/** @param {Report} report */
function overFourGigabytes(report) {
  return removing(generated(1, 25, 2_400_000, 'tensor'), async (folder) => {
    const run = join(folder, 'config_0/seed_0');
    const gigabytes = (statSync(join(run, readdirSync(run)[0])).size / 1e9).toFixed(1);
    const { ms } = await loadInChromium(folder, 6e7);
    report({ work: `Load one event file of ${gigabytes} GB, in Chromium`, ours: ms });
  });
}

/**
 * Offers the store 600 million points, as links to one folder, and reports how many it holds when it is full.
 * @param {Report} report
 */
function untilFull(report) {
  return removing(scratch(), async (folder) => {
    const original = generated(16, 25, 25_000);
    for (let i = 0; i < 60; i++) symlinkSync(original, join(folder, `copy${i}`), 'junction');
    const logs = await /** @type {typeof import('../../www/node.js')} */ (await import(NODE_ENTRY)).openLogs(folder);
    if (!(await logs.problems()).some(({ message }) => message.includes('memory is full')))
      throw new Error('it all fit');
    let points = 0;
    for (const run of await logs.runs()) {
      const lines = (await logs.tags(run)).map(({ tag }) => ({ run, tag }));
      for (const { last } of await logs.summarize(lines)) points += (last?.step ?? -1) + 1;
    }
    await logs.close();
    report({ work: 'Loaded and usable at the default memory limit', ours: points / 1e6, unit: 'million points' });
  });
}

/**
 * One load of this many images of 250 kB.
 * @param {number} count
 */
const images = (count) =>
  removing(scratch(), async (folder) => {
    const [path, image] = [join(folder, 'events.out.tfevents.1'), value.image('sample', randomBytes(250_000))];
    appendFileSync(path, header());
    for (let step = 0; step < count; step++) appendFileSync(path, event(step, step, image));
    return loadInNode(folder, count);
  });

/** @param {Report} report */
export default async function huge(report) {
  await hundredMillion(report);
  await overFourGigabytes(report);
  await untilFull(report);
  const [few, many] = [await images(400), await images(4000)];
  report({ work: 'Load 1 GB of images, in Node', ours: many.ms });
  const [ours, peer] = [many.peakBytes / 2 ** 20, few.peakBytes / 2 ** 20];
  report({ work: "The process's peak memory for them", ours, unit: 'MiB', peerName: '100 MB', peer, atMost: 1.2 });
}
