// Curves that are rounded to a picture, against the exact ones that the store gives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { curve, openRuns, points, random, range } from './logs-support.mjs';
import { ACCIDENT, mutationsOf, settings } from './property-support.mjs';
import { remote } from './remote-support.mjs';

const { decodeSketch, decodeValue, encodeSketch, encodeValue } = remote;
const VALUES = ['y', 'raw', 'low', 'high'];
const linesOf = ({ curves }) => curves.flatMap((one) => [one, ...one.branches, one.nonFinite ?? []].flat());

/** Noise around zero and far from it, with spikes, gaps and a restart. */
function awkwardRuns(t) {
  const next = random(1);
  const odd = { 40: NaN, 41: Infinity, 300: 1e9, 500: -1e9, 501: 5e-324 };
  const noisy = (center, size) => range(900, (i) => odd[i] ?? center + size * (next() - 0.4));
  const again = range(300, (i) => [400 + i, next()]);
  return openRuns(t, {
    a: curve('v', noisy(0, 1)),
    b: [curve('v', noisy(2, 1e-3)), points('v', again, 5000)],
    flat: curve('v', Array(900).fill(0.1)),
    huge: curve(
      'v',
      range(900, (i) => (i % 2 ? 1 : -1) * 1.7e308 * next()),
    ),
    far: points(
      'v',
      range(900, (i) => [2 ** 50 + i * i, 1e15 + next()]),
    ),
  });
}

const runs = fc.subarray(['a', 'b', 'flat', 'huge', 'far'], { minLength: 1 });
const limit = fc.option(fc.constantFrom(-1, 0, 0.1, 0.5, 2, 1e300), { nil: undefined });
const chart = fc.record({
  lines: fc.oneof(
    runs.map((names) => names.map((run) => ({ run, tag: 'v' }))),
    runs.map((names) => [{ runs: names, tag: 'v' }]),
  ),
  options: fc.record({
    x: fc.constantFrom('step', 'step', 'wall', 'relative'),
    smoothing: fc.constantFrom(0, 0.9),
    range: fc.constantFrom(undefined, undefined, [30.5, 600], [300, 300], [1, 1e16]),
    pixels: fc.constantFrom(20, 400),
    ...Object.fromEntries(['logX', 'logY', 'clipOutliers', 'superseded'].map((name) => [name, fc.boolean()])),
  }),
  picture: fc.record({
    columns: fc.integer({ min: 1, max: 2000 }),
    rows: fc.integer({ min: 1, max: 2000 }),
    yMin: limit,
    yMax: limit,
  }),
});

/** Whether `given` is within a quarter of a pixel of `exact`, on an axis of this many pixels. */
function isNear(given, exact, [low, high], log, pixels) {
  const at = log ? Math.log : Number;
  const precision = 8 * Number.EPSILON * Math.max(Math.abs(at(low)), Math.abs(at(high)), log ? 1 : 0);
  return Object.is(given, exact) || Math.abs(at(given) - at(exact)) <= (at(high) - at(low)) / pixels / 4 + precision;
}

test('every point stays within a quarter of a pixel, and those that a mark may state stay exact', async (t) => {
  const logs = await awkwardRuns(t);
  const property = fc.asyncProperty(chart, async ({ lines, options, picture }) => {
    const exact = await logs.curves(lines, options);
    const sketched = decodeSketch(encodeSketch(exact, options, picture));
    const { rounded } = sketched.sketch;
    const limitOr = (given, end) => (given === undefined || (options.logY && given <= 0) ? end : given);
    const yAxis = [limitOr(picture.yMin, exact.yRange?.[0]), limitOr(picture.yMax, exact.yRange?.[1])];
    for (const key of ['xRange', 'yRange', 'smoothing']) assert.deepEqual(sketched[key], exact[key]);
    assert.equal(linesOf(sketched).length, linesOf(exact).length);
    for (const [index, line] of linesOf(exact).entries()) {
      const given = linesOf(sketched)[index];
      const columns = VALUES.filter((column) => line[column]);
      for (const key of ['counts', 'nonPositive', 'unplaced', 'runs']) assert.deepEqual(given[key], line[key]);
      assert.equal(given.x.length, line.x.length);
      line.x.forEach((x, i) => {
        const isOutside = ([low, high], of) =>
          columns.some((column) => !(of[column][i] >= low && of[column][i] <= high));
        const isExact = i === 0 || i === line.x.length - 1 || isOutside(yAxis, line) || isOutside(rounded, given);
        const point = (of) => ['x', 'step', ...columns].map((column) => of[column]?.[i]);
        if (isExact) assert.deepEqual(point(given), point(line));
        assert.ok(isNear(given.x[i], x, options.range ?? exact.xRange, options.logX, picture.columns), `x ${x}`);
        assert.ok(i === 0 || given.x[i] >= given.x[i - 1] || x < line.x[i - 1]);
        for (const column of columns) {
          assert.ok(isNear(given[column][i], line[column][i], yAxis, options.logY, picture.rows), `${column} at ${x}`);
        }
      });
    }
  });
  await fc.assert(property, settings(0.6, 60));
});

test('a noisy line takes under three bytes a point, where it has three numbers', async (t) => {
  const next = random(2);
  const logs = await openRuns(t, {
    a: curve(
      'v',
      range(20_000, (i) => Math.exp(-i / 7000) + next() / 10),
    ),
  });
  const options = { pixels: 400, smoothing: 0.9 };
  const exact = await logs.curves([{ run: 'a', tag: 'v' }], options);
  const bytes = deflateSync(encodeSketch(exact, options, { columns: 400, rows: 320 }));
  assert.ok(bytes.length < 3 * exact.curves[0].x.length, `${bytes.length} bytes`);
});

test('a damaged sketch, or one of a later version, is refused with the cause', async (t) => {
  const options = { pixels: 5, smoothing: 0.5, superseded: true };
  const exact = await (await awkwardRuns(t)).curves([{ run: 'b', tag: 'v' }], options);
  const sample = encodeSketch(exact, options, { columns: 5, rows: 5 });
  assert.throws(() => decodeSketch(encodeValue({ ...decodeValue(sample), version: 2 })), { code: 'NEWER_FORMAT' });
  const pieces = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 2 }),
    fc.constantFrom('9', '-', 'null', '1e99', '"'),
  );
  const property = fc.property(mutationsOf([Buffer.from(sample)], pieces), (bytes) => {
    try {
      decodeSketch(bytes);
    } catch (error) {
      assert.doesNotMatch(error.message, ACCIDENT);
      assert.ok(['BAD_MESSAGE', 'NEWER_FORMAT'].includes(error.code), error.stack);
    }
  });
  fc.assert(property, settings(0.4, 500));
});
