// The questions that follow a first look at the charts, on logs whose every number is known.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { placesOn } from './gesture-support.mjs';
import { log, range, scalars } from './made-logs.mjs';
import {
  button,
  card,
  downloaded,
  eventually,
  exportChart,
  fixture,
  hasLines,
  IN_PAGE,
  newPage,
  openTab,
  openViewer,
  scratch,
  seriousFindings,
  svgTexts,
  tooltipAt,
} from './support.mjs';

const wobble = (step, seed) => (((step * 7919 + seed * 104729) % 101) - 50) / 1024;

/** `job1` spikes at step 40, just after one of its layers does, and `job2` resumes it from step 60. */
function training(t) {
  const dir = scratch(t);
  const tagsOf = (level, spikes) => ({
    'train/loss': (step) => level + (spikes && step === 40 ? 4 : 0),
    'train/lr': (step) => step / 1e5,
    ...Object.fromEntries(
      range(4, (i) => [`grad/layer_${i}`, (step) => 1 + wobble(step, i) + (spikes && i === 2 && step === 39 ? 9 : 0)]),
    ),
  });
  log(dir, 'baseline', scalars(range(101), tagsOf(1)));
  log(dir, 'job1', scalars(range(65), tagsOf(2, true)));
  return log(
    dir,
    'job2',
    scalars(
      range(41, (i) => 60 + i),
      tagsOf(3),
      1.8e9,
    ),
  );
}

function withSettings(dir, run, settings, records) {
  log(dir, run, records);
  writeFileSync(join(dir, run, 'config.json'), JSON.stringify(settings));
}

const openMenu = (chart) => button(chart, /^Options for/).click();
const cellsOf = (table) =>
  table
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim().replace(/\s+/g, ' '))),
    );
const valuesIn = async (page) =>
  (await cellsOf(page.getByRole('table', { name: 'Values at the pinned step' }))).map((cells) => cells.slice(0, 2));
const TRAIN = { tab: 'tag:train', smoothing: 0 };

async function lossChart(page, lines) {
  const chart = card(page, 'train/loss');
  await hasLines(chart, lines);
  return chart;
}

test('an expression is completed, its mistake is pointed at, and its chart is exported and used as x', async (t) => {
  const page = await openViewer(t, { dir: training(t), view: TRAIN });
  await openMenu(await lossChart(page, 3));
  await button(page, /^Derive a chart/).click();
  const field = page.getByRole('combobox', { name: 'Expression' });
  await field.fill('"train/loss" ? 2');
  assert.equal(await page.getByRole('alert').locator('mark').innerText(), '?');
  await field.fill('10 * "lo');
  await page.getByRole('option', { name: '"train/loss"' }).click();
  await page.getByLabel('Name', { exact: true }).fill('tenfold');
  await page.getByText('3 of 3 runs, from 10 to 60').waitFor();
  assert.deepEqual(await seriousFindings(page), []);
  await button(page, 'Add the chart').click();

  const chart = card(page, 'derived/tenfold');
  await hasLines(chart, 3);
  assert.match(String(await exportChart(page, chart, 'CSV')), /^job1,derived\/tenfold,40,1700000080,60,false$/m);
  await openTab(page, 'train');
  await button(page, /^X:/).click();
  await button(page, 'derived/tenfold').click();
  await eventually(async () => (await tooltipAt(card(page, 'train/lr'), 1))[0][0], 'derived/tenfold 60');
});

for (const [way, query] of Object.entries({ 'the command': '', 'the page': IN_PAGE })) {
  test(`a click on a spike gives the values there, the cause and a difference, from ${way}`, async (t) => {
    const page = await openViewer(t, { dir: training(t), query, view: TRAIN });
    const chart = await lossChart(page, 3);
    const { x, y } = (await placesOn(chart))([0.4, 0.06]);
    await page.mouse.click(x, y);
    await eventually(
      () => valuesIn(page),
      [
        ['baseline', '1'],
        ['job1', '6'],
        ['job2', 'no data here'],
      ],
    );
    await eventually(
      () => page.getByRole('list', { name: 'Unusual tags' }).locator('strong').allInnerTexts(),
      ['grad/layer_2', 'train/loss'],
    );
    assert.deepEqual(await seriousFindings(page), []);
    await page.getByLabel('Note on this step').fill('<b>bad</b> batch');
    await page.keyboard.press('Enter');
    assert.ok(svgTexts(await exportChart(page, chart, 'SVG')).includes('step 40: &#60;b&#62;bad&#60;/b&#62; batch'));

    await button(page, 'Difference from baseline').click();
    const difference = card(page, 'derived/train∕loss − baseline');
    await hasLines(difference, 3);
    assert.deepEqual(
      (await tooltipAt(difference, 0.9, 0.6)).slice(1).map((cells) => cells.slice(0, 2)),
      [
        ['job2', '2'],
        ['baseline', '0'],
      ],
    );
  });
}

test('a double click pins nothing', async (t) => {
  const page = await openViewer(t, { dir: training(t), view: { ...TRAIN, zoom: [10, 50] } });
  await (await lossChart(page, 3)).locator('.u-over').dblclick();
  await page.waitForTimeout(600);
  assert.deepEqual(await page.locator('tensor-pane').evaluate(({ view }) => [view.zoom, view.moment]), [null, null]);
});

test("a search's matches go on one chart, or in a heat map that names what is pointed at", async (t) => {
  const page = await openViewer(t, { dir: training(t), view: { search: 'grad' } });
  await button(page, 'One chart').click();
  await hasLines(card(page, 'grad'), 12);
  await button(page, 'Heat map').click();
  const map = card(page, 'Heat map of job1');
  const { width, height } = await eventually(() => map.locator('canvas').boundingBox(), Boolean);
  await map.locator('canvas').hover({ position: { x: 0.39 * width, y: 0.6 * height } });
  await eventually(() => map.getByRole('status').innerText(), /^grad\/layer_2, step 39: (9\.9|10)/);
});

test('a job that continues another is offered for joining, and can be parted again', async (t) => {
  const page = await openViewer(t, { dir: training(t), view: TRAIN });
  const chart = await lossChart(page, 3);
  await chart.getByText('job2 continues job1').waitFor();
  await button(chart, 'Join them').click();
  await hasLines(chart, 2);
  assert.deepEqual((await tooltipAt(chart, 0.62, 0.6))[1].slice(0, 2), ['job1 + job2', '3']);
  await button(page, 'Show only job1 + job2').hover();
  await button(page, 'Edit job1 + job2').click();
  await button(page, 'Separate the 2 jobs').click();
  await hasLines(chart, 3);
});

test('algorithms are compared in each environment, as one figure and one table', async (t) => {
  const dir = scratch(t);
  const levels = { easy: { ppo: 20, 'sac_2%': 10 }, hard: { ppo: 5, 'sac_2%': 6 } };
  for (const [env, algos] of Object.entries(levels)) {
    for (const [algo, level] of Object.entries(algos)) {
      for (const seed of range(4))
        withSettings(
          dir,
          `${env}-${algo}-${seed}`,
          { env, algo, seed },
          scalars(range(21), { return: (step) => (step < 18 ? 0 : level + seed + step - 19) }),
        );
    }
  }
  const page = await openViewer(t, { dir });
  await hasLines(card(page, 'return'), 16);
  await openMenu(card(page, 'return'));
  await card(page, 'return').getByLabel('A chart for each').selectOption('env');
  const easy = card(page, 'return, easy');
  await hasLines(easy, 2);
  await hasLines(card(page, 'return, hard'), 2);
  await page.getByLabel('Line of each group').selectOption('iqm');
  await page.getByLabel('Band', { exact: true }).selectOption('bootstrap');
  const texts = svgTexts(await exportChart(page, easy, 'the grid as SVG'));
  for (const once of [
    'easy',
    'hard',
    'algo = ppo',
    'Lines: interquartile mean of 4 runs. Bands: 95% bootstrap interval.',
  ]) {
    assert.equal(texts.filter((text) => text === once).length, 1, once);
  }

  await openTab(page, 'Runs table');
  const row = page.getByRole('row', { name: /hard · algo = ppo/ });
  await eventually(() => row.innerText(), /7\.5[^]*4 runs/);
  await button(page, /^Table of scores/).click();
  await page.getByText('algo = ppo leads, and no interval overlaps its own').waitFor();
  await page.getByText('Could be noise').waitFor();
  const saved = async (format) =>
    String(await downloaded(page, () => button(page.getByRole('dialog'), format).click()));
  assert.match(await saved('CSV'), /^algo = ppo,easy,21\.5,20,23,4$/m);
  assert.match(await saved('Markdown'), /^\| algo = sac\\_2% \| 11\.5 \[10, 13\] \| \*\*7\.5\*\* \[6, 9\] \|$/m);
  assert.ok((await saved('LaTeX')).includes('algo = sac\\_2\\% & 11.5 {[}10, 13] & \\textbf{7.5} {[}6, 9] \\\\'));
});

test('the learning rate matters most, then the optimiser, and few runs say so', async (t) => {
  const dir = scratch(t);
  const { trials } = JSON.parse(readFileSync(fixture('questions/expected.json'))).sweep;
  trials.forEach(({ hparams, result }, i) => withSettings(dir, `t${i}`, hparams, scalars([0], { loss: () => result })));
  const page = await openViewer(t, { dir, view: { tab: 'runs' } });
  await button(page, 'Which matters most?').click();
  const ranking = page.getByRole('list', { name: 'Importance' });
  await eventually(() => ranking.locator('.clip').allInnerTexts(), ['lr', 'opt', 'wd']);
  const scatter = page.getByRole('img', { name: 'last of loss against lr' });
  await scatter.getByText('lr (log scale)').waitFor();
  assert.equal(await scatter.locator('circle').count(), 30);
  await page.getByLabel('Filter runs').fill('t[1-5]$');
  await page.getByText('Too few runs to tell: 5').waitFor();
});

test('a renamed run and a named view come back by themselves, and the view is saved to a file', async (t) => {
  const page = await openViewer(t, { dir: training(t) });
  await button(page, 'Show only baseline').press('F2');
  await page.getByLabel('Name', { exact: true }).fill('AdamW');
  await button(page, 'Colour 9').click();
  await button(page, 'Done').click();
  const openViews = async () => {
    await button(page, 'Export').click();
    await button(page, /^Saved views/).click();
  };
  await openViews();
  await page.getByLabel('Name of the view').fill('mine');
  await page.keyboard.press('Enter');
  const file = JSON.parse(await downloaded(page, () => button(page, 'Save to a file').click()));
  assert.deepEqual(file.runSettings, [{ id: 'baseline', name: 'AdamW', color: 8 }]);

  const name = () => button(page, 'Show only baseline').locator('.clip').innerText();
  await page.goto(page.url().split('#')[0]);
  await eventually(name, 'AdamW');
  await openViews();
  await button(page, 'Reset the view').click();
  await eventually(name, 'baseline');
  await openViews();
  await button(page, 'mine').click();
  await eventually(name, 'AdamW');
});

async function showsSavedView(page) {
  await hasLines(card(page, 'derived/perplexity'), 2);
  const rounded = async () => (await valuesIn(page)).map(([name, value]) => `${name} ${Number(value).toFixed(9)}`);
  await eventually(rounded, [`AdamW ${Math.E.toFixed(9)}`, `job1 + job2 ${Math.exp(3).toFixed(9)}`]);
  await openTab(page, 'train');
  const chart = await lossChart(page, 4);
  await chart.getByText('step 40: bad batch').waitFor();
  const rows = new Map((await tooltipAt(chart, 0.8)).map((cells) => [cells[0], Number(cells.at(-1))]));
  assert.deepEqual([rows.get('AdamW · loss'), rows.get('AdamW · lr')], [1, 0.0008]);
  const texts = svgTexts(await exportChart(page, chart, 'SVG'));
  assert.ok(
    ['train/lr', '0.0010', '6', 'AdamW · loss'].every((text) => texts.includes(text)),
    texts.join(),
  );
  await openTab(page, 'Runs table');
  await eventually(
    async () => (await cellsOf(page.getByRole('table', { name: 'Runs' })))[0]?.slice(2, 4),
    ['3.33 min', '100'],
  );
}

test('a view from a file opens whole, and so does a report that is saved from it', async (t) => {
  const page = await openViewer(t, { dir: training(t), flags: ['--view', fixture('views/questions.view.json')] });
  await showsSavedView(page);
  await openTab(page, 'derived');
  await button(page, 'Export').click();
  await button(page, /^Save report/).click();
  const report = join(scratch(t), 'report.html');
  writeFileSync(report, await downloaded(page, () => button(page, 'Save').click()));
  await showsSavedView(await newPage(t, pathToFileURL(report).href));
});
