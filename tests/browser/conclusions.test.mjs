// Logs as they really come: does the page lead to the right conclusion?
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { event, value } from '../event-writer.mjs';
import { log, range, scalars, text } from './made-logs.mjs';
import {
  button,
  card,
  corpus,
  downloaded,
  eventually,
  exportChart,
  fixture,
  hasLines,
  newPage,
  openTab,
  openViewer,
  scratch,
  seriousFindings,
  svgTexts,
  tooltipAt,
} from './support.mjs';

const sample = (name) => fixture(`cases/${name}/logs`);
const lastHeading = async (chart) => (await tooltipAt(chart, 1))[0]?.[0];
const runList = (page) => page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
const tableRows = async (page) =>
  (await page.getByRole('table', { name: 'Runs' }).locator('tbody tr').allInnerTexts()).map((row) =>
    row.trim().split(/\s+/),
  );

test('a chart says that much is superseded, and one click shows everything', async (t) => {
  const page = await openViewer(t, { dir: sample('restarts/second-fit'), view: { tab: 'tag:' } });
  const chart = card(page, 'epoch_loss');
  await chart.getByText('10 of 13 points superseded by a restart').waitFor();
  // The line ends at step 2 of 9, and has no tooltip beyond.
  assert.equal((await tooltipAt(chart, 2 / 9))[0][0], 'Step 2');
  assert.equal(await lastHeading(chart), undefined);
  assert.deepEqual(await seriousFindings(page), []);
  await button(chart, 'Show all').click();
  await eventually(() => lastHeading(chart), 'Step 9');
  await page.reload();
  await button(chart, 'Hide them').click();
  await chart.getByText('10 of 13 points superseded by a restart').waitFor();
  await eventually(() => lastHeading(chart), undefined);

  await button(page, 'Join repeats').click();
  await eventually(() => lastHeading(chart), 'Step 12');
  assert.ok(svgTexts(await exportChart(page, chart, 'SVG')).some((line) => line.includes('joined end to end')));
  await button(page, 'More').click();
  await page.getByRole('combobox', { name: 'Repeats' }).selectOption({ label: 'Split into runs' });
  await hasLines(chart, 2);
});

test('a chart says that points came out of order', async (t) => {
  const page = await openViewer(t, { dir: sample('restarts/out-of-order-steps') });
  await card(page, 'score').getByText('4 points came out of order').waitFor();
  assert.deepEqual((await tooltipAt(card(page, 'score'), 0.5))[1], ['evals', '4']);
});

test('images, text and histograms leave out what was superseded, and are split and joined', async (t) => {
  const fit = (name, length, start) =>
    range(length, (step) =>
      event(
        step,
        start + step,
        value.double('loss', 1),
        value.image('picture', Buffer.from(name)),
        value.histogram('weights', [[0, 1, 1]]),
        text('note', `${name} ${step}`),
      ),
    );
  const dir = log(scratch(t), 'run', fit('first', 4, 100));
  log(dir, 'run', fit('second', 2, 200), 'events.out.tfevents.2');
  const page = await openViewer(t, { dir, viewport: { width: 1400, height: 1400 } });
  const picture = card(page, 'picture');
  const notes = (run) => card(page, `note, ${run}`).locator('article p').allInnerTexts();
  await picture.getByText('Step 1', { exact: true }).waitFor();
  await card(page, 'weights, run').getByText('4 of 6 points superseded').waitFor();
  await eventually(() => notes('run'), ['second 1', 'second 0']);
  await button(picture, 'Show all').click();
  await picture.getByText('Step 3', { exact: true }).waitFor();

  await button(page, 'Join repeats').click();
  await picture.getByText('Step 5', { exact: true }).waitFor();
  await button(page, 'More').click();
  await page.getByRole('combobox', { name: 'Repeats' }).selectOption({ label: 'Split into runs' });
  await eventually(() => notes('run #1'), ['first 3', 'first 2', 'first 1', 'first 0']);
  await eventually(() => picture.locator('figure').count(), 2);
});

test('the folder that add_hparams makes is folded into its run, also in a report', async (t) => {
  const page = await openViewer(t, { dir: sample('hparams/in-timestamp-subfolder'), view: { tab: 'runs' } });
  await eventually(async () => (await tableRows(page)).map((row) => row.slice(0, 2).join()), ['exp1,0.5', 'exp2,0.25']);
  const rows = await tableRows(page);
  // A name, a rate, and three values with their steps for the run's own metric and for its final one.
  assert.deepEqual(
    rows.map(({ length }) => length),
    [8, 8],
  );
  await button(page, 'Export').click();
  const report = join(scratch(t), 'report.html');
  await button(page, /^Save report/).click();
  writeFileSync(report, await downloaded(page, () => button(page, 'Save').click()));
  const reopened = await newPage(t, `file://${report}`);
  await eventually(() => tableRows(reopened), rows);
});

test('a stored view that selects such a folder selects its run', async (t) => {
  const view = { others: false, shown: ['exp2/1700000005.25'] };
  const page = await openViewer(t, { dir: sample('hparams/in-timestamp-subfolder'), view });
  await eventually(
    () =>
      runList(page)
        .getByRole('checkbox')
        .evaluateAll((boxes) => boxes.map((box) => box.checked)),
    [false, true],
  );
});

test('each split repeat has its own hyperparameters', async (t) => {
  const page = await openViewer(t, {
    dir: sample('hparams/two-sessions'),
    view: { splitRepeats: true, groupBy: 'hparam', groupKey: 'lr' },
  });
  await hasLines(card(page, 'loss'), 2);
  await button(page, 'Show only lr = 0.001').waitFor();
});

test('groups are ranked by their runs, and drawn pale where some have ended', async (t) => {
  const dir = scratch(t);
  // In each group the run that lasts longest is unlike the others.
  const finals = { steady: [9, 9, 0], lucky: [2, 2, 8] };
  for (const [name, levels] of Object.entries(finals)) {
    levels.forEach((level, seed) =>
      log(dir, `${name}/seed${seed}`, scalars(range(100 + seed), { return: () => level })),
    );
  }
  log(dir, 'lucky/seed3', scalars(range(50), { return: () => 4 }));
  const page = await openViewer(t, { dir, view: { groupBy: 'seed' } });
  const chart = card(page, 'return');
  await chart.getByText('pale: fewer runs').waitFor();
  const atEnd = (await tooltipAt(chart, 1)).slice(1).map(([name, mean, , runs]) => [name, mean, runs]);
  assert.deepEqual(atEnd.sort(), [
    ['lucky', '4', '3 of 4'],
    ['steady', '6', '3 of 3'],
  ]);
  assert.equal(String(await exportChart(page, chart, 'SVG')).match(/fill="none"[^>]*opacity="0.42"/g).length, 1);

  await openTab(page, 'Runs table');
  await page.getByLabel('Groups only').click();
  await button(page, 'last of return').click();
  await button(page, 'last of return').click();
  await eventually(async () => (await tableRows(page)).map((row) => row.slice(0, 2).join()), ['steady,6', 'lucky,4']);
});

test('the automatic weight is shown, and the tooltip uses it', async (t) => {
  const page = await openViewer(t, { dir: sample('drawing/smoothing-by-length') });
  const chart = card(page, 'loss');
  await chart.getByText('smoothing 0.9', { exact: true }).waitFor();
  await eventually(
    async () => (await tooltipAt(chart, 0.05)).slice(1).map((row) => row.slice(1).join()),
    ([a, b]) => a !== undefined && a === b,
  );
});

test('identical points draw a dot', async (t) => {
  const page = await openViewer(t, { dir: sample('drawing/identical-points') });
  await hasLines(card(page, 'top5'), 1);
  assert.match(String(await exportChart(page, card(page, 'top5'), 'SVG')), /m-3 0a3 3/);
});

test('an empty run says so, alone and among others', async (t) => {
  const page = await openViewer(t, { dir: sample('drawing/empty-run') });
  await page.getByText('This run has no data yet.').waitFor();
  const dir = log(log(scratch(t), 'started', []), 'trained', scalars(range(3), { loss: () => 1 }));
  const mixed = await openViewer(t, { dir });
  await runList(mixed).filter({ hasText: 'started' }).getByText('no data yet').waitFor();
  await button(mixed, 'Show only started').click();
  await mixed.getByText('This run has no data yet.').waitFor();
});

test('the page says which column x is, and when no table has the one that was asked for', async (t) => {
  const dir = scratch(t);
  writeFileSync(join(dir, 'a.csv'), 'epoch,loss\n1,4\n2,3\n');
  writeFileSync(join(dir, 'b.csv'), 'current_steps,loss\n10,4\n20,3\n');
  const page = await openViewer(t, { dir });
  const chart = card(page, 'loss');
  await chart.getByText('x differs between runs: epoch; current_steps').waitFor();
  await button(page, 'Show only a.csv').click();
  await chart.getByText('x: epoch').waitFor();
  await button(page, 'X: epoch').waitFor();
  await button(page, 'More').click();
  await page.getByLabel('Step column of tables').fill('epochs');
  await page.keyboard.press('Enter');
  await page
    .getByText(/no table has a column "epochs"/)
    .first()
    .waitFor();
});

test('a damaged run is marked in the list', async (t) => {
  const page = await openViewer(t, { dir: corpus('damage-payload') });
  await runList(page)
    .getByRole('img', { name: /^Damage in value-byte: .*checksum/ })
    .waitFor();
});
