// From the command to charts, and using them.
import { generated } from '../logs.mjs';
import { median, python } from '../measure.mjs';
import { tensorBoardHasRuns, untilTensorBoardDraws } from '../tensorboard.mjs';
import { longTasks, redraws, withPage, withViewer } from '../viewer.mjs';

/** @typedef {import('../measure.mjs').Report} Report */

const RUNS = 16;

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
    await tensorBoardHasRuns(url, RUNS);
    await page.goto(url, { waitUntil: 'commit' });
    return (await untilTensorBoardDraws(page)) - began;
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
