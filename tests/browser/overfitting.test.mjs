// Is it overfitting?
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { log, range, scalars, sweep } from './made-logs.mjs';
import {
  button,
  card,
  eventually,
  exportChart,
  hasLines,
  openTab,
  openViewer,
  scratch,
  svgTexts,
  tooltipAt,
} from './support.mjs';

const openSweep = (t, view) => openViewer(t, { dir: sweep(scratch(t)), view });

test('one click overlays train and val, and any other metric can be added', async (t) => {
  const page = await openSweep(t, { solo: ['lr0.01/seed0'] });
  const chart = card(page, 'val/loss');
  await button(chart, 'Overlay train/loss').click();
  await hasLines(chart, 2);
  assert.deepEqual((await tooltipAt(chart, 1, 0)).slice(1), [
    ['lr0.01/seed0 · val/loss', '0.90625'],
    ['lr0.01/seed0 · train/loss', (1 / 16 + 8 / 104).toPrecision(5)],
  ]);
  await button(chart, /^Options/).click();
  await button(chart, 'train/lr').click();
  await hasLines(chart, 3);
});

test('search and pins span the tabs', async (t) => {
  const page = await openSweep(t);
  const charts = () => page.locator('tensorpane-chart').evaluateAll((all) => all.map((chart) => chart.ariaLabel));
  await page.getByRole('searchbox', { name: 'Search tags' }).fill('loss$|^tok');
  await eventually(charts, ['tokens', 'train/loss', 'val/loss']);
  await button(page, 'Pin val/loss').click();
  await button(page, 'Pin tokens').click();
  await openTab(page, 'Pinned');
  await eventually(charts, ['val/loss', 'tokens']);
});

test('x can be step, relative time, wall time, index or another metric', async (t) => {
  const dir = log(scratch(t), 'run', scalars([10, 20, 40], { loss: (step) => 1 / step, seen: (step) => step * 1000 }));
  const page = await openViewer(t, { dir, timezoneId: 'UTC' });
  await hasLines(card(page, 'loss'), 1);
  const headings = {
    'Relative time': 'Relative time 1 min',
    'Wall time': '2023-11-14 22:14:40',
    Index: 'Index 2',
    seen: 'seen 40000',
    Step: 'Step 40',
  };
  for (const [choice, heading] of Object.entries(headings)) {
    await button(page, /^X: /).click();
    await button(page, choice).click();
    const [, row] = await eventually(
      () => tooltipAt(card(page, 'loss'), 1),
      (rows) => rows[0]?.[0] === heading,
    );
    assert.equal(row[1], '0.025');
  }
});

test('a log scale says how many points it leaves out', async (t) => {
  const page = await openViewer(t, {
    dir: log(scratch(t), 'run', scalars(range(1001), { signed: (step) => step - 2 })),
    view: { smoothing: 0 },
  });
  await button(page, 'Log x').click();
  await page.getByText('1 non-positive point left out').waitFor();
  await button(page, 'Log y').click();
  await page.getByText('3 non-positive points left out').waitFor();
  const texts = svgTexts(await exportChart(page, card(page, 'signed'), 'SVG'));
  assert.ok(
    ['1', '10', '100', 'Step (log scale)'].every((text) => texts.includes(text)),
    texts.join(),
  );
});

test("smoothing is TensorBoard's, leaves short series alone by default, and can be set for one chart", async (t) => {
  const values = (step) => [1, 2, NaN, 4][step];
  const page = await openViewer(t, {
    dir: log(scratch(t), 'run', scalars(range(4), { a: values, b: values, rate: () => 1e-4 })),
  });
  const last = async (tag) => (await tooltipAt(card(page, tag), 1))[1];
  await hasLines(card(page, 'a'), 1);
  assert.deepEqual(await last('a'), ['run', '4']);
  await page.getByLabel('Smoothing weight').fill('0.6');
  await page.keyboard.press('Enter');
  await eventually(() => last('a'), ['run', '2.8367', '4']);
  await button(card(page, 'a'), /^Options/).click();
  await page.getByLabel('Smoothing of this chart weight').fill('0');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await eventually(() => last('a'), ['run', '4']);
  assert.deepEqual(await last('b'), ['run', '2.8367', '4']);
  assert.deepEqual(await last('rate'), ['run', '1e-4']);
  const texts = svgTexts(await exportChart(page, card(page, 'rate'), 'SVG'));
  assert.ok(
    ['6e-5', '1e-4', '1.4e-4'].every((text) => texts.includes(text)),
    texts.join(),
  );
});

test('the tooltip compares long runs at one step', async (t) => {
  const dir = scratch(t);
  for (const run of [1, 2, 3])
    log(dir, `r${run}`, scalars(range(20_000), { noise: (step) => (step * run * 7919) % 1009 }));
  const page = await openViewer(t, { dir, view: { smoothing: 0 } });
  await hasLines(card(page, 'noise'), 3);
  const [[heading], ...rows] = await eventually(
    () => tooltipAt(card(page, 'noise'), 0.4),
    (rows) => rows[0]?.length === 2,
  );
  const step = Number(heading.replace(/\D/g, ''));
  assert.deepEqual(
    rows.sort(),
    [1, 2, 3].map((run) => [`r${run}`, String((step * run * 7919) % 1009)]),
  );
});
