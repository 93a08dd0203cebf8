// A site in the page: from a static host, from its folder, and from another origin.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderOf, range } from '../api/logs-support.mjs';
import { filesOf, logged, noisy, publish } from '../api/site-support.mjs';
import { manifestOf, scriptedHost, sendFile } from '../api/urls-support.mjs';
import { card, eventually, exportChart, expectTrueValues, hasLines, newPage, openViewer } from './support.mjs';

const VALUES = { a: noisy(1, 12_000), b: noisy(2, 12_000) };
const siteOf = (t) => publish(t, folderOf(t, { a: logged(VALUES.a, 'loss'), b: logged(VALUES.b, 'loss') }));

const hostOf = (t, files) =>
  scriptedHost(t, (request, response) => {
    const path = request.url.split('?')[0].slice(1).replace(/\/$/, '/index.html');
    if (path.endsWith('.html')) response.setHeader('Content-Type', 'text/html');
    response.writeHead(files[path] ? 200 : 204).end(files[path]);
  });

test('a site draws its first screen without its points, and then tells true values', async (t) => {
  const { url, requests } = await hostOf(t, filesOf(await siteOf(t), 'under/'));
  const page = await newPage(t, `${url}under/`);
  const chart = card(page, 'loss');
  await hasLines(chart, 2);
  assert.ok(requests.every(({ url }) => !url.includes('scalars/')));

  await expectTrueValues(page, chart, VALUES);
});

test("a site's folder opens in the page on disk", async (t) => {
  await hasLines(card(await openViewer(t, { folder: await siteOf(t) }), 'loss'), 2);
});

test('another origin that shows no headers and allows no preflight gives a log in several ranges', async (t) => {
  const table = Buffer.from(`step,loss\n${range(20_000, (i) => `${i},${i % 9}\n`).join('')}`);
  const files = { '/t.csv': table, '/manifest.json': manifestOf({ 't.csv': table }) };
  const methods = new Set();
  const bucket = await scriptedHost(t, (request, response) => {
    methods.add(request.method);
    if (request.method !== 'GET') return response.writeHead(403).end();
    response.setHeader('Access-Control-Allow-Origin', '*');
    sendFile(
      request,
      response,
      files[request.url],
      { ETag: '"1"', 'Last-Modified': new Date(0).toUTCString() },
      50_000,
    );
  });
  const home = await hostOf(t, filesOf(await siteOf(t), 'under/'));
  // The first page of a context may ask only its own origin.
  const page = await (await newPage(t, 'about:blank')).context().newPage();
  await page.goto(`${home.url}under/?src=${bucket.url}`);
  const chart = card(page, 'loss');
  await hasLines(chart, 1);
  await eventually(
    async () =>
      String(await exportChart(page, chart, 'CSV'))
        .trim()
        .split('\n').length,
    20_001,
  );
  assert.deepEqual([...methods], ['GET']);
});
