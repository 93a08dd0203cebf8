// The Graph panel. tests/graph.rs holds the graphs themselves to what their writers say.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { tensorpane } from '../api/cli-support.mjs';
import { chain, graphRecord, node } from '../graph-writer.mjs';
import { log, range, scalars } from './made-logs.mjs';
import {
  button,
  card,
  downloaded,
  eventually,
  fixture,
  hasLines,
  newPage,
  openTab,
  openViewer,
  scratch,
  seriousFindings,
} from './support.mjs';

const TORCH = fixture('graphs/logs/torch');
const MODULES = Object.entries(JSON.parse(readFileSync(fixture('graphs/torch.json'), 'utf8')));
const view = { tab: 'graph' };

const canvas = (page) => page.getByRole('group', { name: /^Graph\./ });
const box = (page, label) => canvas(page).getByRole('button', { name: new RegExp(`^${label}(,|$)`) });
const details = (page) => page.getByRole('complementary', { name: 'Details' });
const placeOf = async (page, label) => box(page, label).locator('.body').boundingBox();

async function expectModules(page) {
  await openTab(page, 'Graph');
  for (const [name, facts] of MODULES) await box(page, `${name}, ${facts.class}`).waitFor();
  const shapes = await canvas(page).locator('.arrow text').allTextContents();
  for (const [, { shape }] of MODULES) assert.ok(shapes.includes(shape.join('×')), `${shape} among ${shapes}`);
  assert.doesNotMatch(await canvas(page).textContent(), /Constant|GetAttr|convolution/);
}

test("it opens on the model's modules, from a drop and from the command", async (t) => {
  await expectModules(await openViewer(t, { folder: TORCH }));
  const page = await openViewer(t, { dir: TORCH });
  await expectModules(page);
  assert.equal(await page.getByRole('tab', { name: 'Not drawn' }).count(), 0);
});

test('a report and a site hold the graph, and a report of another run does not', async (t) => {
  const folder = scratch(t);
  const logs = join(folder, 'logs');
  cpSync(TORCH, join(logs, 'net'), { recursive: true });
  log(logs, 'plain', scalars(range(3), { loss: () => 1 }));
  const made = async (command, name, ...flags) => {
    assert.equal((await tensorpane(command, logs, '-o', join(folder, name), ...flags)).code, 0);
    return join(folder, name);
  };
  await expectModules(await newPage(t, pathToFileURL(await made('report', 'all.html')).href));
  assert.doesNotMatch(readFileSync(await made('report', 'part.html', '--run', 'plain'), 'utf8'), /data-path="net/);

  const site = await made('site', 'site');
  const server = createServer(({ url }, response) => {
    const path = new URL(url, 'http://host').pathname;
    response.end(readFileSync(join(site, path === '/' ? 'index.html' : path)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  await expectModules(await newPage(t, `http://127.0.0.1:${server.address().port}/`));
});

test('a graph opens as reports have stored it', async (t) => {
  const page = await openViewer(t, { files: [fixture('formats/graph/keras.keras.tensorpane-graph')] });
  await box(page, 'tower, Sequential').waitFor();
});

test('a scope opens and closes in place, and the link keeps it', async (t) => {
  const page = await openViewer(t, { dir: TORCH, view });
  await box(page, 'stem').click();
  await box(page, '_convolution').click();
  await eventually(
    () => details(page).innerText(),
    /aten::_convolution[^]*2×8×15×15[^]*Inputs[^]*image[^]*prim::Constant/,
  );
  assert.deepEqual(await seriousFindings(page), []);
  await eventually(() => decodeURIComponent(page.url()), /"selected"/);
  await page.reload();
  await box(page, '_convolution').waitFor();

  const open = await placeOf(page, 'stem');
  await box(page, 'stem').locator('.header').click();
  await box(page, '_convolution').waitFor({ state: 'detached' });
  const closed = await placeOf(page, 'stem');
  assert.ok(Math.abs(closed.y - open.y) < 3 && Math.abs(closed.x + closed.width / 2 - open.x - open.width / 2) < 3);
});

test('a search opens the way to a node, and a trace leaves only its inputs strong', async (t) => {
  const page = await openViewer(t, { dir: TORCH, view });
  await page.getByRole('searchbox', { name: 'Search nodes' }).fill('batchnorm');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button').first().click();
  await box(page, 'norm').waitFor();
  await page.getByLabel('Trace inputs').check();
  const faint = () => canvas(page).locator('.box.faint:not(.stub) .title').allTextContents();
  await eventually(
    async () => (await faint()).filter((title) => !title.startsWith('output')).sort(),
    ['1', 'add', 'boxes', 'classes', 'pool', 'relu', 'view'],
  );
});

test('plumbing can be shown, and each run and tag has its graph', async (t) => {
  const page = await openViewer(t, { dir: fixture('graphs/logs'), view });
  await box(page, 'tower, Sequential').waitFor();
  await page.getByRole('combobox', { name: 'Graph' }).selectOption('traced · step/forward');
  await box(page, 'choice').waitFor();
  await page.getByRole('combobox', { name: 'Graph' }).selectOption('tf1');
  await box(page, 'dense').waitFor();
  assert.equal(await box(page, 'save').count(), 0);
  await page.getByLabel('Constants and plumbing').check();
  await box(page, 'save').waitFor();
  assert.equal(await page.getByRole('tab', { name: 'Not drawn' }).count(), 0);
});

test('it pans and zooms by mouse, keyboard and touch', async (t) => {
  const page = await openViewer(t, { dir: TORCH, view, hasTouch: true });
  await box(page, 'pool').waitFor();
  const start = await placeOf(page, 'pool');
  const moved = async () => {
    const { x, y, width } = await placeOf(page, 'pool');
    return [Math.round(x - start.x) + 0, Math.round(y - start.y) + 0, Math.round((10 * width) / start.width) / 10];
  };
  await page.mouse.move(start.x + 20, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 120, start.y - 20, { steps: 5 });
  await page.mouse.up();
  assert.deepEqual(await moved(), [100, -30, 1]);
  assert.equal(await details(page).count(), 0);
  await page.mouse.wheel(0, 40);
  await eventually(moved, [100, -70, 1]);

  await canvas(page).press('ArrowRight');
  assert.deepEqual(await moved(), [40, -70, 1]);
  await canvas(page).press('+');
  assert.equal((await moved())[2], 1.3);
  await canvas(page).press('0');

  const { width } = await placeOf(page, 'pool');
  const touch = await page.context().newCDPSession(page);
  const fingers = (type, ...xs) =>
    touch.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x) => ({ x, y: 400 })) });
  await fingers('touchStart', 500, 600);
  await fingers('touchMove', 450, 650);
  await fingers('touchEnd');
  await eventually(async () => Math.round((await placeOf(page, 'pool')).width / width), 2);

  await box(page, 'pool').press('Enter');
  await box(page, 'adaptive_avg_pool2d').waitFor();
});

test('names stay text on the page and in the saved SVG', async (t) => {
  const name = '<img src=x onerror=alert(1)>-->&\x01';
  const dir = log(scratch(t), 'run', [graphRecord([node('in', 'Placeholder'), node(name, '<!--', 'in')])]);
  const page = await openViewer(t, { dir, view });
  await box(page, '<img.*').click();
  await details(page).getByText('<img src=x', { exact: false }).first().waitFor();
  const file = await downloaded(page, () => button(page, 'Save as SVG').click());
  const read = await page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
    const texts = (selector) => [...svg.querySelectorAll(selector)].map((element) => element.textContent);
    return { faults: texts('parsererror, img'), titles: texts('title'), classes: texts('.small') };
  }, String(file));
  assert.deepEqual(read, {
    faults: [],
    titles: ['in', name.replace('\x01', '\ufffd')],
    classes: ['Placeholder', '<!--'],
  });
  assert.doesNotMatch(String(file), /var\(/);
});

test('a damaged or cyclic graph gets a message, and the charts go on', async (t) => {
  const dir = scratch(t);
  log(dir, 'broken', [graphRecord([Buffer.from([0x0a, 0x7f, 1])]), ...scalars(range(3), { loss: () => 1 })]);
  log(dir, 'cyclic', [graphRecord([node('a', 'Relu', 'b'), node('b', 'Tanh', 'a')])]);
  const page = await openViewer(t, { dir, view });
  await page
    .getByRole('alert')
    .getByText(/of run "broken": the graph is damaged/)
    .waitFor();
  await page.getByRole('combobox', { name: 'Graph' }).selectOption('cyclic');
  await page.getByText('The graph has a cycle: "a" depends on itself.').waitFor();
  await box(page, 'b').waitFor();
  await openTab(page, 'General');
  await hasLines(card(page, 'loss'), 1);
});

test('a large graph draws few boxes, and any of its nodes can be found', async (t) => {
  const dense = range(60, (i) => node(`dense/d${i}`, 'Concat', ...range(i, (j) => `dense/d${j}`)));
  const dir = log(scratch(t), 'run', [graphRecord([...chain(20_000, (i) => `n${i}`), ...dense])]);
  const page = await openViewer(t, { dir, view });
  await page.getByText('20,060 nodes').waitFor();
  assert.ok((await canvas(page).locator('.box').count()) <= 60);
  const search = page.getByRole('searchbox', { name: 'Search nodes' });
  for (const name of ['n12345', 'd30']) {
    await search.fill(name);
    await page.getByText('1 match', { exact: true }).waitFor();
    await page.getByRole('list', { name: 'Matches' }).getByText(name).first().waitFor();
    await search.press('Enter');
    await details(page).getByRole('heading', { name }).waitFor();
    const frame = await canvas(page).boundingBox();
    await eventually(
      () => placeOf(page, name),
      ({ x, y }) => x > frame.x && x < frame.x + frame.width && y > frame.y && y < frame.y + frame.height,
    );
  }
  await page.getByText(/[\d,]+ edges would not fit/).waitFor();
});

test('the tab comes with the first graph of a live run, and shows its latest', async (t) => {
  const dir = log(scratch(t), 'run', scalars(range(3), { loss: () => 1 }));
  const page = await openViewer(t, { dir, flags: ['--reload_interval', '0.2'] });
  await hasLines(card(page, 'loss'), 1);
  assert.equal(await page.getByRole('tab', { name: 'Graph' }).count(), 0);
  log(dir, 'run', [graphRecord([node('first', 'Relu')])]);
  await openTab(page, 'Graph');
  await box(page, 'first').waitFor();
  log(dir, 'run', [graphRecord([node('resumed', 'Relu')])], 'events.out.tfevents.2');
  await box(page, 'resumed').waitFor();
});
