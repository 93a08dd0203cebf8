// The command's page asks the command, and what it shows stays exact.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { event, EVENTS, folderOf, range, value } from '../api/logs-support.mjs';
import { longTable, valueAt, written } from '../api/parquet-support.mjs';
import { bufferingProxy } from '../api/proxy-support.mjs';
import { logged, noisy } from '../api/site-support.mjs';
import {
  button,
  card,
  dragAcross,
  eventually,
  exportChart,
  expectTrueValues,
  hasLines,
  newPage,
  openViewer,
  scratch,
  serve,
  tooltipAt,
} from './support.mjs';

const VALUES = { a: noisy(1, 30_000), b: noisy(2, 30_000) };
const logsOf = (t) => folderOf(t, { a: logged(VALUES.a, 'loss', 'other'), b: logged(VALUES.b, 'loss', 'other') });
const rowCount = async (page, chart) =>
  String(await exportChart(page, chart, 'CSV'))
    .trim()
    .split('\n').length - 1;

test('behind a proxy, a screen and a zoom cost little, and tooltips and exports have the true values', async (t) => {
  const { url } = await serve(t, logsOf(t), '--reload_interval', '0');
  const proxy = await bufferingProxy(t, new URL(url).port, { prefix: '/proxy/6006' });
  const page = await newPage(t, proxy.url);
  const chart = card(page, 'loss');
  const takeCalls = () => proxy.exchanges.splice(0).filter(({ url }) => url.endsWith('/api'));
  const drawn = () => Promise.all([hasLines(chart, 2), hasLines(card(page, 'other'), 2)]);
  await drawn();
  assert.ok(proxy.exchanges.every(({ url }) => !url.includes('/logs/')));
  const bytes = takeCalls().reduce((sum, call) => sum + call.bytes, 0);
  assert.ok(bytes < 120_000, `${bytes} bytes for 120,000 points`);

  await expectTrueValues(page, chart, VALUES);

  const isLarge = ({ bytes }) => bytes > 3000;
  takeCalls();
  await dragAcross(page, chart, 0.2, 0.7);
  await eventually(() => proxy.exchanges.some(isLarge), true);
  await page.waitForTimeout(500);
  assert.equal(takeCalls().filter(isLarge).length, 1, 'both charts zoom in one round trip');

  await page.reload();
  await drawn();
  assert.deepEqual(proxy.exchanges.filter(isLarge), [], 'a reload fetches nothing again');
});

test('a lost connection is shown, the charts stay, and they carry on after a restart', async (t) => {
  const folder = logsOf(t);
  const { url, server } = await serve(t, folder, '--reload_interval', '0.2');
  const page = await newPage(t, url);
  const chart = card(page, 'loss');
  await hasLines(chart, 2);
  server.kill();
  await once(server, 'exit');
  const notice = page.getByText(/connection to the tensorpane command is lost/);
  await notice.waitFor();
  await hasLines(chart, 2);

  appendFileSync(join(folder, 'a', EVENTS), event(30_000, 40_000, value.simple('loss', 1)));
  await serve(t, folder, '--port', new URL(url).port);
  await notice.waitFor({ state: 'detached' });
  await eventually(() => rowCount(page, chart), 60_001);
});

test('more tabs than a browser has connections all draw, and a token leaves the address', async (t) => {
  const { url } = await serve(t, folderOf(t, { a: logged([1, 2], 'loss') }), '--token', 'open sesame');
  const first = await newPage(t, url);
  await hasLines(card(first, 'loss'), 1);
  assert.ok(!first.url().includes('sesame'));
  for (let tab = 0; tab < 7; tab++) {
    const page = await first.context().newPage();
    await page.goto(first.url());
    await hasLines(card(page, 'loss'), 1);
  }
});

test("a source of the user's own joins the served runs", async (t) => {
  const page = await openViewer(t, { dir: folderOf(t, { served: logged([1, 2], 'train/loss') }) });
  await hasLines(card(page, 'train/loss'), 1);
  await page.locator('#files').setInputFiles(written('polars/long.parquet'));
  await hasLines(card(page, 'train/loss'), 3);
});

test('a partitioned Parquet folder is drawn when it is picked, and when it is served', async (t) => {
  for (const how of ['folder', 'dir']) {
    const page = await openViewer(t, { [how]: written('duckdb/by-tag-and-run'), view: { tab: 'tag:train' } });
    await hasLines(card(page, 'train/loss'), 2);
    assert.equal(await rowCount(page, card(page, 'train/loss')), 80);
  }
});

test('a picked Parquet file of many row groups has every value in its place', async (t) => {
  const path = join(scratch(t), 'fleet.parquet');
  writeFileSync(path, longTable(20, 3, 5000, { rowGroupSize: 4000 }));
  const page = await openViewer(t, { files: [path], view: { search: 'tag17' } });
  await hasLines(card(page, 'tag17'), 3);
  const rows = String(await exportChart(page, card(page, 'tag17'), 'CSV'))
    .trim()
    .split('\n');
  assert.deepEqual(
    rows.slice(1).map((row) => Number(row.split(',')[4])),
    range(15_000, (i) => valueAt(17, Math.floor(i / 5000), i % 5000)),
  );
});

test('on a slow link, a card shows that it is waiting, and a tooltip fades the numbers of an earlier place', async (t) => {
  const page = await openViewer(t, { dir: logsOf(t) });
  const chart = card(page, 'loss');
  await hasLines(chart, 2);
  const before = await eventually(
    () => tooltipAt(chart, 0.2),
    (rows) => rows.length > 2,
  );
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/\/api$/, (route) => released.then(() => route.continue()));
  const opacity = () =>
    chart
      .getByRole('tooltip')
      .locator('td.number')
      .first()
      .evaluate((cell) => Number(getComputedStyle(cell).opacity));
  const bar = () => chart.locator('header').evaluate((header) => getComputedStyle(header, '::before').height);
  assert.deepEqual(await tooltipAt(chart, 0.8), before);
  await eventually(opacity, (value) => value < 0.5);
  assert.equal(await bar(), '2px');
  release();
  await eventually(opacity, 1);
  await eventually(bar, 'auto');
  assert.notDeepEqual(await tooltipAt(chart, 0.8), before);
});

test('the page says that its folder is not there yet, and draws it when it comes', async (t) => {
  const dir = join(scratch(t), 'later');
  const page = await openViewer(t, { dir, flags: ['--reload_interval', '0.2'] });
  await page.getByText('Waiting for 1 folder').waitFor();
  await page.getByText(/Not there\s+later does not exist yet/).waitFor();
  cpSync(logsOf(t), dir, { recursive: true });
  await hasLines(card(page, 'loss'), 2);
  await page.getByText('Waiting for 1 folder').waitFor({ state: 'detached' });
});

test('a live page leaves polling to the command, and only its Refresh button has every file checked', async (t) => {
  const dir = folderOf(t, { a: logged([1, 2], 'loss') });
  const page = await openViewer(t, { dir, flags: ['--reload_interval', '0.2'] });
  const chart = card(page, 'loss');
  await hasLines(chart, 1);
  const calls = [];
  page.on('request', (request) => {
    if (request.url().endsWith('/api')) calls.push(String(inflateSync(request.postDataBuffer())));
  });
  const refreshes = () => calls.filter((call) => call.includes('refresh')).length;
  for (const step of [2, 3, 4]) {
    appendFileSync(join(dir, 'a', EVENTS), event(step, 40_000 + step, value.simple('loss', 1)));
    await eventually(async () => (await tooltipAt(chart, 1))[0]?.[0], `Step ${step}`);
  }
  assert.equal(refreshes(), 0);
  await button(page, 'Refresh').click();
  await eventually(refreshes, (count) => count > 0);
});
