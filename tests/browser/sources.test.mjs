// A browser's fetch and decompression differ from Node's, and hide headers between origins.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { constants, gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { ensureChromium } from '../../scripts/setup.mjs';
import { HOSTS, ranged, serve, SITE } from '../api/urls-support.mjs';

const browser = await chromium.launch({ executablePath: ensureChromium() });
after(() => browser.close());

const dist = new URL('../../dist/', import.meta.url);
const scripts = readdirSync(dist).filter((name) => name.endsWith('.js'));
const PAGE = Buffer.from('<!doctype html>');
const LIBRARY = { '': PAGE, ...Object.fromEntries(scripts.map((name) => [name, readFileSync(new URL(name, dist))])) };
const typed = (bytes) => ({
  ...ranged(bytes),
  headers: { 'Content-Type': bytes === PAGE ? 'text/html' : 'text/javascript' },
});

/** Returns a function that opens a URL from a page of its own origin, and gives each run's values and the problems. */
async function loader(t) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto((await serve(t, LIBRARY, typed)).url);
  return async (url) =>
    JSON.parse(
      await page.evaluate(async (url) => {
        const logs = await (await import('/index.js')).openLogs(url);
        const runs = {};
        for (const run of await logs.runs())
          runs[run] = [...(await logs.scalars(run, (await logs.tags(run))[0].tag)).values];
        const problems = (await logs.problems()).map(({ message }) => message);
        await logs.close();
        return JSON.stringify({ runs, problems });
      }, url),
    );
}

const sines = (length) => Array.from({ length }, (_, i) => Math.sin(i));

for (const [name, host] of Object.entries(HOSTS)) {
  test(`logs load from another origin that ${name}`, async (t) => {
    const [load, { url }] = [await loader(t), await serve(t, SITE, host)];
    const table = { 'big 100%.csv': sines(15_000) };
    const all = { runs: { ...table, run: sines(2000) }, problems: [] };
    assert.deepEqual(await load(url), all);
    // With its size hidden, a file that no manifest lists has to arrive in one piece.
    if (name.startsWith('drops')) return assert.rejects(load(`${url}logs.zip`), /logs.zip: the connection dropped/);
    assert.deepEqual(await load(`${url}logs.zip`), all);
    assert.deepEqual(await load(`${url}big%20100%25.csv`), { runs: table, problems: [] });
  });
}

test('every member of a gzip file is read, and a cut or junk is reported', async (t) => {
  const table = 'step,a\n1,5\n';
  const files = {
    whole: gzipSync(table),
    cut: gzipSync(table, { finishFlush: constants.Z_SYNC_FLUSH }),
    members: Buffer.concat([gzipSync(table), gzipSync('2,6\n')]),
    junk: Buffer.concat([gzipSync(table), gzipSync('2,6\n'), Buffer.from('junk')]),
  };
  const [load, { url }] = [await loader(t), await serve(t, files)];
  const problems = ['the compressed data is damaged or cut short'];
  assert.deepEqual(await load(`${url}whole`), { runs: { whole: [5] }, problems: [] });
  assert.deepEqual(await load(`${url}cut`), { runs: { cut: [5] }, problems });
  assert.deepEqual(await load(`${url}members`), { runs: { members: [5, 6] }, problems: [] });
  assert.deepEqual(await load(`${url}junk`), { runs: { junk: [5, 6] }, problems });
});
