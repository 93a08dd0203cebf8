// A static site: its size, and what a page fetches of it over a slow link. With TENSORPANE_BENCH_SMALL set, it has 4 runs.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { root } from '../../scripts/shell.mjs';
import { throttledLink } from '../link.mjs';
import { generated, removing, scratch } from '../logs.mjs';
import { time } from '../measure.mjs';
import { redraws, withPage } from '../viewer.mjs';

const RUNS = process.env.TENSORPANE_BENCH_SMALL ? 4 : 16;

/** @param {string} folder */
function megabytesIn(folder) {
  const stats = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => statSync(join(folder, path)));
  return stats.reduce((sum, one) => sum + (one.isFile() ? one.size : 0), 0) / 1e6;
}

/**
 * It answers ranges, and neither compresses nor lets anything be cached.
 * @param {string} folder
 */
async function plainHost(folder) {
  const server = createServer(({ url = '', headers }, response) => {
    const path = join(folder, url === '/' ? 'index.html' : url);
    if (!existsSync(path)) return void response.writeHead(404).end();
    const bytes = readFileSync(path);
    const [from, to = Infinity] = headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const body = bytes.subarray(from, to + 1);
    if (from !== undefined)
      response.setHeader('Content-Range', `bytes ${from}-${from + body.length - 1}/${bytes.length}`);
    response.setHeader('Content-Type', url === '/' ? 'text/html' : 'application/octet-stream');
    response.writeHead(from === undefined ? 200 : 206, { 'Content-Length': body.length }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/**
 * @param {string} folder
 * @param {import('../measure.mjs').Report} report
 */
async function visit(folder, report) {
  const host = await plainHost(folder);
  const link = await throttledLink(/** @type {import('node:net').AddressInfo} */ (host.address()).port);
  try {
    await withPage(async (page) => {
      const ms = await time(async () => {
        await page.goto(`http://127.0.0.1:${link.port}/`, { waitUntil: 'commit' });
        await page.waitForFunction(`globalThis.isComplete?.(${RUNS})`, undefined, { polling: 25 });
      }, 1);
      // Whatever the page goes on to fetch by itself counts too.
      await page.waitForTimeout(2000);
      report({
        work: 'Its first screen, with the page, from a plain host',
        ours: link.bytes() / 1e6,
        unit: 'MB',
        atMost: 4,
      });
      report({ work: 'The same, over 20 Mbit/s with 60 ms of delay', ours: ms });
      link.reset();
      const [first, second] = await redraws(page, [{ zoom: [14_000, 16_500] }, { zoom: [2000, 9000] }]);
      report({ work: 'The first zoom of that screen, which fetches its points', ours: link.bytes() / 1e6, unit: 'MB' });
      report({ work: 'The same, until every chart is drawn', ours: first });
      report({ work: 'The next zoom', ours: second });
    });
  } finally {
    link.close();
    host.close().closeAllConnections();
  }
}

/** @param {import('../measure.mjs').Report} report */
export default async function site(report) {
  const logs = generated(RUNS, 25, 25_000);
  await removing(scratch(), async (folder) => {
    const write = () =>
      execFileSync(process.execPath, [join(root, 'dist/cli.js'), 'site', logs, '-o', folder], { stdio: 'pipe' });
    report({ work: `Write a site of ${RUNS} runs × 25 tags × 25,000 points`, ours: await time(write, 1) });
    report({ work: 'Its size', ours: megabytesIn(folder), unit: 'MB', atMost: 80 });
    report({ work: 'The same', ours: megabytesIn(folder), unit: 'MB', peerName: 'Its logs', peer: megabytesIn(logs) });
    await visit(folder, report);
  });
}
