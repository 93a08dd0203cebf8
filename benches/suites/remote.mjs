// The command on another machine: what crosses a link of 20 Mbit/s with 60 ms of delay, beside TensorBoard.
import { join } from 'node:path';
import { root } from '../../scripts/shell.mjs';
import { throttledLink } from '../link.mjs';
import { generated } from '../logs.mjs';
import { python } from '../measure.mjs';
import { tensorBoardHasRuns, untilTensorBoardDraws } from '../tensorboard.mjs';
import { redraws, withPage } from '../viewer.mjs';

/** @typedef {import('../measure.mjs').Report} Report */
/** @typedef {import('playwright-core').Page} Page */
/** @typedef {{ ms: number, megabytes: number }} Cost */
/** @typedef {Awaited<ReturnType<typeof throttledLink>>} Link */

const SMALL = Boolean(process.env.TENSORPANE_BENCH_SMALL);
/** The charts are there, but a page may still be fetching. It has finished once so little crosses in this long. */
const QUIET = { ms: 2000, bytes: 5000 };

/**
 * The time until `show` says that the charts were there, and the bytes until the link falls quiet.
 * @param {Page} page
 * @param {Link} link
 * @param {() => Promise<number>} show
 * @returns {Promise<Cost>}
 */
async function costOf(page, link, show) {
  link.reset();
  const began = performance.now();
  const ms = (await show()) - began;
  for (let before = -Infinity; link.bytes() - before > QUIET.bytes; await page.waitForTimeout(QUIET.ms)) {
    before = link.bytes();
  }
  return { ms, megabytes: link.bytes() / 1e6 };
}

/**
 * A first visit and a reload, and then `more`, through a link to a server that has read its logs.
 * @template More
 * @param {Page} page
 * @param {string} url
 * @param {() => Promise<number>} drawn Gives the time at which the charts were there.
 * @param {(link: Link) => Promise<More>} [more]
 */
async function visit(page, url, drawn, more) {
  const link = await throttledLink(Number(new URL(url).port));
  try {
    const first = await costOf(page, link, () =>
      page.goto(`http://localhost:${link.port}/`, { waitUntil: 'commit' }).then(drawn),
    );
    const reload = await costOf(page, link, () => page.reload({ waitUntil: 'commit' }).then(drawn));
    return { first, reload, more: await more?.(link) };
  } finally {
    link.close();
  }
}

/**
 * @param {string} folder
 * @param {number} runs
 * @param {number} steps
 */
const inTensorpane = (folder, runs, steps) =>
  withPage(async (page, start) => {
    const url = await start(process.execPath, [join(root, 'dist/cli.js'), folder, '--port', '0', '--no-open']);
    const drawn = async () => {
      await page.waitForFunction(`globalThis.isComplete?.(${runs})`, undefined, { polling: 25 });
      return performance.now();
    };
    // Another origin, so it shares no cache. With another width, it leaves the server no reply to reuse either.
    const size = page.viewportSize() ?? { width: 0, height: 0 };
    await page.setViewportSize({ ...size, width: 600 });
    await page.goto(url);
    await drawn();
    await page.goto('about:blank');
    await page.setViewportSize(size);
    return visit(page, url, drawn, async (link) => {
      link.reset();
      await page.waitForTimeout(10_000);
      const idleBytes = link.bytes() / 10;
      link.reset();
      const [ms] = await redraws(page, [{ zoom: [0.2 * steps, 0.7 * steps] }]);
      return { idleBytes, zoom: { ms, megabytes: link.bytes() / 1e6 } };
    });
  });

/**
 * @param {string} folder
 * @param {number} runs
 */
async function inTensorBoard(folder, runs) {
  const interpreter = python('import sys, tensorboard; print(sys.executable)');
  if (!interpreter) return undefined;
  return withPage(async (page, start) => {
    const url = await start(interpreter, ['-m', 'tensorboard.main', '--logdir', folder, '--port', '0']);
    await tensorBoardHasRuns(url, runs);
    return visit(page, url, () => untilTensorBoardDraws(page, runs));
  });
}

/**
 * @param {Report} report
 * @param {[runs: number, tags: number, steps: number]} shape
 * @param {{ first: number, reload?: number }} targets In megabytes.
 */
async function compare(report, shape, targets) {
  const [runs, , steps] = shape;
  const folder = generated(...shape);
  const ours = await inTensorpane(folder, runs, steps);
  const peer = await inTensorBoard(folder, runs);
  const size = shape.map((count) => count.toLocaleString('en-US')).join(' × ');
  const peerName = 'TensorBoard';
  for (const [visit, name] of /** @type {const} */ ([
    ['first', 'The first screen'],
    ['reload', 'A reload'],
  ])) {
    const work = `${name} over the link, ${size}`;
    const { megabytes, ms } = ours[visit];
    report({ work: `${work}: bytes`, ours: megabytes, unit: 'MB', peerName, peer: peer?.[visit].megabytes });
    if (targets[visit]) report({ work: 'The same', ours: megabytes, unit: 'MB', atMost: targets[visit] });
    report({ work: `${work}: time`, ours: ms, peerName, peer: peer?.[visit].ms });
  }
  if (!ours.more) return;
  report({ work: `A zoom of every chart, ${size}: bytes`, ours: ours.more.zoom.megabytes, unit: 'MB' });
  report({ work: `A zoom of every chart, ${size}: time`, ours: ours.more.zoom.ms });
  report({ work: `An idle page, ${size}`, ours: ours.more.idleBytes, unit: 'bytes/s' });
}

/** @param {Report} report */
export default async function remote(report) {
  if (SMALL) return compare(report, [4, 4, 2000], { first: 1.85, reload: 0.8 });
  await compare(report, [16, 25, 25_000], { first: 1.85, reload: 0.8 });
  await compare(report, [1000, 20, 100], { first: 5 });
}
