// PCA of 50,000 points in 256 dimensions beside scikit-learn's, and the Projector with as many.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleScript } from '../../scripts/bundle.mjs';
import { root } from '../../scripts/shell.mjs';
import { cached, NODE_ENTRY } from '../logs.mjs';
import { python, time } from '../measure.mjs';
import { withPage } from '../viewer.mjs';

const [POINTS, DIMENSIONS] = [50_000, 256];
const FRAMES = 120;

const PEER = `
import statistics, sys, time
import numpy as np
from sklearn.decomposition import PCA
points = np.load(sys.argv[1])
times = []
for _ in range(9):
    start = time.perf_counter()
    PCA(2).fit_transform(points)
    times.append(time.perf_counter() - start)
print(1000 * statistics.median(times))`;

let state = 1;
const uniform = () => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) + 0.5) / 2 ** 32;
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const centres = Array.from({ length: 10 * DIMENSIONS }, normal);

/**
 * The work grows as the leading components come closer in strength, so noise is the worst case.
 * @type {Record<string, (point: number, dimension: number) => number>}
 */
const SHAPES = {
  'ten clusters': (point, dimension) => centres[(point % 10) * DIMENSIONS + dimension] + normal(),
  'variances of 1/k': (_, dimension) => normal() / Math.sqrt(dimension + 1),
  'pure noise': normal,
};

/** @param {string} shape */
async function folderOf(shape) {
  /** @type {typeof import('../../www/node.js')} */
  const { writeNpy } = await import(NODE_ENTRY);
  return cached(`projector-${shape.replace(/\W+/g, '-')}`, (folder) => {
    const valueAt = (/** @type {number} */ _, /** @type {number} */ i) =>
      SHAPES[shape](Math.floor(i / DIMENSIONS), i % DIMENSIONS);
    const data = new Float32Array(POINTS * DIMENSIONS).map(valueAt);
    writeFileSync(join(folder, 'points.npy'), writeNpy({ dtype: 'float32', shape: [POINTS, DIMENSIONS], data }));
    const labels = new Int32Array(POINTS).map((_, point) => point % 10);
    writeFileSync(join(folder, 'labels.npy'), writeNpy({ dtype: 'int32', shape: [POINTS], data: labels }));
  });
}

/**
 * Drags the points a little in each frame. It runs in the page.
 * @param {Element} canvas
 * @param {number} frames
 */
async function pan(canvas, frames) {
  const start = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < frames; frame++) {
    canvas.dispatchEvent(new KeyboardEvent('keydown', { key: frame % 2 ? 'ArrowLeft' : 'ArrowRight' }));
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - start);
}

/**
 * @param {import('../measure.mjs').Report} report
 * @param {string} folder
 */
function inPage(report, folder) {
  return withPage(async (page) => {
    await page.goto(pathToFileURL(join(root, 'dist/tensorpane.html')).href);
    await page.locator('#folder').setInputFiles(folder);
    await page.waitForTimeout(2000);
    const drawn = async () => {
      await page.getByRole('tab', { name: 'Projector' }).click();
      await page.getByText('of the variance').waitFor();
    };
    report({ work: 'From the click on the tab to the picture', ours: await time(drawn, 1) });
    report({ work: 'Panning', ours: await page.locator('canvas.canvas').evaluate(pan, FRAMES), unit: 'frames/s' });
    await page.evaluate('longTasks.length = 0');
    const laidOut = async () => {
      await page.getByRole('button', { name: 'UMAP' }).click();
      await page.getByRole('progressbar', { name: 'UMAP' }).waitFor({ state: 'detached' });
    };
    report({ work: 'UMAP of 10,000 of them', ours: await time(laidOut, 1) });
    report({
      work: 'Its longest task of over 50 ms',
      ours: Number(await page.evaluate('Math.max(0, ...longTasks)')),
      atMost: 100,
    });
  });
}

/** @param {import('../measure.mjs').Report} report */
export default async function (report) {
  const script = await bundleScript('www/lib/projector.ts', { format: 'esm' });
  /** @type {typeof import('../../www/lib/projector.js')} */
  const { readVectors } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
  for (const shape of Object.keys(SHAPES)) {
    const file = join(await folderOf(shape), 'points.npy');
    const vectors = readVectors(readFileSync(file), []);
    const ours = await time(() => vectors.components(2), 9);
    vectors.free();
    const peer = python(PEER, [file]);
    report({
      work: `PCA of 50,000 × 256: ${shape}`,
      ours,
      peerName: 'scikit-learn',
      peer: peer ? Number(peer) : undefined,
      atMost: 2,
    });
  }
  await inPage(report, await folderOf('ten clusters'));
}
