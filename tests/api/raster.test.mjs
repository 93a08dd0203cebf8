// A faint line is painted strongly only at its spikes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

globalThis.ImageData = class {
  constructor(width, height) {
    this.data = new Uint8ClampedArray(4 * width * height);
  }
};

const { Raster } = await importSource('viewer/charts/raster');
const SIZE = 100;

/** The columns that have black in them, of a line with a point in the middle of each. */
function strongColumns(valueAt) {
  const raster = new Raster(SIZE, SIZE);
  const axis = { min: 0, max: SIZE };
  const x = Float64Array.from({ length: SIZE }, (_, i) => i + 0.5);
  const points = { x, y: x.map((_, i) => valueAt(i)) };
  raster.clear(0xffffff, 0xffffff, [], [], 1);
  raster.paint({ type: 'stroke', points, width: 1, color: 0, alpha: 0.1, spikeAlpha: 1 }, { x: axis, y: axis }, 1);
  const black = [...Array(SIZE * SIZE).keys()].filter((pixel) => raster.image.data[4 * pixel] === 0);
  return [...new Set(black.map((pixel) => pixel % SIZE))].sort((a, b) => a - b);
}

test('a spike stands out, upwards or downwards, and at the edge', () => {
  assert.deepEqual(
    strongColumns((i) => (i === 50 ? 90 : 10)),
    [49, 50, 51],
  );
  assert.deepEqual(
    strongColumns((i) => (i === 50 ? 10 : 90)),
    [49, 50, 51],
  );
  assert.deepEqual(
    strongColumns((i) => (i === 0 ? 90 : 10)),
    [0, 1],
  );
});

test('a step from one level to another leaves no stray dash', () => {
  assert.deepEqual(
    strongColumns((i) => (i < 50 ? 10 : 90)),
    [],
  );
});
