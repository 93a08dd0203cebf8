// Come back tomorrow.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { EVENTS, log, range, scalars, sweep } from './made-logs.mjs';
import {
  button,
  card,
  corpus,
  dragAcross,
  eventually,
  exportChart,
  fixture,
  hasLines,
  IN_PAGE,
  newPage,
  openTab,
  openViewer,
  scratch,
  serve,
  tooltipAt,
} from './support.mjs';

const viewOf = (page) => page.locator('tensor-pane').evaluate((pane) => pane.view);
const inAddress = (page) => JSON.parse(decodeURIComponent(new URL(page.url()).hash.slice('#view='.length)) || '{}');
const LIVE = ['--reload_interval', '1'];

test('the whole view survives a reload', async (t) => {
  const page = await openViewer(t, { dir: corpus('tff-fedavg') });
  const chart = card(page, 'model_metrics/loss');
  await button(page, 'Promote to model_metrics').click();
  await button(page, /^Average seeds/).click();
  await button(page, 'Apply').click();
  await page.getByRole('checkbox', { name: 'fedavg/seed1' }).click();
  await button(page, 'Pin model_metrics/loss').click();
  await openTab(page, 'Pinned');
  await page.getByRole('slider', { name: 'Smoothing' }).fill('6');
  await hasLines(chart, 4);
  await dragAcross(page, chart, 0.2, 0.7);
  await eventually(() => inAddress(page).zoom?.length, 2);
  const [view, picture] = [await viewOf(page), String(await exportChart(page, chart, 'SVG'))];
  assert.deepEqual([view.tab, view.hidden, view.smoothing, view.groupBy], ['pinned', ['fedavg/seed1'], 0.6, 'seed']);
  await page.reload();
  await hasLines(chart, 4);
  assert.deepEqual(await viewOf(page), view);
  assert.equal(String(await exportChart(page, chart, 'SVG')), picture);
});

test('a version 1 link opens whole', async (t) => {
  const { hash, view } = JSON.parse(readFileSync(fixture('views/version-1.json'), 'utf8'));
  const page = await newPage(t, (await serve(t, sweep(scratch(t)))).url + hash);
  await hasLines(card(page, 'model_metrics/loss'), 4);
  assert.deepEqual({ ...(await viewOf(page)), ...view }, await viewOf(page));
  assert.equal(await page.locator('.notice').count(), 0);
});

test('a damaged or newer view falls back with a notice', async (t) => {
  const { url } = await serve(t, sweep(scratch(t)));
  const cases = [
    ['%7B%22version%22%3A1%2C%22ta', /damaged/, 12],
    ['{"version":2,"runFilter":"seed0"}', /newer/, 12],
    ['{"version":1,"runFilter":"seed0","smoothing":7}', /reset: smoothing/, 3],
  ];
  for (const [view, notice, lines] of cases) {
    const page = await newPage(t, `${url}#view=${view}`);
    await page.getByRole('status').filter({ hasText: notice }).waitFor();
    await hasLines(card(page, 'val/loss'), lines);
  }
});

test('any Unicode name works in a link', async (t) => {
  const page = await openViewer(t, { dir: corpus('edge-tags') });
  await button(page, 'Show only 実験 1').click();
  await button(page, 'Show only 実験 1').click();
  await page.getByRole('checkbox', { name: '__proto__' }).click();
  await page.getByRole('searchbox', { name: 'Search tags' }).fill('🔥|損失|__proto__');
  for (const tag of ['🔥/rate', '損失/訓練', '__proto__']) await button(page, `Pin ${tag}`).click();
  await openTab(page, 'Pinned');
  await eventually(() => inAddress(page).tab, 'pinned');
  const other = await newPage(t, page.url());
  for (const tag of ['🔥/rate', '損失/訓練', '__proto__']) await hasLines(card(other, tag), 1);
  assert.equal(await other.getByRole('checkbox', { name: '__proto__' }).isChecked(), false);
});

async function followsLiveLogs(t, query) {
  const dir = scratch(t);
  const page = await openViewer(t, { dir, flags: LIVE, query, view: { smoothing: 0.5 } });
  const chart = card(page, 'loss');
  const last = async () => (await tooltipAt(chart, 1))[0]?.[0];
  await page.getByRole('heading', { name: 'Waiting for logs' }).waitFor();
  log(dir, 'b', scalars(range(20_000), { loss: Math.sqrt }));
  await hasLines(chart, 1);
  await eventually(last, 'Step 19,999');

  const color = () =>
    page.getByRole('checkbox', { name: 'b', exact: true }).evaluate((box) => getComputedStyle(box).borderColor);
  const before = await color();
  let fetched = 0;
  page.context().on('response', (response) => {
    if (response.url().includes(EVENTS)) fetched += Number(response.headers()['content-length']);
  });
  log(dir, 'b', scalars([20_000, 30_000], { loss: Math.sqrt }));
  await eventually(last, 'Step 30,000');
  assert.ok(query === IN_PAGE ? fetched > 0 && fetched < 5000 : fetched === 0, `${fetched} bytes of logs were fetched`);
  log(dir, 'a', scalars([0, 9], { loss: Number }));
  await hasLines(chart, 2);
  assert.equal(await color(), before);

  rmSync(join(dir, 'b', EVENTS));
  log(dir, 'b', scalars(range(40_000), { loss: Math.cos }));
  await eventually(last, 'Step 39,999');
  const fresh = await newPage(t, page.url());
  await hasLines(card(fresh, 'loss'), 2);
  assert.equal((await viewOf(page)).smoothing, 0.5);
  assert.ok((await exportChart(page, chart, 'CSV')).equals(await exportChart(fresh, card(fresh, 'loss'), 'CSV')));
}

test('new points, new runs and a replaced file appear, and the live view equals a fresh load', (t) =>
  followsLiveLogs(t, ''));

test('the same holds where the page reads the logs itself', (t) => followsLiveLogs(t, IN_PAGE));

test('a directory handle is followed as it grows', async (t) => {
  const page = await newPage(t, `${(await serve(t, scratch(t))).url}?src=`);
  const append = (records) =>
    page.evaluate(
      async ([name, bytes]) => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('logs', { create: true });
        const file = await folder.getFileHandle(name, { create: true });
        const writer = await file.createWritable({ keepExistingData: true });
        await writer.write({ type: 'write', position: (await file.getFile()).size, data: new Uint8Array(bytes) });
        await writer.close();
        window.showDirectoryPicker = async () => folder;
      },
      [EVENTS, [...Buffer.concat(records)]],
    );
  await append(scalars([0, 1], { loss: Number }));
  await button(page, 'Choose a folder').click();
  await hasLines(card(page, 'loss'), 1);
  await append(scalars([2, 3], { loss: Number }));
  await eventually(
    () => tooltipAt(card(page, 'loss'), 1),
    [
      ['Step 3', 'Value'],
      ['.', '3'],
    ],
  );
});

test('when the host of downloaded logs goes away, the page says so and keeps all its charts', async (t) => {
  const { url, server } = await serve(t, sweep(scratch(t)), ...LIVE);
  const page = await newPage(t, url + IN_PAGE);
  await hasLines(card(page, 'val/loss'), 12);
  server.kill();
  await page.getByText(/showing what was loaded/).waitFor();
  await openTab(page, 'train');
  await hasLines(card(page, 'train/loss'), 12);
});
