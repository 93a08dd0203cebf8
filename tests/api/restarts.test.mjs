// Restarts and scores through the public API. tests/restarts.rs has the rule's details.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { text } from '../browser/made-logs.mjs';
import { casePath, testCases } from './cases-support.mjs';
import { contents, curve, event, folderOf, open, openRuns, points, range, value, write } from './logs-support.mjs';

testCases('restarts');
testCases('drawing');

const openCase = (t, name) => open(t, casePath(`${name}/logs`));

for (const name of readdirSync(casePath('restarts'))) {
  test(`${name} is the same when it is read as it grows`, async (t) => {
    const source = casePath(`restarts/${name}/logs`);
    const folder = folderOf(t);
    const live = await open(t, folder);
    for (const path of readdirSync(source, { recursive: true }).filter((path) => path.includes('tfevents'))) {
      const bytes = readFileSync(join(source, path));
      write(folder, path);
      for (const third of range(3)) {
        appendFileSync(
          join(folder, path),
          bytes.subarray((bytes.length * third) / 3, (bytes.length * (third + 1)) / 3),
        );
        await live.refresh();
        await contents(live);
      }
    }
    assert.deepEqual(await contents(live), await contents(await open(t, source)));
  });
}

test('points out of order are drawn by step, and counted', async (t) => {
  const logs = await openCase(t, 'restarts/out-of-order-steps');
  const [{ y, counts }] = (await logs.curves([{ run: 'evals', tag: 'score' }])).curves;
  assert.deepEqual([...y], [1, 2, 3, 4, 5, 6, 7]);
  // Logged as 3, 1, 2, 6, 7, 4, 5.
  assert.deepEqual(counts, { kept: 7, superseded: 0, outOfOrder: 4 });
});

test('a second fit supersedes the first, unless they are joined or every point is asked for', async (t) => {
  const logs = await openCase(t, 'restarts/second-fit');
  const tag = 'epoch_loss';
  const line = async (run, options) => (await logs.curves([{ run, tag }], options)).curves[0];
  assert.deepEqual((await line('train')).counts, { kept: 3, superseded: 10, outOfOrder: 0 });
  assert.deepEqual([...(await line('train', { everyPoint: true })).x], [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9]);
  const joined = (await logs.curves([{ run: 'train', tag, joinRepeats: true }])).curves[0];
  assert.deepEqual([[...joined.x], joined.y], [range(13), (await logs.scalars('train', tag)).values]);
});

test('histograms and text follow the rule too', async (t) => {
  const record = (step, time) => event(step, time, value.histogram('w', [[0, 1, 1]]), text('note', 'a'));
  const logs = await openRuns(t, { stray: [1, 2, 3, 0].map(record), resumed: [1, 2, 3, 2, 3].map(record) });
  assert.deepEqual([...(await logs.distribution('stray', 'w')).steps], [0, 1, 2, 3]);
  assert.equal((await logs.text('stray', 'note')).superseded.join(''), '0000');
  assert.equal((await logs.text('resumed', 'note')).superseded.join(''), '01100');
  assert.equal((await logs.histograms('resumed', 'w')).superseded.join(''), '01100');
});

test('lines that share their points are smoothed alike, with the weight that is returned', async (t) => {
  const logs = await openCase(t, 'drawing/smoothing-by-length');
  const lines = (await logs.runs()).map((run) => ({ run, tag: 'loss' }));
  const { curves, smoothing } = await logs.curves(lines, { smoothing: 'auto' });
  assert.equal(smoothing, 0.9);
  assert.deepEqual(curves[0].y, curves[1].y.slice(0, 200));
});

test('a log axis with smoothing leaves out only the negative point', async (t) => {
  const logs = await openCase(t, 'drawing/log-y-with-smoothing');
  const { curves } = await logs.curves([{ run: 'log.csv', tag: 'loss' }], { smoothing: 0.9, logY: true });
  assert.deepEqual([curves[0].x.length, curves[0].x.at(-1), curves[0].nonPositive], [39, 39, 1]);
});

test("a group's score and the end of its line are its runs', and its summary is still its line's", async (t) => {
  const level = (length, number) => curve('return', Array(length).fill(number));
  const logs = await openRuns(t, {
    a: level(100, 9),
    b: level(101, 6),
    c: level(102, 0),
    d: points('other', [[0, 0]]),
  });
  const group = { runs: ['a', 'b', 'c', 'd'], tag: 'return' };
  const runs = [
    { run: 'a', step: 99, value: 9 },
    { run: 'b', step: 100, value: 6 },
    { run: 'c', step: 101, value: 0 },
  ];
  // One sample in 27 is all of one run, which is more than 2.5%.
  assert.deepEqual(await logs.scores([group], { of: 'last' }), [{ value: 5, low: 0, high: 9, runs }]);
  assert.equal((await logs.scores([group], { of: 'max', center: 'median' }))[0].value, 6);
  assert.deepEqual(await logs.scores([{ run: 'a', tag: 'return' }], { of: 'last', center: 'iqm' }), [
    { value: 9, low: 9, high: 9, runs: [runs[0]] },
  ]);
  assert.equal((await logs.curves([group])).curves[0].y.at(-1), 5);
  assert.equal((await logs.curves([group], { raggedEnds: true })).curves[0].y.at(-1), 0);
  assert.deepEqual((await logs.summarize([group]))[0].last, { step: 101, value: 0, runs: 1 });
  for (const options of [undefined, {}, { of: 'best' }, { of: 'min', center: 'mode' }])
    await assert.rejects(logs.scores([group], options), { code: 'INVALID_OPTIONS' });
});
