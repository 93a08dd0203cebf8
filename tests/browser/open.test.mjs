// Opening logs, and the parts of the page that every visit uses.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { event, value } from '../event-writer.mjs';
import { log, range, scalars, sweep } from './made-logs.mjs';
import {
  button,
  card,
  corpus,
  eventually,
  expected,
  fixture,
  hasLines,
  IN_PAGE,
  openTab,
  openViewer,
  scratch,
  tooltipAt,
} from './support.mjs';

const tabNames = (page) => page.getByRole('tab').allInnerTexts();
const runNames = (page) =>
  page
    .getByRole('list', { name: 'Runs' })
    .getByRole('checkbox')
    .evaluateAll((boxes) => boxes.map((box) => box.ariaLabel));

test('the demo opens on its losses, with the values that TensorBoard read', async (t) => {
  const page = await openViewer(t, { dir: corpus('tff-fedavg') });
  const [runs, tag] = [expected('tff-fedavg'), 'client_work/eval/current_round_metrics/loss'];
  await hasLines(card(page, tag), 6);
  assert.deepEqual(await tabNames(page), ['client_work', 'finalizer', 'Runs table']);
  assert.deepEqual(await runNames(page), Object.keys(runs).sort());
  const [heading, ...rows] = await tooltipAt(card(page, tag), 1, 0);
  const last = Object.entries(runs).map(([run, { scalars }]) => [run, scalars[tag].values.at(-1)]);
  assert.deepEqual(heading, ['Step 30', 'Value']);
  // The pointer is above every line, so the highest is the nearest.
  assert.deepEqual(
    rows.map(([run, value]) => [run, Number(value)]),
    last.sort((a, b) => b[1] - a[1]).map(([run, value]) => [run, Number(value.toPrecision(5))]),
  );
});

test('one click promotes training and evaluation to one chart, and any other subtree can be picked', async (t) => {
  const page = await openViewer(t, { dir: corpus('tff-fedavg') });
  await button(page, 'Promote to model_metrics').click();
  await hasLines(card(page, 'model_metrics/loss'), 12);
  await openTab(page, 'client_work');
  await card(page, 'client_work/eval/total_rounds_metrics/loss').waitFor();
  assert.equal(await card(page, 'client_work/train/loss').count(), 0);
  await button(page, 'More').click();
  await button(page, 'client_work/eval/total_rounds_metrics').click();
  await hasLines(card(page, 'model_metrics/loss'), 18);
  assert.deepEqual(await tabNames(page), ['finalizer', 'model_metrics', 'Runs table']);
  await page.getByRole('searchbox', { name: 'Search tags' }).fill('train/loss$');
  await eventually(
    () => page.locator('tensorpane-chart').evaluateAll((all) => all.map((chart) => chart.ariaLabel)),
    ['model_metrics/loss'],
  );
});

test('a snapshot that is added to open logs opens its panel', async (t) => {
  const page = await openViewer(t, { folder: sweep(scratch(t)) });
  await hasLines(card(page, 'val/loss'), 12);
  await page.locator('#files').setInputFiles(fixture('pipelines/well_tuned.pb'));
  await page.getByRole('tab', { name: 'Pipeline', selected: true }).waitFor();
});

test('the page on disk says what to drop, and opens a picked folder', async (t) => {
  const page = await openViewer(t);
  await page.getByRole('heading', { name: 'Drop a folder of training logs' }).waitFor();
  await page.locator('#folder').setInputFiles(sweep(scratch(t)));
  await hasLines(card(page, 'val/loss'), 12);
  await button(page, 'Open').click();
  await button(page, 'Close these logs').click();
  await page.getByRole('heading', { name: 'Drop a folder of training logs' }).waitFor();
  await eventually(() => page.workers().length, 0);
});

for (const where of ['served', 'on disk']) {
  test(`a folder dropped on the page ${where} opens`, async (t) => {
    const page = await openViewer(t, where === 'served' ? { dir: scratch(t) } : {});
    await button(page, 'Choose a folder').waitFor();
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [sweep(scratch(t))], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
    await hasLines(card(page, 'val/loss'), 12);
  });
}

test('runs and tags are in natural order, and the filter takes a regular expression', async (t) => {
  const dir = scratch(t);
  for (const run of ['seed10', 'seed2', 'seed1'])
    log(dir, run, scalars([0, 1], { 'layer10/w': Number, 'layer2/w': Number, plain: Number }));
  const page = await openViewer(t, { dir });
  await eventually(() => runNames(page), ['seed1', 'seed2', 'seed10']);
  await eventually(() => tabNames(page), ['General', 'layer2', 'layer10', 'Runs table']);
  await page.getByRole('searchbox', { name: 'Filter runs' }).fill('SEED\\d$');
  await hasLines(card(page, 'plain'), 2);
  await page.getByRole('searchbox', { name: 'Filter runs' }).fill('seed(');
  await page.locator('input[aria-invalid=true]').waitFor();
});

test('a pattern that makes a backtracking matcher hang is answered', async (t) => {
  const page = await openViewer(t, { dir: log(scratch(t), `${'a'.repeat(80)}!`, scalars([0], { loss: Number })) });
  await page.getByRole('searchbox', { name: 'Filter runs' }).fill('^(a+)+$');
  await page.getByText('No run passes the filters.').waitFor();
});

test('only the charts on screen exist', async (t) => {
  const dir = log(scratch(t), 'run', [event(0, 1, ...range(600, (i) => value.simple(`all/m${i}`, i)))]);
  const page = await openViewer(t, { dir });
  await hasLines(card(page, 'all/m0'), 1);
  await page.locator('tensorpane-grid').evaluate((grid) => (grid.scrollTop = grid.scrollHeight));
  await hasLines(card(page, 'all/m599'), 1);
  assert.ok((await page.locator('tensorpane-chart').count()) <= 15);
});

test('damage is listed with its file and offset, and the rest is drawn', async (t) => {
  const page = await openViewer(t, { dir: corpus('damage-payload') });
  const [{ file, recordOffset }] = JSON.parse(readFileSync(corpus('../expected/damage-payload.json'))).damage;
  const problem = await page
    .getByRole('list', { name: 'Problems' })
    .getByRole('listitem')
    .filter({ visible: true, hasText: file })
    .innerText();
  assert.ok(problem.includes(`${file} at byte ${recordOffset.toLocaleString('en-US')}`), problem);
  await hasLines(card(page, 'loss'), Object.keys(expected('damage-payload')).length);
});

test('a file that is not a log is named, with the reason', async (t) => {
  const path = join(scratch(t), 'weights.bin');
  writeFileSync(path, Buffer.from(range(999, (i) => (i * 37) & 255)));
  const page = await openViewer(t, { files: [path] });
  await page.getByRole('heading', { name: 'No logs were found there' }).waitFor();
  assert.match(await page.getByRole('list', { name: 'Problems' }).innerText(), /weights\.bin: .*not/);
});

test('a load shows progress and early charts, and cancelling it leaves them working', async (t) => {
  const dir = sweep(scratch(t));
  const page = await openViewer(t, { dir, query: IN_PAGE });
  // One request is never answered.
  await page.context().route(/lr0\.1\/seed3\/events/, () => undefined);
  await page.reload();
  await page.getByRole('progressbar', { name: 'Loading' }).waitFor();
  await hasLines(card(page, 'val/loss'), 11);
  await button(page, 'Cancel').click();

  await page.locator('.problems summary').click();
  await eventually(() => page.locator('.problems').textContent(), /lr0\.1\/seed3.*loading was cancelled/s);
  await page.getByRole('checkbox', { name: 'lr0.01/seed0' }).click();
  await hasLines(card(page, 'val/loss'), 10);
  await page.context().unrouteAll({ behavior: 'ignoreErrors' });
  await button(page, 'Refresh').click();
  await hasLines(card(page, 'val/loss'), 11);
});

test('a crashed store is reported, and the charts come back', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)), query: IN_PAGE });
  await hasLines(card(page, 'val/loss'), 12);
  for (const worker of page.workers()) await worker.evaluate(() => setTimeout(() => null.crash)).catch(() => undefined);
  await page
    .getByText(/a worker crashed/)
    .first()
    .waitFor();
  await openTab(page, 'train');
  await hasLines(card(page, 'train/loss'), 12);
});

test('another step column can be chosen for tables', async (t) => {
  const page = await openViewer(t, { dir: corpus('sb3-csv'), view: { search: 'ep_rew_mean' } });
  const [{ scalars }] = Object.values(expected('sb3-csv'));
  const chart = card(page, 'rollout/ep_rew_mean');
  await hasLines(chart, 1);
  assert.equal(
    (await tooltipAt(chart, 1))[0][0].replaceAll(',', ''),
    `time/total_timesteps ${scalars['rollout/ep_rew_mean'].steps.at(-1)}`,
  );
  await button(page, 'More').click();
  await page.getByLabel('Step column of tables').fill('time/iterations');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await eventually(
    async () => (await tooltipAt(chart, 1))[0]?.[0],
    `time/iterations ${scalars['time/iterations'].values.at(-1)}`,
  );
});
