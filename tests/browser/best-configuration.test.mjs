// Which configuration is best?
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sweep } from './made-logs.mjs';
import { button, card, eventually, hasLines, openTab, openViewer, scratch, tooltipAt } from './support.mjs';

const rowOf = async (chart, across, label) => (await tooltipAt(chart, across)).find(([name]) => name === label);
const choose = (page, name, label) => page.getByRole('combobox', { name, exact: true }).selectOption({ label });
const tableRows = (page) =>
  page
    .getByRole('table', { name: 'Runs' })
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim().replace(/\s+/g, ' '))),
    );
const column = async (page, index) => (await tableRows(page)).map((cells) => cells[index]);

test('seeds are averaged in one click, with each band, and the tooltip counts the runs', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)) });
  const chart = card(page, 'val/loss');
  await button(page, 'Average seeds into 3 groups').click();
  await button(page, 'Apply').click();
  await hasLines(chart, 3);
  // At step 60 the seeds are 2/16, 3/16, 4/16 and 5/16: the sample deviation is sqrt(5/3) / 16.
  const [mean, deviation] = [3.5 / 16, Math.sqrt(5 / 3) / 16];
  const bands = {
    '± std. deviation': [mean - deviation, mean + deviation],
    '± std. error': [mean - deviation / 2, mean + deviation / 2],
    'min–max': [2 / 16, 5 / 16],
    quartiles: [2.75 / 16, 4.25 / 16],
  };
  await button(chart, 'Expand val/loss').click();
  for (const [band, edges] of Object.entries(bands)) {
    await choose(page, 'Band', band);
    const text = edges.map((edge) => Number(edge.toPrecision(4))).join(' – ');
    await eventually(() => rowOf(chart, 0.6, 'lr0.01'), ['lr0.01', String(mean), text, '4 of 4']);
  }
  await choose(page, 'Line of each group', 'Median');
  await eventually(async () => (await tooltipAt(chart, 1))[0], ['Step 100', 'Median', 'Band', 'Runs']);
  assert.deepEqual((await rowOf(chart, 1, 'lr0.01')).toSpliced(2, 1), [
    'lr0.01',
    String(3 / 16 + 1600 / 2048),
    '3 of 4',
  ]);
  await choose(page, 'Line of each group', 'Each run');
  await hasLines(chart, 12);
});

test('runs group by folder, regular expression and hyperparameter', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)) });
  const labels = async () =>
    (await tooltipAt(card(page, 'val/loss'), 0.5))
      .slice(1)
      .map(([label]) => label)
      .sort();
  await hasLines(card(page, 'val/loss'), 12);
  await choose(page, 'Grouping', 'Group by parent folder');
  await eventually(labels, ['lr0.001', 'lr0.01', 'lr0.1']);
  await choose(page, 'Grouping', 'Group by regular expression');
  await page.getByLabel('Grouping expression').fill('(seed\\d)');
  await eventually(labels, ['seed0', 'seed1', 'seed2', 'seed3']);
  await choose(page, 'Grouping', 'Group by optimizer');
  await eventually(labels, ['optimizer = adam', 'optimizer = sgd']);
});

test('the runs table ranks groups and runs, and selects them in the charts', async (t) => {
  const page = await openViewer(t, {
    dir: sweep(scratch(t)),
    view: { groupBy: 'seed', tab: 'runs' },
    viewport: { width: 1400, height: 1100 },
  });
  await button(page, 'min of val/loss').click();
  await eventually(
    async () => (await column(page, 0)).filter((name) => !name.includes('/')),
    ['lr0.01', 'lr0.1', 'lr0.001'],
  );
  const [group, run] = await tableRows(page);
  assert.deepEqual(group.slice(0, 6), ['lr0.01', '0.01', '', 'adam', '', '1000']);
  // The seeds end at 29, 31 and 33 thirty-seconds, and at 65/128 for the one that stops at step 80.
  assert.match(group[6], /^0\.85352 \S+ – \S+ · 4 runs$/);
  // Of samples of four, 1.95% have a sum within 1/16 of the least, and 5.86% within 2/16. The same holds at the top.
  assert.equal(group[7], '0.21875 0.1563 – 0.2813 · 4 runs');
  assert.deepEqual([run[0], ...run.slice(6, 9)], ['lr0.01/seed0', '0.90625@100', '0.125@60', '1.8828@0']);
  await button(page, 'Metrics').click();
  await button(page, 'tokens').click();
  const scores = async () => (await tableRows(page))[0].map((cell) => cell.split(' ')[0]);
  await eventually(async () => (await scores()).slice(-3), ['95000', '0', '95000']);
  await page.keyboard.press('Escape');
  await page.getByRole('table').getByRole('checkbox', { name: 'lr0.01/seed0' }).click();
  await eventually(async () => (await tableRows(page))[0][7], '0.25 0.1875 – 0.3125 · 3 runs');
  await page.getByLabel('Groups only').click();
  await eventually(() => column(page, 0), ['lr0.01', 'lr0.1', 'lr0.001']);
  await page.getByRole('table').getByRole('checkbox', { name: 'lr0.001', exact: true }).click();
  await openTab(page, 'val');
  await hasLines(card(page, 'val/loss'), 2);
});

test('hyperparameters are columns, sort across types, and filter runs', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)), view: { tab: 'runs', runFilter: 'seed1' } });
  const headings = () => page.getByRole('table').locator('thead tr').last().locator('th').allInnerTexts();
  await eventually(
    async () => (await headings()).slice(0, 7),
    ['Run', 'lr', 'momentum', 'optimizer', 'seed', 'warmup', 'last'],
  );
  await eventually(() => column(page, 4), ['1', '1', '1']);
  await button(page, 'warmup').click();
  await eventually(() => column(page, 5), ['200', '1000', 'auto']);
  await button(page, 'warmup').click();
  await eventually(() => column(page, 5), ['auto', '1000', '200']);
  await page.getByLabel('Differences only').click();
  await eventually(async () => (await headings())[1], 'batch');
  await button(page, 'Filter by hyperparameter').click();
  await page.getByRole('group', { name: 'Find a hyperparameter' }).getByRole('button', { name: 'lr' }).click();
  await page.getByLabel('Value of lr').waitFor();
  await page.keyboard.type('1e-2');
  await choose(page, 'Comparison for lr', '≤');
  await eventually(() => column(page, 0), ['lr0.01/seed1', 'lr0.001/seed1']);
});
