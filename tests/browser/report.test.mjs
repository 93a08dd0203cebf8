// Saving a report of part of the logs: what the dialog says, what the file holds, and how it opens.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { configOf, embeddedIn } from '../api/cli-support.mjs';
import { open } from '../api/logs-support.mjs';
import { log, range, scalars } from './made-logs.mjs';
import { CANARY, canaryLogs, mentions } from '../canaries.mjs';
import {
  button,
  card,
  downloaded,
  dragAcross,
  eventually,
  hasLines,
  newPage,
  openViewer,
  scratch,
  seriousFindings,
} from './support.mjs';

const dialogOf = (page) => page.getByRole('dialog', { name: 'Save a report' });
const viewOf = (page) => page.locator('tensor-pane').evaluate((pane) => pane.view);
const swatches = (page) =>
  page
    .locator('tensorpane-sidebar .swatch')
    .evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));

async function press(page, control) {
  await control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await control.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.down();
  await page.mouse.up();
}

async function ask(page) {
  await press(page, button(page, 'Export'));
  await press(page, button(page, /^Save report/));
  await dialogOf(page).getByText('One HTML file of').waitFor();
  return dialogOf(page);
}

async function save(t, page) {
  const bytes = await downloaded(page, () => press(page, button(dialogOf(page), 'Save')));
  const path = join(scratch(t), 'report.html');
  writeFileSync(path, bytes);
  const html = String(bytes);
  assert.deepEqual([mentions(html), bytes.fileName.includes(CANARY)], [[], false]);
  return { html, bytes, reopen: () => newPage(t, pathToFileURL(path).href) };
}

const NOSY_VIEW = {
  tab: 'tag:',
  kind: 'scalar',
  runFilter: `^good|${CANARY}-none`,
  conditions: [{ key: CANARY, op: '≠', value: `not ${CANARY}` }],
  brushes: [{ id: `hparam:${CANARY}`, values: [CANARY], missing: true }],
  seedGroups: [[CANARY, CANARY]],
  hidden: [`good/a/${CANARY}`],
  shown: [`${CANARY}-table/log.csv`],
  solo: [`${CANARY}-table/log.csv`],
  groupBy: 'regex',
  groupKey: `good/(a|b|${CANARY})/`,
  pins: ['scalar:loss', `scalar:${CANARY}/tag`, `custom:charts/${CANARY}`],
  promoted: [CANARY],
  charts: [
    { id: 'scalar:loss', logY: true, overlay: [`train/${CANARY}`], later: CANARY },
    { id: `scalar:${CANARY}/tag`, logY: true },
  ],
  stepColumn: CANARY,
  metrics: ['loss', `${CANARY}/tag`],
  sortBy: `hparam:${CANARY}`,
  target: `last:${CANARY}/tag`,
  panels: { compare: { reference: `good/a/${CANARY}/outputs.npy` }, [CANARY]: { file: CANARY } },
};

test('a report holds nothing of the other runs, and opens as the page was, also when saved from a report', async (t) => {
  const page = await openViewer(t, { folder: canaryLogs(scratch(t)), view: NOSY_VIEW });
  await hasLines(card(page, 'loss'), 2);
  await dragAcross(page, card(page, 'loss'), 0.2, 0.7);
  const { zoom } = await eventually(
    () => viewOf(page),
    ({ zoom }) => zoom !== null,
  );
  const colors = new Set(await swatches(page));

  const dialog = await ask(page);
  assert.match(
    await dialog.getByRole('region', { name: 'Goes in' }).innerText(),
    /3 runs\s+good\/a\/1, good\/a\/2, good\/b\/1/,
  );
  assert.match(await dialog.getByRole('region', { name: 'Left out' }).innerText(), /3 runs\s+good\/a\/zqcanary, twice/);
  assert.deepEqual(await seriousFindings(page), []);
  await press(page, dialog.getByRole('checkbox', { name: /^labels.npy/ }));
  await dialog
    .getByRole('region', { name: 'Goes in' })
    .getByText('2 array, snapshot, graph or embedding files')
    .waitFor();
  const said = await eventually(() => dialog.getByRole('status').innerText(), /^One HTML file/);
  const first = await save(t, page);
  const [, size, unit] = /([\d.]+) (KiB|MiB)/.exec(said);
  assert.equal(Number(size), Number((first.bytes.length / (unit === 'KiB' ? 2 ** 10 : 2 ** 20)).toPrecision(3)));
  assert.deepEqual(
    embeddedIn(first.html).map(({ path }) => path),
    ['report.tensorpane', 'good/a/1/outputs.npy', 'labels.npy'],
  );

  const report = await first.reopen();
  await hasLines(card(report, 'loss'), 2);
  await button(report, 'Show only a').waitFor();
  const view = await viewOf(report);
  assert.deepEqual(
    [view.zoom, view.pins, view.metrics, view.charts, new Set(await swatches(report))],
    [zoom, ['scalar:loss'], ['loss'], [{ id: 'scalar:loss', logY: true, overlay: [] }], colors],
  );

  await button(report, 'Show only b').click();
  await hasLines(card(report, 'loss'), 1);
  await ask(report);
  const second = await save(t, report);
  assert.deepEqual(mentions(second.html, 'good(/|%2F)a'), []);
  const logs = await open(t, embeddedIn(second.html));
  assert.deepEqual([await logs.runs(), (await logs.problems()).length], [['good/b/1'], 1]);
});

test('one repeat goes without the other, under the name that it had', async (t) => {
  const view = { splitRepeats: true, solo: ['twice #2'], search: `loss|${CANARY}`, x: { tag: `${CANARY}/first` } };
  const page = await openViewer(t, { dir: canaryLogs(scratch(t)), flags: ['--window_title', CANARY], view });
  await card(page, 'loss').waitFor();
  const dialog = await ask(page);
  assert.match(await dialog.getByRole('region', { name: 'Left out' }).innerText(), /twice #1/);
  const { html, reopen } = await save(t, page);
  const logs = await open(t, embeddedIn(html));
  assert.deepEqual([await logs.runs(), await logs.hparams('twice #2')], [['twice #2'], { note: 'second' }]);
  assert.deepEqual([...(await logs.scalars('twice #2', 'loss')).values], [60, 59, 58, 57, 56, 55, 54, 53, 52, 51]);
  assert.equal(String(Buffer.from(await logs.image('twice #2', 'sample', 0, 0))), 'two');
  const report = await reopen();
  await hasLines(card(report, 'loss'), 1);
  await report.getByRole('tab', { name: /^Search/, selected: true }).waitFor();
});

test('seeds stay one group, though without the others their names would not show them to be seeds', async (t) => {
  const dir = scratch(t);
  for (const seed of range(5)) log(dir, `model_s${seed}`, scalars(range(3), { loss: () => seed }));
  const page = await openViewer(t, { dir, view: { groupBy: 'seed', runFilter: 's[24]' } });
  await hasLines(card(page, 'loss'), 1);
  await ask(page);
  const { html, reopen } = await save(t, page);
  assert.deepEqual(mentions(html, 'model_s[013]'), []);
  const report = await reopen();
  await hasLines(card(report, 'loss'), 1);
  await button(report, 'Show only model').waitFor();
});

test('the dialog fits a phone, and works by keyboard', async (t) => {
  const options = { view: { runFilter: '^good/./\\d' }, viewport: { width: 390, height: 600 } };
  const page = await openViewer(t, { folder: canaryLogs(scratch(t)), ...options });
  const dialog = await ask(page);
  const [box, saveBox] = [await dialog.boundingBox(), await button(dialog, 'Save').boundingBox()];
  assert.ok(box.x >= 0 && box.x + box.width <= 390 && saveBox.y + saveBox.height <= 600);
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'detached' });

  // The focus is back on Export.
  for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key, { delay: 50 });
  await dialog.getByText('One HTML file of').waitFor();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.type('For </script> Ada');
  await dialog.getByRole('combobox').selectOption('0');
  const bytes = await downloaded(page, () => page.keyboard.press('Enter'));
  const { title, notice } = configOf(String(bytes));
  assert.deepEqual([title, embeddedIn(String(bytes)).length], ['For </script> Ada', 1]);
  assert.match(notice, /saved without media/);
});

test('with no run selected there is nothing to save', async (t) => {
  const page = await openViewer(t, { folder: canaryLogs(scratch(t)), view: { others: false } });
  await button(page, 'Export').click();
  await button(page, /^Save report/).click();
  await dialogOf(page).getByText('It would be empty').waitFor();
  assert.ok(await button(dialogOf(page), 'Save').isDisabled());
});

test('a folder with only embeddings is no run to select, and goes into a report with the runs in it', async (t) => {
  const dir = scratch(t);
  for (const [folder, name] of [
    ['good', 'words'],
    [CANARY, CANARY],
  ]) {
    for (const run of ['train', 'validation']) log(dir, `${folder}/${run}`, scalars(range(3), { loss: Number }));
    writeFileSync(join(dir, folder, 'projector_config.pbtxt'), `embeddings {\n  tensor_name: "${name}"\n}\n`);
  }
  const page = await openViewer(t, { dir, view: { runFilter: '^good', tab: 'projector' } });
  await page.getByText('2 of 4 runs').last().waitFor();
  await page.getByLabel('Embedding').selectOption({ label: 'good · words' });
  await ask(page);
  const report = await (await save(t, page)).reopen();
  await report.getByText('good · words').waitFor();
  await report.getByText('2 of 2 runs').last().waitFor();
});

test("a group's name does not tell of a hyperparameter that only other runs have", async (t) => {
  const dir = scratch(t);
  const settings = ['lr: 1', 'lr: 2', `lr: 1\n${CANARY}: 5\nalso_${CANARY}: 5`];
  for (const [i, text] of settings.entries()) {
    for (const seed of [1, 2]) {
      const run = `vit_seed${seed}_2026-01-0${i + 1}_10-11-1${seed}`;
      log(dir, run, scalars(range(3), { loss: Number }));
      writeFileSync(join(dir, run, 'hparams.yaml'), `${text}\nseed: ${seed}\n`);
    }
  }
  const page = await openViewer(t, { dir, view: { groupBy: 'seed', runFilter: '01-0[12]' } });
  await button(page, new RegExp(`^Show only.*${CANARY}=none`))
    .first()
    .waitFor();
  await ask(page);
  const { html } = await save(t, page);
  const names = new Set(configOf(html).view.seedGroups.map(([, name]) => name));
  assert.match([...names].join('; '), /^vit\S* lr=1; vit\S* lr=2$/);
});
