// From the command to charts, and using them.
import { generated } from '../logs.mjs';
import { median, python } from '../measure.mjs';
import { longTasks, redraws, withPage, withViewer } from '../viewer.mjs';

/** @typedef {import('../measure.mjs').Report} Report */

const RUNS = 16;

/** @param {number[]} png Runs in the page. */
async function hasColor(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(image.width, image.height).getContext('2d')
  );
  canvas.drawImage(image, 0, 0);
  // The middle of the plot, away from its buttons and labels.
  const { data } = canvas.getImageData(image.width / 4, 0, image.width / 2, image.height * 0.8);
  return data.some((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 60);
}

/**
 * TensorBoard's page does not update by itself, so it is opened at the earliest moment when it would show every run.
 * @param {string} folder
 */
async function startTensorBoard(folder) {
  const interpreter = python('import sys, tensorboard; print(sys.executable)');
  if (!interpreter) return NaN;
  return withPage(async (page, start) => {
    const began = performance.now();
    const url = await start(interpreter, ['-m', 'tensorboard.main', '--logdir', folder, '--port', '0']);
    const loaded = async () =>
      Object.keys((await (await fetch(`${url}data/plugin/timeseries/tags`)).json()).scalars.runTagInfo).length;
    while ((await loaded()) < RUNS) await new Promise((resolve) => setTimeout(resolve, 250));
    await page.goto(url, { waitUntil: 'commit' });
    await page.locator('scalar-card line-chart').first().waitFor();
    await page.locator('scalar-card mat-spinner').first().waitFor({ state: 'detached' });
    // Its lines are drawn later, by a worker. The time counts up to asking for the first picture that has them.
    const clip = (await page.locator('scalar-card line-chart').first().boundingBox()) ?? undefined;
    for (const deadline = performance.now() + 60_000; performance.now() < deadline;) {
      const asked = performance.now();
      if (await page.evaluate(hasColor, [...(await page.screenshot({ clip }))])) return asked - began;
    }
    throw new Error('TensorBoard drew no lines');
  });
}

/** @param {Report} report */
async function start(report) {
  const folder = generated(RUNS, 25, 25_000);
  const [ours, peer, blocked] = /** @type {number[][]} */ ([[], [], []]);
  for (let round = 0; round < 5; round++) {
    peer.push(await startTensorBoard(folder));
    await withViewer(folder, RUNS, async (page, ms) => {
      ours.push(ms);
      blocked.push(Math.max(0, ...(await longTasks(page))));
    });
  }
  const work = 'From the command to charts of all runs, 10 million points';
  report({ work, ours: median(ours), peerName: 'TensorBoard', peer: median(peer) || undefined, atLeast: 5 });
  report({ work: 'Longest main-thread task over 50 ms meanwhile', ours: median(blocked), atMost: 50 });
}

/**
 * @param {Report} report
 * @param {string} folder
 * @param {number} steps
 * @param {number} [atMost]
 */
export const interact = (report, folder, steps, atMost) =>
  withViewer(folder, RUNS, async (page) => {
    const five = (/** @type {(i: number) => object} */ change) => [0, 1, 2, 3, 4].map(change);
    const size = `${(RUNS * 25 * steps) / 1e6} million points`;
    await longTasks(page);
    for (const [name, changes] of Object.entries({
      'a smoothing change': five((i) => ({ smoothing: 0.5 + i / 10 })),
      'a run toggle': five((i) => ({ hidden: i % 2 ? [] : ['config_0/seed_1'] })),
      'a zoom': five((i) => ({ zoom: [(steps * i) / 20, steps * 0.8] })),
    })) {
      report({
        work: `Redraw a screen of charts after ${name}, ${size}`,
        ours: median(await redraws(page, changes)),
        atMost,
      });
    }
    report({
      work: 'Longest main-thread task over 50 ms meanwhile',
      ours: Math.max(0, ...(await longTasks(page))),
      atMost: 50,
    });
  });

/** @param {Report} report */
async function scroll(report) {
  for (const [name, runs, tags, steps, lists] of /** @type {const} */ ([
    ['1,000 runs × 20 tags', 1000, 20, 100, ['grid', 'run-list']],
    ['1 run × 10,000 tags', 1, 10_000, 200, ['grid']],
  ])) {
    await withViewer(generated(runs, tags, steps), runs, async (page, ms) => {
      report({ work: `From the command to charts, ${name}`, ours: ms });
      // Every tag on one sheet.
      await page.getByLabel('Search tags').fill('.');
      await page.waitForTimeout(2000);
      for (const list of lists) {
        const frames = /** @type {number[]} */ (await page.evaluate(`scroll('tensorpane-${list}')`)).sort(
          (a, b) => a - b,
        );
        const work = `A frame while scrolling their ${list === 'grid' ? 'charts' : 'run list'}, 95th percentile`;
        report({ work, ours: frames[Math.floor(frames.length * 0.95)] });
      }
    });
  }
}

/** @param {Report} report */
export default async function viewer(report) {
  await start(report);
  await interact(report, generated(RUNS, 25, 25_000), 25_000, 100);
  await scroll(report);
}
