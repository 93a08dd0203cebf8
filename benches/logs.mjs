// Generated logs, and cold loads of them in Node and Chromium.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';
import { ensureChromium } from '../scripts/setup.mjs';
import { cache, root } from '../scripts/shell.mjs';
import { python } from './measure.mjs';

/** @typedef {import('../www/lib/logs/types.js').Logs} Logs */

/**
 * What `make-logs.mjs` is given.
 * @typedef {[runs: number, tags: number, steps: number, style?: 'simple' | 'tensor']} Shape
 */

/** @param {string[]} args */
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });

/** A new folder in the cache, which the caller removes. */
export function scratch() {
  mkdirSync(join(cache, 'logs'), { recursive: true });
  return mkdtempSync(join(cache, 'logs', 'scratch-'));
}

/**
 * Leaves a folder's files written out and in the system's page cache, so that no contestant waits for the disk.
 * @param {string} folder
 */
function settle(folder) {
  const buffer = Buffer.alloc(1 << 20);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  for (const path of paths.filter((name) => name.includes('tfevents'))) {
    const file = openSync(join(folder, path), 'r+');
    fsyncSync(file);
    while (readSync(file, buffer) > 0);
    closeSync(file);
  }
}

/**
 * The folder of some logs, which are written the first time and then kept in the cache.
 * @param {string} name
 * @param {(folder: string) => unknown} write
 */
export function cached(name, write) {
  const folder = join(cache, 'logs', name);
  if (!existsSync(folder)) {
    const partial = scratch();
    write(partial);
    renameSync(partial, folder);
  }
  settle(folder);
  return folder;
}

/** @param {Shape} shape */
export function generated(...[runs, tags, steps, style = 'simple']) {
  const shape = [runs, tags, steps, style].map(String);
  return cached(shape.join('-'), (folder) => node('benches/make-logs.mjs', folder, ...shape));
}

/**
 * Runs `work` on a folder, and then removes the folder.
 * @template Result
 * @param {string} folder
 * @param {(folder: string) => Promise<Result>} work
 */
export async function removing(folder, work) {
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Milliseconds for TensorBoard's native loader at its defaults, or undefined if it is not installed.
 * @param {string} folder
 */
export function loadInRustboard(folder) {
  const server = python('import tensorboard_data_server as s; print(s.server_binary())');
  return server ? 1000 * JSON.parse(node('benches/time-rustboard.mjs', server, folder)).seconds : undefined;
}

/** @typedef {{ ms: number, storeBytes: number, points: number, problems: number }} Load */

/**
 * Times the import and `openLogs`, then counts the points. Its text runs in a new process or page, so it stands alone.
 * @param {string} entry
 * @param {import('../www/lib/logs/types.js').Source} source
 * @returns {Promise<Load>}
 */
async function coldLoad(entry, source) {
  const start = performance.now();
  const logs = await (await import(entry)).openLogs(source);
  const ms = performance.now() - start;
  const storeBytes = await logs[Symbol.for('tensorpane.connection.1')]().backend.query(
    { type: 'memory' },
    new AbortController().signal,
  );
  let points = 0;
  for (const run of await logs.runs()) {
    for (const { tag, kind } of await logs.tags(run))
      points += (await (kind === 'image' ? logs.images(run, tag) : logs.scalars(run, tag))).steps.length;
  }
  Object.assign(globalThis, { logs });
  return { ms, storeBytes, points, problems: (await logs.problems()).length };
}

/**
 * @template {Load} Result
 * @param {Result} load
 * @param {number} points
 */
function complete(load, points) {
  if (load.points === points && load.problems === 0) return load;
  throw new Error(`expected ${points} points and no problem; found ${load.points} and ${load.problems}`);
}

export const NODE_ENTRY = new URL('../dist/node.js', import.meta.url).href;

/**
 * One load in a new process, which must find every point. `peakBytes` is that process's resident memory.
 * @param {string} folder
 * @param {number} points
 * @returns {Load & { peakBytes: number }}
 */
export function loadInNode(folder, points) {
  const program = `
    const load = await (${coldLoad})(...process.argv.slice(1));
    console.log(JSON.stringify({ ...load, peakBytes: 1024 * process.resourceUsage().maxRSS }));`;
  return complete(JSON.parse(node('--input-type=module', '-e', program, NODE_ENTRY, folder)), points);
}

/**
 * Runs `work` on a page in a new Chromium, in which the user has picked `folder`. The page can import `/index.js`.
 * @template Result
 * @param {string} folder
 * @param {(page: import('playwright-core').Page) => Promise<Result>} work
 */
export async function withPicked(folder, work) {
  const server = createServer(({ url = '' }, response) => {
    const script = url.endsWith('.js');
    response.setHeader('Content-Type', script ? 'text/javascript' : 'text/html');
    response.end(script ? readFileSync(join(root, 'dist', basename(url))) : '<input type="file" webkitdirectory>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await chromium.launch({ executablePath: ensureChromium(), args: ['--js-flags=--expose-gc'] });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`);
    await page.setInputFiles('input', folder);
    // A browser that has just started is still busy with itself.
    await page.waitForTimeout(1500);
    return await work(page);
  } finally {
    await browser.close();
    server.close();
  }
}

/**
 * One load of the picked folder, which must find every point. The logs stay open, as the page's `logs`.
 * @param {import('playwright-core').Page} page
 * @param {number} points
 */
export async function loadInPage(page, points) {
  const load = await page.evaluate(`(${coldLoad})('/index.js', document.querySelector('input').files)`);
  return complete(/** @type {Load} */ (load), points);
}

/**
 * @param {string} folder
 * @param {number} points
 */
export const loadInChromium = (folder, points) => withPicked(folder, (page) => loadInPage(page, points));
