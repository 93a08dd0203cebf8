// What the view keeps over a reload, and what Back and Undo bring back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { log, range, scalars, sweep } from './made-logs.mjs';
import { button, card, dragAcross, eventually, hasLines, newPage, openTab, openViewer, scratch } from './support.mjs';

const viewOf = (page) => page.locator('tensor-pane').evaluate((pane) => pane.view);
const openName = (page) => page.getByRole('tab', { selected: true }).evaluate((tab) => tab.textContent.trim());
const colorOf = (page, name) =>
  page.getByRole('checkbox', { name, exact: true }).evaluate((box) => getComputedStyle(box).borderColor);
const colorsOf = (page, names) => Promise.all(names.map((name) => colorOf(page, name)));
const addRun = (dir, name) => log(dir, name, scalars(range(10), { loss: Number }));

test('colours survive a reload and a link, though runs that sort first have arrived', async (t) => {
  const dir = scratch(t);
  for (const name of ['m', 'n']) addRun(dir, name);
  const page = await openViewer(t, { dir, flags: ['--reload_interval', '1'] });
  await hasLines(card(page, 'loss'), 2);
  addRun(dir, 'c');
  await hasLines(card(page, 'loss'), 3);
  const before = await colorsOf(page, ['c', 'm', 'n']);
  const { colors } = await viewOf(page);
  await eventually(() => page.evaluate(() => history.state.colors), colors);
  assert.equal(new URL(page.url()).hash, '');

  addRun(dir, 'a');
  await page.reload();
  await hasLines(card(page, 'loss'), 4);
  const after = await colorsOf(page, ['a', 'c', 'm', 'n']);
  assert.deepEqual(after.slice(1), before);
  assert.equal(new Set(after).size, 4);

  await button(page, 'Log y').click();
  await eventually(() => page.url(), /logY/);
  const other = await newPage(t, page.url());
  await hasLines(card(other, 'loss'), 4);
  assert.deepEqual(await colorsOf(other, ['a', 'c', 'm', 'n']), after);
});

test('groups keep their colours over a reload', async (t) => {
  const dir = scratch(t);
  for (const name of ['m/x', 'm/y', 'n/x']) addRun(dir, name);
  const page = await openViewer(t, { dir, flags: ['--reload_interval', '1'], view: { groupBy: 'folder' } });
  await hasLines(card(page, 'loss'), 2);
  for (const name of ['a/x', 'm/a']) addRun(dir, name);
  await hasLines(card(page, 'loss'), 3);
  const before = await colorsOf(page, ['a/x', 'm/x', 'n/x']);
  const { colors } = await viewOf(page);
  await eventually(() => page.url().includes(colors), true);
  await page.reload();
  await hasLines(card(page, 'loss'), 3);
  assert.deepEqual(await colorsOf(page, ['a/x', 'm/x', 'n/x']), before);
});

test('Back undoes each change of tab or zoom, and keeps the runs chosen since', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)) });
  const zoom = async () => (await viewOf(page)).zoom;
  await hasLines(card(page, 'val/loss'), 12);
  await openTab(page, 'train');
  const chart = card(page, 'train/loss');
  await hasLines(chart, 12);
  await dragAcross(page, chart, 0.2, 0.8);
  const first = await eventually(zoom, Array.isArray);
  await dragAcross(page, chart, 0.4, 0.6);
  const second = await eventually(zoom, (range) => range[0] > first[0]);
  await page.getByRole('checkbox', { name: 'lr0.1/seed0' }).click();

  await page.goBack();
  await eventually(zoom, first);
  await page.goBack();
  await eventually(zoom, null);
  assert.equal(await openName(page), 'train');
  await page.goBack();
  await eventually(() => openName(page), 'val');
  await hasLines(card(page, 'val/loss'), 11);

  for (let i = 0; i < 3; i++) await page.goForward();
  await eventually(zoom, second);
  await hasLines(chart, 11);
});

test('a pasted link is taken whole, and Back leaves it whole', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)), view: { runFilter: 'seed0' } });
  await hasLines(card(page, 'val/loss'), 3);
  await page.evaluate(() => (location.hash = '#view={"version":1,"tab":"tag:train","runFilter":"seed[01]"}'));
  await hasLines(card(page, 'train/loss'), 6);
  await page.goBack();
  await hasLines(card(page, 'val/loss'), 3);
});

test('promoting keeps pinned charts, and can be undone', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)) });
  await openTab(page, 'train');
  await button(page, 'Pin train/lr').click();
  await button(page, 'More').click();
  await button(page, 'train').click();
  await page.keyboard.press('Escape');
  await button(page, 'Pin model_metrics/loss').click();
  await openTab(page, 'Pinned');
  for (const name of ['train/lr', 'model_metrics/loss']) await hasLines(card(page, name), 12);

  await button(page, 'Undo promotion').click();
  for (const name of ['train/lr', 'train/loss']) await hasLines(card(page, name), 12);
  assert.equal(await page.getByRole('tab', { name: 'model_metrics' }).count(), 0);
});

test('pressing the open tab adds no step', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)) });
  await hasLines(card(page, 'val/loss'), 12);
  const steps = () => page.evaluate(() => history.length);
  const before = await steps();
  for (const name of ['val', 'train', 'train']) await openTab(page, name);
  assert.equal(await steps(), before + 1);
});
