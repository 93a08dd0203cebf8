// Stores that the real clients wrote, on the same charts as event files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { tensorpane } from '../api/cli-support.mjs';
import { copyOf, storeOf } from '../api/trackers-support.mjs';
import { log, range, scalars } from './made-logs.mjs';
import {
  button,
  card,
  dragAcross,
  eventually,
  fixture,
  hasLines,
  IN_PAGE,
  newPage,
  openTab,
  openViewer,
  scratch,
  tooltipAt,
} from './support.mjs';

const pointsOf = (store, run, tag) =>
  JSON.parse(readFileSync(fixture(`trackers/${store}/expected.json`), 'utf8'))[run].scalars[tag];

function project(t, tags = { 'train/loss': (step) => 2 - step / 32 }) {
  return log(copyOf(t, 'wandb-0.32', 'mlflow-3.19-sqlite'), 'torch', scalars(range(49), tags));
}

async function valuesAt(chart, across) {
  const [[x], ...rows] = await tooltipAt(chart, across);
  return { x, values: new Map(rows.map((cells) => [cells[0], Number(cells.at(-1))])) };
}

function assertNear({ values }, ending, expected) {
  const shown = [...values].find(([run]) => run.endsWith(ending))?.[1];
  assert.ok(Math.abs(shown - expected) < 1e-3 * expected, `${ending}: ${shown} for ${expected}`);
}

const WAYS = {
  'the command': (folder) => ({ dir: folder }),
  "the command's manifest": (folder) => ({ dir: folder, query: IN_PAGE }),
  'a folder picked in the page on disk': (folder) => ({ folder }),
};

for (const [way, optionsOf] of Object.entries(WAYS)) {
  test(`a W&B run, an MLflow run and an event run share a chart, through ${way}`, async (t) => {
    const page = await openViewer(t, optionsOf(project(t)));
    await page.getByText('9 of 9 runs').first().waitFor({ state: 'attached' });
    await openTab(page, 'train');
    const chart = card(page, 'train/loss');
    await hasLines(chart, 8);
    await chart.getByText('x: trainer/global_step, or the step in runs without it').waitFor();

    // The resumed run logged every second step, and did those from 20 to 28 twice.
    const resumed = pointsOf('wandb-0.32', 'wandb/demo/resumed', 'train/loss');
    const early = await valuesAt(chart, 10 / 48);
    assert.match(early.x, / 10$/);
    assertNear(early, 'resumed', resumed[5][1]);
    assertNear(early, 'trial', pointsOf('mlflow-3.19-sqlite', 'mlflow.db/1e-3/sweep/trial', 'train/loss')[10][1]);
    assertNear(early, 'torch', 2 - 10 / 32);
    assertNear(await valuesAt(chart, 20 / 48), 'resumed', resumed[15][1]);
  });
}

test("a chart is drawn against its run's own metric, shares no zoom with steps, and can go back to them", async (t) => {
  const page = await openViewer(t, { dir: storeOf('wandb-0.32') });
  await openTab(page, 'val');
  const chart = card(page, 'val/acc');
  await hasLines(chart, 1);
  assert.equal((await valuesAt(chart, 1)).x, 'epoch 3');
  await dragAcross(page, chart, 0.2, 0.8);
  await button(page, 'Reset zoom').first().waitFor();
  await openTab(page, 'train');
  await hasLines(card(page, 'train/loss'), 4);
  assert.match((await valuesAt(card(page, 'train/loss'), 1)).x, / 48$/);

  await button(page, 'Reset zoom').first().click();
  await page.goBack();
  await button(page, 'Reset zoom').first().waitFor();
  assert.match((await valuesAt(card(page, 'train/loss'), 1)).x, / 48$/);

  await openTab(page, 'val');
  await button(chart, /^Options for/).click();
  await chart.getByLabel('Steps for x on this chart').check();
  await page.keyboard.press('Escape');
  await eventually(async () => (await valuesAt(chart, 1)).x, /^step 39$/i);
});

test('a chart keeps to steps, and says why, if a run lacks the metric that another asks for', async (t) => {
  const page = await openViewer(t, { dir: project(t, { 'val/acc': (step) => step / 64 }) });
  await openTab(page, 'val');
  const chart = card(page, 'val/acc');
  await hasLines(chart, 2);
  await chart.getByText('since not every run has epoch').waitFor();
  assertNear(await valuesAt(chart, 39 / 48), 'final', 39 / 50);
});

test('system metrics have a tab of their own, which is not the first one shown, and are drawn against time', async (t) => {
  const page = await openViewer(t, { dir: storeOf('wandb-0.32') });
  assert.notEqual((await page.getByRole('tab', { selected: true }).innerText()).trim(), 'system');
  await openTab(page, 'system');
  await card(page, 'system/memory_percent').getByText('x: relative time').waitFor();
});

test("a link from when each of DVCLive's files was a run shows the run that they are part of", async (t) => {
  const dir = log(copyOf(t, 'dvclive-3.49'), 'torch', scalars(range(9), { 'train/loss': () => 1 }));
  const view = { shown: ['dvclive/plots/metrics/train/loss.tsv'], others: false, tab: 'pinned', pins: ['scalar:loss'] };
  const chart = card(await openViewer(t, { dir, view }), 'train/loss');
  await hasLines(chart, 1);
  assertNear(await valuesAt(chart, 1), 'dvclive', pointsOf('dvclive-3.49', 'dvclive', 'train/loss')[15][1]);
});

const DATABASE = fixture('trackers/mlflow-3.19-sqlite/logs/mlflow.db');

test("the command's page downloads SQLite only when a database is opened in it", async (t) => {
  const page = await openViewer(t, { dir: storeOf('mlflow-2.16-sqlite') });
  const downloads = () =>
    page.evaluate(() => performance.getEntriesByType('resource').filter(({ name }) => /sqlite\.txt/.test(name)).length);
  await page.getByText('4 of 4 runs').first().waitFor({ state: 'attached' });
  assert.equal(await downloads(), 0);
  await page.locator('#files').setInputFiles(DATABASE);
  await page.getByText('8 of 8 runs').first().waitFor({ state: 'attached' });
  assert.equal(await downloads(), 1);
});

test('a report says where else to open a database', async (t) => {
  const report = join(scratch(t), 'report.html');
  await tensorpane('report', storeOf('dvclive-3.49'), '-o', report);
  const page = await newPage(t, pathToFileURL(report).href);
  await page.getByRole('tab').first().waitFor();
  await page.locator('#files').setInputFiles(DATABASE);
  const problems = () =>
    page.locator('tensor-pane').evaluate(async ({ logs }) => JSON.stringify(await logs.problems()));
  await eventually(problems, /mlflow\.db.*open it with the command or the offline page/);
});
