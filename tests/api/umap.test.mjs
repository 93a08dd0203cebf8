// The Projector's UMAP, by the measure of scikit-learn's `trustworthiness`.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { bundleScript } from '../../scripts/bundle.mjs';
import { range } from './logs-support.mjs';

const load = async (path) =>
  import(`data:text/javascript,${encodeURIComponent(await bundleScript(path, { format: 'esm' }))}`);
const { readVectors } = await load('www/lib/projector.ts');
const { UmapRun } = await load('www/panels/projector/umap.ts');

const DIGITS = readFileSync(new URL('../../demo/network/digits/00600/features/tensors.tsv', import.meta.url));

function laidOut(file, milliseconds = Infinity, metric = 'euclidean') {
  const vectors = readVectors(file, []);
  const run = new UmapRun(vectors, { metric, neighbours: 15, seed: 0 });
  const shares = [];
  for (;;) {
    const { share, axes } = run.advance(vectors, milliseconds);
    shares.push(share);
    if (share === 1) return { shares, axes };
  }
}

/** 1 if each point's k nearest in the picture are its k nearest in truth, and about 0.5 if they are any. */
function trustworthiness(rows, axes, k = 10) {
  const n = rows.length;
  const placed = range(n, (i) => axes.map((axis) => axis[i]));
  function nearestFirst(points, i) {
    const apart = points.map((other) => Math.hypot(...other.map((value, d) => value - points[i][d])));
    return range(n)
      .filter((j) => j !== i)
      .sort((a, b) => apart[a] - apart[b]);
  }
  let penalty = 0;
  for (const i of range(n)) {
    const truth = nearestFirst(rows, i);
    for (const j of nearestFirst(placed, i).slice(0, k)) penalty += Math.max(0, truth.indexOf(j) + 1 - k);
  }
  return 1 - (2 * penalty) / (n * k * (2 * n - 3 * k - 1));
}

test('it keeps neighbours together, better than PCA does', () => {
  const rows = String(DIGITS)
    .trim()
    .split('\n')
    .map((line) => line.split('\t').map(Number));
  const ofUmap = trustworthiness(rows, laidOut(DIGITS).axes);
  assert.ok(ofUmap > 0.97, String(ofUmap));
  assert.ok(ofUmap > trustworthiness(rows, readVectors(DIGITS, []).components(2).scores));
});

test('how the work is cut up changes nothing', () => {
  const { shares, axes } = laidOut(DIGITS, 1);
  assert.deepEqual(axes, laidOut(DIGITS).axes);
  assert.deepEqual(
    shares,
    shares.toSorted((a, b) => a - b),
  );
});

test('equal points, one dimension and a NaN all get places, and too few points a message', () => {
  for (const text of ['1 1\n'.repeat(9), '0 0\n'.repeat(5), '0 0\n1 0\n1 2\n0 1\n3 1\n', '1\n2\n3\n5\n8\n13\n']) {
    const axes = ['euclidean', 'cosine'].flatMap((metric) => laidOut(Buffer.from(text), Infinity, metric).axes);
    assert.ok(
      axes.every((axis) => axis.every(Number.isFinite)),
      text,
    );
  }
  const [across] = laidOut(Buffer.from('1\nnan\n3\n5\n8\n13\n')).axes;
  assert.deepEqual([...across].map(Number.isNaN), [false, true, false, false, false, false]);
  assert.throws(() => laidOut(Buffer.from('1\n2\n')), /UMAP needs 5 points or more/);
});
