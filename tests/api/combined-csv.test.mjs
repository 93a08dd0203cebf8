import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { openRuns, points, range } from './logs-support.mjs';
import { importSource } from './source-support.mjs';

const { combinedCsv, connectionOf } = await importSource('export/combined', 'lib/logs/connection');

test('a group with more distinct steps than a chart evaluates still has a row for each', async (t) => {
  const [runCount, length] = [200, 250];
  // Each run logs at steps of its own, and its value is the step.
  const lineOf = (run) =>
    points(
      'y',
      range(length, (i) => Array(2).fill(i * runCount + run)),
    );
  const logs = await openRuns(t, Object.fromEntries(range(runCount, (run) => [run, lineOf(run)])));
  const lines = [{ group: 'all', tag: 'y', runs: await logs.runs() }];
  const csv = await text(
    combinedCsv(connectionOf(logs).backend, lines, { band: 'none' }, new AbortController().signal),
  );
  const [header, ...rows] = csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  assert.equal(header.join(), 'group,tag,step,runs,mean');
  assert.deepEqual(
    rows.map((row) => Number(row[2])),
    range(runCount * length),
  );
  for (const [, , step, runs, mean] of rows.slice(runCount, -runCount))
    assert.ok(Number(runs) === runCount && Math.abs(mean - step) < 1e-6, `${mean} of ${runs} runs at step ${step}`);
});
