// The viewer in Chromium, timed from inside the page.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { ensureChromium } from '../scripts/setup.mjs';
import { root } from '../scripts/shell.mjs';

/** @typedef {import('playwright-core').Page} Page */

/** Runs in the page before its own script. */
function instrument() {
  /** @type {number[]} */
  const longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
  const inPane = (/** @type {string} */ selector) =>
    document.querySelector('tensor-pane')?.shadowRoot?.querySelector(selector);
  const charts = () => [...(inPane('tensorpane-grid')?.shadowRoot?.querySelectorAll('tensorpane-chart') ?? [])];
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  Object.assign(globalThis, {
    longTasks,
    isComplete: (/** @type {number} */ lines) =>
      !inPane('progress') &&
      charts().length > 0 &&
      charts().every((chart) => chart.getAttribute('data-lines') === String(lines)),

    /** Milliseconds from a change of view until every chart has been painted again, and shown. */
    async redraw(/** @type {object} */ changes) {
      const pane = /** @type {import('../www/viewer.js').TensorPaneElement} */ (document.querySelector('tensor-pane'));
      const painted = charts().map(
        (chart) =>
          new Promise((resolve) => new MutationObserver(resolve).observe(chart, { attributeFilter: ['data-lines'] })),
      );
      const start = performance.now();
      pane.view = { ...pane.view, ...changes };
      await Promise.all(painted);
      await frame();
      return performance.now() - start;
    },

    /** The time of each frame while something scrolls by 20 pixels a frame. */
    async scroll(/** @type {string} */ what) {
      const element = inPane('tensorpane-sidebar')?.shadowRoot?.querySelector(what) ?? inPane(what);
      const times = [];
      for (let last = performance.now(); times.length < 120; last = performance.now()) {
        element?.scrollBy(0, 20);
        await frame();
        times.push(performance.now() - last);
      }
      return times;
    },
  });
}

/**
 * Runs `work` with a new page, and a way to start servers that end with it.
 * @template Result
 * @param {(page: Page, start: (program: string, args: string[]) => Promise<string>) => Promise<Result>} work
 */
export async function withPage(work) {
  const browser = await chromium.launch({ executablePath: ensureChromium() });
  /** @type {import('node:child_process').ChildProcess[]} */
  const servers = [];
  /** @type {(program: string, args: string[]) => Promise<string>} Resolves with the address that it prints. */
  const start = (program, args) =>
    new Promise((resolve, reject) => {
      const server = spawn(program, args);
      servers.push(server);
      for (const stream of [server.stdout, server.stderr]) {
        stream.on('data', (text) => {
          const url = /http:\/\/(localhost|127\.0\.0\.1):\d+\//.exec(text)?.[0];
          if (url) resolve(url);
        });
      }
      server.on('exit', () => reject(new Error(`${program} ended early`)));
    });
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(300_000);
    await page.addInitScript(instrument);
    // A browser that has just started is still busy with itself.
    await page.waitForTimeout(1500);
    return await work(page, start);
  } finally {
    await browser.close();
    servers.forEach((server) => server.kill());
  }
}

/**
 * Starts the command on a folder, and runs `work` once the charts have this many lines. `ms` is how long that took.
 * @template Result
 * @param {string} folder
 * @param {number} lines
 * @param {(page: Page, ms: number) => Promise<Result> | Result} work
 */
export const withViewer = (folder, lines, work) =>
  withPage(async (page, start) => {
    const began = performance.now();
    await page.goto(await start(process.execPath, [join(root, 'dist/cli.js'), folder, '--port', '0', '--no-open']), {
      waitUntil: 'commit',
    });
    await page.waitForFunction(`globalThis.isComplete?.(${lines})`, undefined, { polling: 25 });
    return work(page, performance.now() - began);
  });

/**
 * The main thread's tasks of over 50 ms since the last call.
 * @param {Page} page
 * @returns {Promise<number[]>}
 */
export const longTasks = (page) => page.evaluate('longTasks.splice(0)');

/**
 * The time of each redraw, as the view changes in these ways in turn.
 * @param {Page} page
 * @param {object[]} changes
 */
export async function redraws(page, changes) {
  /** @type {number[]} */
  const times = [];
  for (const change of changes) {
    await page.waitForTimeout(300);
    times.push(await page.evaluate(`redraw(${JSON.stringify(change)})`));
  }
  return times;
}
