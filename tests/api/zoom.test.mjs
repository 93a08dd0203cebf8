// The arithmetic of zooming, at the extremes that a pointer seldom reaches.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

const { xRangeOf, yRangeOf, scaled, shifted, frameOf, placeMarks } = await importSource(
  'viewer/charts/zoom',
  'viewer/charts/figure',
);

test('zooming out slides off the end of the data, and then shows all of it', () => {
  const axis = { min: 75, max: 100 };
  assert.deepEqual(xRangeOf(axis, scaled(2, 0), [0, 100]), [50, 100]);
  assert.equal(xRangeOf(axis, scaled(5, 0.5), [0, 100]), null);
});

test("a chart that is shorter than the shared zoom does not end the others' zoom by panning", () => {
  assert.equal(xRangeOf({ min: 0, max: 500 }, shifted(0.2), [0, 100]), undefined);
});

test('a range that an axis could not show is refused', () => {
  assert.equal(xRangeOf({ min: 1.7e9, max: 1.7e9 + 0.001 }, [0, 0.5], [1.7e9, 1.8e9]), undefined);
  assert.equal(xRangeOf({ min: 6, max: 8 }, [0, 0.25], [7, 7]), undefined);
  assert.equal(yRangeOf({ min: -1e308, max: 1e308 }, scaled(2, 0.5)), undefined);
  assert.equal(yRangeOf({ min: 1e-300, max: 1, log: true }, shifted(-1)), undefined);
});

test('y limits keep the digits that tell them apart, and no more', () => {
  assert.deepEqual(yRangeOf({ min: 0, max: 1 }, [0, 1 / 3]), [0, 0.3333]);
  assert.deepEqual(yRangeOf({ min: 5000, max: 5000.01 }, [0, 0.5]), [5000, 5000.005]);
});

test('a mark for several points stands for the farthest', () => {
  const frame = frameOf(
    { x: { min: 0, max: 100 }, y: { min: 0, max: 1 } },
    { left: 0, top: 0, width: 100, height: 50 },
  );
  const at = [2, 9, 3].map((y, x) => [x, y]);
  assert.deepEqual(placeMarks({ glyph: 'above', at }, frame), [{ x: 1, y: 9, left: 0, top: 5 }]);
});
