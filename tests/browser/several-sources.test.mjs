// Two sources of one name, removing a source, and getting all of them back after a reload.
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tensorpane } from '../api/cli-support.mjs';
import { header } from '../event-writer.mjs';
import { EVENTS, log, scalars } from './made-logs.mjs';
import {
  button,
  card,
  eventually,
  hasLines,
  newPage,
  openViewer,
  scratch,
  seriousFindings,
  serve,
} from './support.mjs';

const constant = (loss, steps = [0]) => scalars(steps, { loss: () => loss });
const runsFolder = (t, loss, run = 'a') => log(join(scratch(t), 'runs'), run, constant(loss));
const pick = (page, folder) => page.locator('#folder').setInputFiles(folder);
/** The page on an origin that has storage, with nothing open. */
const blankPage = async (t) => newPage(t, `${(await serve(t, scratch(t))).url}?src=`);

/** What the element's logs hold: the losses of each run. */
const losses = (page) =>
  page.locator('tensor-pane').evaluate(async ({ logs }) => {
    const byRun = {};
    await logs?.refresh();
    for (const run of (await logs?.runs()) ?? []) byRun[run] = [...(await logs.scalars(run, 'loss')).values];
    return byRun;
  });
const holds = (page, wanted) => eventually(() => losses(page), wanted);
const lists = (page, names) => button(page, `Sources: ${names}`).waitFor();

async function press(page, target) {
  await target.waitFor();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.down();
  await page.mouse.up();
}

async function drop(page, ...files) {
  await page.locator('tensor-pane .frame').waitFor();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
}

/** Picks a folder called `runs` in the origin's private file system, whose handles are real ones. */
async function pickHandle(page, parent, loss) {
  await page.evaluate(
    async ([parent, name, bytes]) => {
      const create = { create: true };
      const above = await (await navigator.storage.getDirectory()).getDirectoryHandle(parent, create);
      const folder = await above.getDirectoryHandle('runs', create);
      const file = await (await folder.getDirectoryHandle('a', create)).getFileHandle(name, create);
      const writer = await file.createWritable();
      await writer.write(new Uint8Array(bytes));
      await writer.close();
      window.showDirectoryPicker = async () => folder;
    },
    [parent, EVENTS, [...Buffer.concat([header(), ...constant(loss)])]],
  );
  const isOpen = await button(page, 'Open').isVisible();
  if (isOpen) await press(page, button(page, 'Open'));
  await press(page, button(page, isOpen ? 'Add a folder' : 'Choose a folder'));
}

/** A test is quicker than a user, and would reload before the handles are stored. Transactions run in order. */
async function reloadOnceStored(page) {
  await page.evaluate(async () => {
    const opening = indexedDB.open('tensorpane');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const counting = opening.result.transaction('folders').objectStore('folders').count();
    await new Promise((resolve) => (counting.onsuccess = resolve));
  });
  await page.reload();
}

async function remove(page, name) {
  await press(page, button(page, /^Sources: /));
  await press(page, button(page, `Remove ${name}`));
}

async function dropEntries(page, folder) {
  await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  await drop(page, folder);
}

for (const [way, give] of Object.entries({ dropped: drop, 'dropped as entries': dropEntries, picked: pick })) {
  test(`two folders called runs are both kept when ${way}, and one that grew is updated unasked`, async (t) => {
    const [first, second] = [runsFolder(t, 1), runsFolder(t, 2)];
    const page = await blankPage(t);
    await give(page, first);
    await lists(page, 'runs');
    // A drop goes to the element that was last dragged over, and is lost if the charts have just replaced that.
    await hasLines(card(page, 'loss'), 1);
    await give(page, second);
    await page.getByText('Added as “runs (2)”').waitFor();
    await hasLines(card(page, 'loss'), 2);
    appendFileSync(join(second, 'a', EVENTS), constant(3, [1])[0]);
    log(second, 'b', constant(4));
    await give(page, second);
    await holds(page, { a: [1], 'runs (2)/a': [2, 3], 'runs (2)/b': [4] });
    await lists(page, 'runs, runs (2)');
  });
}

test('a namesake with other runs does not mingle, and removing the last source leads to the landing page', async (t) => {
  const page = await openViewer(t, { folder: runsFolder(t, 1) });
  await lists(page, 'runs');
  await pick(page, runsFolder(t, 2, 'b'));
  await holds(page, { a: [1], 'runs (2)/b': [2] });
  await remove(page, 'runs');
  await hasLines(card(page, 'loss'), 1);
  await holds(page, { 'runs (2)/b': [2] });
  await remove(page, 'runs (2)');
  await page.getByRole('heading', { name: 'Drop a folder of training logs' }).waitFor();
  await eventually(() => page.workers().length, 0);
});

test('a folder whose training went on is updated unasked, though a run was deleted and a table rewritten', async (t) => {
  const folder = log(runsFolder(t, 1), 'failed', constant(9));
  writeFileSync(join(folder, 'm.csv'), 'step,loss\n0,5\n');
  const page = await openViewer(t, { folder });
  await hasLines(card(page, 'loss'), 3);
  appendFileSync(join(folder, 'a', EVENTS), constant(2, [1])[0]);
  rmSync(join(folder, 'failed'), { recursive: true });
  writeFileSync(join(folder, 'm.csv'), 'step,loss\n0,66\n');
  await pick(page, folder);
  await holds(page, { a: [1, 2], 'm.csv': [66] });
});

test('where the files do not tell, the user is asked', async (t) => {
  const folder = join(scratch(t), 'runs');
  mkdirSync(folder);
  const rewrite = (loss) => writeFileSync(join(folder, 'm.csv'), `step,loss\n0,${loss}\n`);
  rewrite(1);
  const page = await openViewer(t, { folder });
  const question = page.getByRole('dialog', { name: 'Is this the same “runs” again?' });
  await hasLines(card(page, 'loss'), 1);
  rewrite(22);
  await pick(page, folder);
  await question.waitFor();
  assert.deepEqual(await seriousFindings(page), []);
  await press(page, button(question, 'Update'));
  await holds(page, { 'm.csv': [22] });
  rewrite(333);
  await pick(page, folder);
  await question.waitFor();
  await page.keyboard.press('Escape');
  await holds(page, { 'm.csv': [22], 'runs (2)/m.csv': [333] });
});

test('handles come back after a reload under their names, in each tab its own', async (t) => {
  const page = await blankPage(t);
  // The same files in two places.
  for (const [i, parent] of ['x', 'y', 'z'].entries()) {
    await pickHandle(page, parent, 1);
    await hasLines(card(page, 'loss'), i + 1);
  }
  await pickHandle(page, 'z', 3);
  await remove(page, 'runs (2)');
  await holds(page, { a: [1], 'runs (3)/a': [3] });
  await press(page, page.getByRole('checkbox', { name: 'a', exact: true }));
  await hasLines(card(page, 'loss'), 1);

  const other = await page.context().newPage();
  await other.goto(page.url().split('#')[0]);
  await button(other, 'Reopen runs and runs (3)').waitFor();
  await pickHandle(other, 'w', 7);
  await lists(other, 'runs');
  await Promise.all([page, other].map(reloadOnceStored));
  await holds(other, { a: [7] });
  await holds(page, { a: [1], 'runs (3)/a': [3] });
  await hasLines(card(page, 'loss'), 1);
});

test('beside served logs, a handle takes one click and a picked folder is asked for by name', async (t) => {
  const page = await openViewer(t, { dir: runsFolder(t, 1) });
  const picked = runsFolder(t, 2);
  await lists(page, 'runs');
  await pick(page, picked);
  await lists(page, 'runs, runs (2)');
  await pickHandle(page, 'x', 3);
  await lists(page, 'runs, runs (2), runs (3)');
  await page.addInitScript(() => (FileSystemHandle.prototype.queryPermission = async () => 'prompt'));
  for (let reloads = 0; reloads < 2; reloads++) {
    await reloadOnceStored(page);
    await page.getByText('“runs (2)” must be chosen again').waitFor();
    await hasLines(card(page, 'loss'), 1);
  }
  await press(page, button(page, 'Reopen runs (3)'));
  await holds(page, { a: [1], 'runs (3)/a': [3] });
  await pick(page, picked);
  await holds(page, { a: [1], 'runs (2)/a': [2], 'runs (3)/a': [3] });
  await lists(page, 'runs, runs (2), runs (3)');
  await eventually(() => page.locator('.notice').count(), 0);
});

test('namesakes that are chosen again in the other order get their own names back', async (t) => {
  const [first, second] = [runsFolder(t, 1), runsFolder(t, 2, 'b')];
  const page = await openViewer(t, { folder: first });
  await lists(page, 'runs');
  await pick(page, second);
  await lists(page, 'runs, runs (2)');
  await page.reload();
  await page.getByText('“runs” and “runs (2)” must be chosen again').waitFor();
  await pick(page, second);
  await holds(page, { 'runs (2)/b': [2] });
  await press(page, button(page, 'Go on without'));
  await page.reload();
  await page.getByText(/^“runs \(2\)” must be chosen again/).waitFor();
});

test('an added URL is read again after a reload', async (t) => {
  const page = await blankPage(t);
  await page.route('**/m.csv', (route) => route.fulfill({ body: 'step,loss\n0,5\n' }));
  await page.locator('tensor-pane').evaluate((pane) => pane.open('m.csv'));
  await lists(page, 'm.csv');
  await page.reload();
  await holds(page, { 'm.csv': [5] });
});

test('the folder that the first release remembered is offered', async (t) => {
  const page = await blankPage(t);
  await page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('old', { create: true });
    const writer = await (await folder.getFileHandle('m.csv', { create: true })).createWritable();
    await writer.write('step,loss\n0,5\n');
    await writer.close();
    const opening = indexedDB.open('tensorpane', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore('folders');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction('folders', 'readwrite');
    transaction.objectStore('folders').put(folder, location.pathname);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  });
  await page.reload();
  await press(page, button(page, 'Reopen old'));
  await holds(page, { 'm.csv': [5] });
});

test("a folder that is added to a report keeps clear of the report's runs, and is asked for after a reload", async (t) => {
  const report = join(scratch(t), 'report.html');
  await tensorpane('report', runsFolder(t, 1), '-o', report);
  const page = await newPage(t, `file://${report}`);
  await hasLines(card(page, 'loss'), 1);
  const folder = log(join(scratch(t), 'later'), 'a', constant(2));
  await pick(page, folder);
  await holds(page, { a: [1], 'later/a': [2] });
  await page.reload();
  await page.getByText(/^“later” must be chosen again/).waitFor();
  await pick(page, folder);
  await holds(page, { a: [1], 'later/a': [2] });
});

for (const name of ['tensor-pane', 'tensor-chart']) {
  test(`<${name}> gives the logs that src opened, which stay its own when they are assigned back`, async (t) => {
    const { url } = await serve(t, runsFolder(t, 1));
    const page = await newPage(t, `${url}?src=`);
    await page.locator('tensor-pane').waitFor();
    const seen = await page.evaluate(async (name) => {
      const element = Object.assign(document.createElement(name), { src: './', logs: undefined });
      const changed = () => new Promise((resolve) => element.addEventListener('logschange', resolve, { once: true }));
      document.body.append(element);
      await changed();
      const { logs } = element;
      await logs.refresh();
      const kept = [];
      for (const value of [undefined, logs, null, new Proxy(logs, {})]) {
        element.logs = value;
        await element.updateComplete;
        kept.push(element.logs === logs);
      }
      const runs = await logs.runs();
      element.remove();
      await changed();
      const code = await logs.runs().catch(({ code }) => code);
      return { kept, runs, code, isGone: element.logs === undefined, stored: sessionStorage.length };
    }, name);
    assert.deepEqual(seen, { kept: [true, true, true, true], runs: ['a'], code: 'CLOSED', isGone: true, stored: 0 });
  });
}
