// curves, summarize and distribution, against the mathematics.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as support from './logs-support.mjs';
import { assertClose } from './tensor-support.mjs';

const { curve, event, EVENTS, folderOf, header, open, openRuns, points, random, range, value, write } = support;

const LOSS = { run: 'run', tag: 'loss' };
const first = async (logs, options, line = LOSS) => (await logs.curves([line], options)).curves[0];
const same = (actual, expected) => assert.deepEqual([...actual], expected);
const withValues = (t, numbers) => openRuns(t, { run: curve('loss', numbers) });
const pairs = (steps, numbers) => steps.map((step, i) => [step, numbers[i]]);

function close(actual, expected) {
  assert.equal(actual.length, expected.length);
  expected.forEach((number, i) => assertClose(actual[i], number, `point ${i}`));
}

/** TensorBoard's formula, word for word. */
function smoothed(numbers, w) {
  let [m, n] = [0, 0];
  return numbers.map((y) => (Number.isFinite(y) ? (m = w * m + (1 - w) * y) / (1 - w ** ++n) : y));
}

test("smoothing gives TensorBoard's numbers", async (t) => {
  const { y, raw, nonFinite } = await first(await withValues(t, [1, 2, NaN, 4]), { smoothing: 0.6 });
  close(y, [1, 1.625, NaN, 2.8367346938775513]);
  same(raw, [1, 2, NaN, 4]);
  assert.deepEqual([[...nonFinite.x], [...nonFinite.y]], [[2], [NaN]]);

  const numbers = range(5001, random(3));
  for (const gaps of [[], [0, 17, 3000, 3001, 5000]]) {
    gaps.forEach((at, i) => (numbers[at] = [NaN, Infinity, -Infinity][i % 3]));
    const logs = await withValues(t, numbers);
    for (const smoothing of [0.01, 0.6, 0.97, 0.999])
      close((await first(logs, { smoothing })).y, smoothed(numbers, smoothing));
  }
});

test("a constant series stays flat, and 'auto' smooths only long series", async (t) => {
  const numbers = range(2000, random(4));
  const logs = await openRuns(t, {
    run: [curve('loss', numbers), curve('short', numbers.slice(0, 200)), curve('flat', Array(50).fill(1e-4))],
  });
  close((await first(logs, { smoothing: 'auto' })).y, smoothed(numbers, 0.9));
  same((await first(logs, { smoothing: 'auto' }, { ...LOSS, tag: 'short' })).y, numbers.slice(0, 200));
  same((await first(logs, { smoothing: 0.9 }, { ...LOSS, tag: 'flat' })).y, Array(50).fill(1e-4));
});

test('at any zoom, each pixel keeps its first, last, least and greatest point, and its gaps', async (t) => {
  const next = random(5);
  const numbers = range(20_000, next);
  Object.assign(numbers, { 12_360: 1000, 777: -1000, 5000: NaN, 15_000: Infinity });
  const logs = await withValues(t, numbers);
  for (let trial = 0; trial < 30; trial++) {
    const [from, to] = trial ? [12_360 * (1 - next() ** 3), 12_360 + 7639 * next() ** 3] : [0, 19_999];
    const [pixels, smoothing] = [1 + Math.floor(300 * next()), trial % 2 ? 0.9 : 0];
    const { x, y, raw = y } = await first(logs, { range: trial ? [from, to] : undefined, pixels, smoothing });
    const all = smoothed(numbers, smoothing);
    const [kept, columns] = [new Set(x), range(pixels, () => [])];
    for (let step = Math.ceil(from); step <= to; step++)
      columns[Math.min(pixels - 1, Math.floor(((step - from) / (to - from)) * pixels))].push(step);
    for (const steps of columns.filter((steps) => steps.length > 0)) {
      const finite = steps.filter((step) => Number.isFinite(numbers[step]));
      const extremes = [all, numbers].flatMap((of) => {
        const sorted = finite.toSorted((a, b) => of[a] - of[b]);
        return sorted.length > 0 ? [sorted[0], sorted.at(-1)] : [];
      });
      const gap = steps.filter((step) => !Number.isFinite(numbers[step])).slice(0, 1);
      for (const step of [steps[0], steps.at(-1), ...extremes, ...gap]) assert.ok(kept.has(step), `step ${step}`);
    }
    assert.ok(raw.includes(1000) && x.length <= 7 * pixels + 2);
    if (trial) assert.deepEqual([x[0], x.at(-1)], [Math.ceil(from) - 1, Math.floor(to) + 1]);
    same(
      raw,
      Array.from(x, (step) => numbers[step]),
    );
    close(
      y,
      Array.from(x, (step) => all[step]),
    );
  }
});

test('every band and centre', async (t) => {
  const logs = await openRuns(t, Object.fromEntries([1, 2, 4, 9].map((y) => [`r${y}`, curve('loss', [y, 2 * y])])));
  const group = { runs: await logs.runs(), tag: 'loss' };
  const deviation = Math.sqrt((9 + 4 + 0 + 25) / 3);
  for (const [center, band, ...expected] of [
    ['mean', 'std', 4, 4 - deviation, 4 + deviation],
    ['mean', 'stderr', 4, 4 - deviation / 2, 4 + deviation / 2],
    ['median', 'std', 3, 3 - deviation, 3 + deviation],
    ['mean', 'minmax', 4, 1, 9],
    ['median', 'quartiles', 3, 1.75, 5.25],
  ]) {
    const { y, low, high, runs } = await first(logs, { center, band }, group);
    [y, low, high].forEach((column, i) => close(column, [expected[i], 2 * expected[i]]));
    same(runs, [4, 4]);
  }
  const { y, raw, low } = await first(logs, { band: 'none', smoothing: 0.6 }, group);
  close(y, [4, 6.5]);
  assert.deepEqual([[...raw], low], [[4, 8], undefined]);
});

test('a group interpolates its members, extrapolates nothing, and counts who contributes', async (t) => {
  const logs = await openRuns(t, {
    a: points('loss', pairs([0, 10, 20], [0, 10, 40])),
    b: points('loss', pairs([5, 15, 25, 30], [1, 3, 5, NaN])),
    c: curve('other', [1]),
  });
  const { x, y, runs, nonFinite } = await first(logs, {}, { runs: ['a', 'b', 'c'], tag: 'loss' });
  same(x, [0, 5, 10, 15, 20, 25, 30]);
  close(y, [0, (5 + 1) / 2, (10 + 2) / 2, (25 + 3) / 2, (40 + 4) / 2, 5, NaN]);
  same(runs, [1, 2, 2, 2, 2, 1, 0]);
  same(nonFinite.x, [30]);
});

test('long groups agree with the definition', async (t) => {
  const next = random(6);
  const members = [3000, 3000, 1700].map((length) => range(length, next));
  const logs = await openRuns(t, Object.fromEntries(members.map((numbers, i) => [i, curve('loss', numbers)])));
  const { y, raw, high } = await first(
    logs,
    { smoothing: 0.6, band: 'minmax' },
    { runs: ['0', '1', '2'], tag: 'loss' },
  );
  const across = (lines, combine) => range(3000, (i) => combine(lines.flatMap((line) => line[i] ?? [])));
  const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;
  const smooth = members.map((numbers) => smoothed(numbers, 0.6));
  close(raw, across(members, mean));
  close(y, across(smooth, mean));
  close(
    high,
    across(smooth, (numbers) => Math.max(...numbers)),
  );
});

test('the quartiles of a large group', async (t) => {
  const member = (i) => curve('loss', [(i * 7) % 41, 100 + ((i * 11) % 41), i ? NaN : 5]);
  const logs = await openRuns(t, Object.fromEntries(range(41, (i) => [`r${i}`, member(i)])));
  const group = { runs: await logs.runs(), tag: 'loss' };
  const { low, y, high, runs } = await first(logs, { center: 'median', band: 'quartiles' }, group);
  assert.deepEqual([low, y, high, runs].map(String), ['10,110,5', '20,120,5', '30,130,5', '41,41,1']);
});

test('of several points at one step, the last counts in a group', async (t) => {
  const steps = [...range(256), 255, 256, 256];
  const logs = await openRuns(t, { run: points('loss', pairs(steps, range(259))) });
  same((await first(logs, {}, { runs: ['run'], tag: 'loss' })).y, [...range(255), 256, 258]);
});

test('clipping outliers narrows the range, removes no point, and never hides a whole run', async (t) => {
  const numbers = range(10_001, (i) => (i === 5000 ? 1e6 : ((i * 7919) % 10_001) / 10_000));
  const logs = await openRuns(t, { run: curve('loss', numbers), far: curve('loss', [50, 51]) });
  assert.deepEqual((await logs.curves([LOSS])).yRange, [0, 1e6]);
  const clipped = await logs.curves([LOSS], { clipOutliers: true });
  assert.deepEqual(clipped.yRange, [0, 1]);
  assert.ok(clipped.curves[0].y.includes(1e6));
  assert.deepEqual((await logs.curves([LOSS, { ...LOSS, run: 'far' }], { clipOutliers: true })).yRange, [0, 51]);
});

test('clipping keeps exactly the 5th to 95th percentile when the rest is far off', async (t) => {
  const next = random(8);
  const numbers = range(10_001, (i) => (i < 500 ? -1e3 : i > 9500 ? 1e3 : 0) + i / 1e4);
  const shuffled = numbers.map((number) => [next(), number]).sort(([a], [b]) => a - b);
  const logs = await withValues(t, [NaN, ...shuffled.map(([, number]) => number), Infinity]);
  assert.deepEqual((await logs.curves([LOSS], { clipOutliers: true, pixels: 50 })).yRange, [0.05, 0.95]);
});

test('x is the step, a time, the index or another metric', async (t) => {
  const loss = points('loss', [
    [0, 5, 100],
    [10, 6, 103],
    [40, 7, 109],
  ]);
  const logs = await openRuns(t, { run: [loss, points('tokens', pairs([0, 20], [80, 40]))] });
  for (const [x, expected] of [
    ['step', [0, 10, 40]],
    ['wall', [100, 103, 109]],
    ['relative', [0, 3, 9]],
    ['index', [0, 1, 2]],
  ]) {
    const { curves, xRange } = await logs.curves([LOSS], { x, range: [0, 1000] });
    same(curves[0].x, expected);
    assert.deepEqual(xRange, [expected[0], expected[2]]);
  }
  const { x, y, step, unplaced } = await first(logs, { x: { tag: 'tokens' } });
  assert.deepEqual([[...x], [...y], [...step], unplaced], [[60, 80], [6, 5], [10, 0], 1]);
});

test('log axes leave out and count what they cannot show', async (t) => {
  const logs = await withValues(t, [3, -1, 0, 2]);
  const [onY, onX] = [await first(logs, { logY: true }), await first(logs, { logX: true })];
  assert.deepEqual([[...onY.y], onY.nonPositive], [[3, 2], 2]);
  assert.deepEqual([[...onX.x], onX.nonPositive], [[1, 2, 3], 1]);
});

test('a lone point, and a run without the tag', async (t) => {
  const logs = await withValues(t, [7]);
  const options = { pixels: 10, smoothing: 0.6, clipOutliers: true };
  const { curves, xRange, yRange } = await logs.curves(
    [LOSS, { run: 'run', tag: 'none' }, { runs: [], tag: '' }],
    options,
  );
  assert.deepEqual(
    [curves.map(({ y }) => [...y]), xRange, yRange],
    [
      [[7], [], []],
      [0, 0],
      [7, 7],
    ],
  );
});

test('superseded points leave the line, its smoothing and its summary, and form a branch', async (t) => {
  const logs = await openRuns(t, { run: points('loss', pairs([0, 1, 2, 3, 2, 3], [1, 2, 99, -99, 3, 2])) });
  const { y, branches } = await first(logs, { smoothing: 0.5, superseded: true });
  close(y, smoothed([1, 2, 3, 2], 0.5));
  assert.deepEqual(branches, [{ x: Float64Array.of(2, 3), y: Float64Array.of(99, -99) }]);
  assert.deepEqual((await first(logs, {})).branches, []);
  const mark = (step, value) => ({ step, value, runs: 1 });
  assert.deepEqual(await logs.summarize([LOSS]), [{ last: mark(3, 2), min: mark(0, 1), max: mark(2, 3) }]);
});

test('independent repeats can be told apart, within a file and across files', async (t) => {
  const folder = folderOf(t, { run: [curve('loss', [1, 2, 3]), curve('loss', [4, 5, 6], 2000)] });
  write(folder, `run/${EVENTS}b`, header(), curve('loss', [7, 8, 9], 3000));
  // Going back to a later step resumes the third repeat.
  write(folder, `run/${EVENTS}c`, header(), points('loss', pairs([1, 2], [10, 11]), 4000));
  const logs = await open(t, folder);
  const { curves } = await logs.curves(range(4, (repeat) => ({ run: { run: 'run', repeat }, tag: 'loss' })));
  assert.deepEqual(
    curves.map(({ y }) => [...y]),
    [[1, 2, 3], [4, 5, 6], [7, 10, 11], []],
  );
});

test('summaries skip non-finite extremes, take the earliest of equals, and describe a group by its centre', async (t) => {
  const logs = await openRuns(t, {
    run: curve('loss', [2, -Infinity, 1, 1, 5, 5, NaN]),
    other: curve('loss', [4, 0.5, 9]),
  });
  const [own, group, none] = await logs.summarize([
    LOSS,
    { runs: ['run', 'other'], tag: 'loss' },
    { ...LOSS, tag: '' },
  ]);
  const mark = (step, value, runs = 1) => ({ step, value, runs });
  assert.deepEqual(own, { last: mark(6, NaN), min: mark(2, 1), max: mark(4, 5) });
  assert.deepEqual([group.min, group.max], [mark(1, 0.5), mark(2, 5, 2)]);
  assert.equal(none.last, undefined);
});

test('a distribution spreads buckets over common bins, and an extreme step flattens nothing', async (t) => {
  const usual = [
    [0, 1, 1],
    [1, 4, 3],
  ];
  const steps = [usual, usual, usual, usual, [[0, 1e9, 1]], [[0, Infinity, 1]], [], [[4, 4, 2]]];
  const logs = await openRuns(t, { run: steps.map((buckets, i) => event(i, i, value.histogram('w', buckets))) });
  const { range: covered, shares, percentiles, clippedSteps } = await logs.distribution('run', 'w', { bins: 4 });
  assert.deepEqual(covered, [0, 4]);
  same(clippedSteps, [4, 5]);
  close(shares.subarray(0, 4), [0.25, 0.25, 0.25, 0.25]);
  close(shares.subarray(24), [0, 0, 0, 0, 0, 0, 0, 1]);
  const uniform = [0, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 1].map((share) => 4 * share);
  close(percentiles.subarray(0, 9), uniform);
  close(percentiles.subarray(54), [...Array(9).fill(NaN), ...Array(9).fill(4)]);
});
