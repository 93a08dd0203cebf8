// What tooltips, marks, captions and typed settings say is what is drawn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fingersOn, placesOn, zoomOf } from './gesture-support.mjs';
import { log, mishaps, range, scalars, SPIKE_STEP } from './made-logs.mjs';
import {
  button,
  card,
  eventually,
  exportChart,
  hasLines,
  openViewer,
  scratch,
  svgTexts,
  tooltipAt,
} from './support.mjs';

async function open(t, dir, tag, lines, options) {
  const page = await openViewer(t, { dir, ...options });
  const chart = card(page, tag);
  await hasLines(chart, lines);
  await chart.locator('.u-over').waitFor();
  return { page, chart };
}

const caption = async (page, chart) => svgTexts(await exportChart(page, chart, 'SVG')).join('\n');

test("a smoothed group's tooltip has the drawn mean beside its band, and the raw mean by that name", async (t) => {
  const dir = scratch(t);
  for (const seed of [1, 2]) log(dir, `a/seed${seed}`, scalars([0, 1], { loss: (step) => 3 * seed * step }));
  const view = { groupBy: 'folder', smoothing: 0.5, band: 'minmax' };
  const { page, chart } = await open(t, dir, 'loss', 1, { view });
  // With weight 1/2, the second point is two thirds of its own value and a third of the first.
  assert.deepEqual(await tooltipAt(chart, 1), [
    ['Step 1', 'Smoothed mean', 'Band', 'Raw mean', 'Runs'],
    ['a', '3', '2 – 4', '4.5', '2 of 2'],
  ]);
  await chart.getByText('Band: min–max of the smoothed runs').waitFor();
  assert.match(await caption(page, chart), /weight 0\.5;.*\nEach run is smoothed before/);
});

test('a tooltip lists the runs that have data at the cursor, however sparse', async (t) => {
  const dir = scratch(t);
  const runs = {
    whole: range(1001),
    ended: range(301),
    late: range(301, (i) => 700 + i),
    paused: range(1001).filter((step) => step <= 200 || step >= 800),
    sparse: range(5, (i) => 250 * i),
  };
  Object.entries(runs).forEach(([run, steps], level) => log(dir, run, scalars(steps, { loss: () => level })));
  const { page, chart } = await open(t, dir, 'loss', 5);
  const rowsAt = async (across) => (await tooltipAt(chart, across, 0.95)).slice(1).sort();
  const lists = (across, wanted) => eventually(async () => (await rowsAt(across)).map(([run]) => run), wanted);
  await lists(0.1, ['ended', 'paused', 'sparse', 'whole']);
  await lists(0.9, ['late', 'paused', 'sparse', 'whole']);
  await lists(0.55, ['sparse', 'whole']);
  assert.deepEqual((await rowsAt(0.55))[0], ['sparse', '4', '500']);
  await page.locator('tensor-pane').evaluate((pane) => (pane.view = { zoom: [540, 560] }));
  await lists(0.1, ['sparse', 'whole']);
});

test('on a phone, a tooltip of many wide rows stays on the screen and off the finger', async (t) => {
  const dir = scratch(t);
  for (const group of range(12)) {
    const loss = (step) => 1000 * group + Math.sin(step);
    for (const seed of range(2)) log(dir, `${group}_a_long_name_${group}/${seed}`, scalars(range(50), { loss }));
  }
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const { page, chart } = await open(t, dir, 'loss', 12, { view: { groupBy: 'folder', smoothing: 0.9 }, ...phone });
  await (await fingersOn(page, chart)).tap([0.5, 0.5]);
  const tooltip = chart.getByRole('tooltip');
  const { y, height } = await tooltip.boundingBox();
  const finger = (await placesOn(chart))([0.5, 0.5]);
  assert.ok(y >= 0 && y + height <= 640 && (y + height < finger.y - 20 || y > finger.y + 20));
  const lastCell = await tooltip.locator('td').last().boundingBox();
  assert.ok(lastCell.x + lastCell.width <= 360);
});

test('shortened names are whole in the tooltip and in a figure', async (t) => {
  const dir = scratch(t);
  const names = range(3, (i) => `train_fn_8f3a2_0000${i}_${i}_batch=64,lr=0.00${i + 1}_2026-01-05_10-11-12`);
  names.forEach((name, level) => log(dir, name, scalars(range(9), { loss: () => level })));
  const { page, chart } = await open(t, dir, 'loss', 3);
  assert.ok((await tooltipAt(chart, 0.5, 0.95))[1][0].length < names[0].length);
  await chart.getByRole('tooltip').getByText(names[0]).waitFor();
  const texts = (await caption(page, chart)).split('\n');
  assert.deepEqual(
    texts.filter((text) => text.includes('lr=')),
    names,
  );
});

test('a value that a log axis leaves out is not called NaN', async (t) => {
  const dir = log(scratch(t), 'run', scalars([0, 1], { loss: (step) => 3 - 3 * step }));
  const { chart } = await open(t, dir, 'loss', 1, { view: { logY: true, smoothing: 0.5 } });
  assert.deepEqual((await tooltipAt(chart, 1))[1], ['run', '1', '≤ 0']);
});

test('a caption states the weight that is drawn', async (t) => {
  const dir = log(scratch(t), 'run', scalars(range(300), { loss: Math.sin }));
  log(dir, 'lone', scalars([5], { loss: Math.sin }));
  const { page, chart } = await open(t, dir, 'loss', 2, { view: { zoom: [0, 100] } });
  // The automatic weight is 1 - 200 / 300.
  await chart.getByText('smoothing 0.3333', { exact: true }).waitFor();
  const automatic = await exportChart(page, chart, 'SVG');
  assert.match(String(automatic), /weight 0\.3333;[^]*first point[^]*single point: 1 line/);
  const typeWeight = async (text) => {
    await button(chart, /^Options/).click();
    await page.getByLabel('Smoothing of this chart weight').fill(text);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');
  };
  await typeWeight('0,3333');
  assert.equal(String(await exportChart(page, chart, 'SVG')), String(automatic));
  for (const weight of ['0.99999', '0.005']) {
    await typeWeight(weight);
    await chart.getByText(`smoothing ${weight}`, { exact: true }).waitFor();
    assert.ok((await caption(page, chart)).includes(`weight ${weight};`));
  }
  await typeWeight('0');
  assert.match(await caption(page, chart), /No smoothing/);
});

test('typed limits and weights are read whole, or marked as invalid', async (t) => {
  const { page, chart } = await open(t, log(scratch(t), 'run', scalars(range(9), { loss: Number })), 'loss', 1);
  const type = async (label, text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  };
  const invalid = () => page.locator('[aria-invalid=true]').evaluateAll((all) => all.map((one) => one.ariaLabel));
  const holds = async (y, wrong = []) => {
    await eventually(invalid, wrong);
    assert.deepEqual((await zoomOf(page)).y, y);
  };
  await button(chart, /^Options/).click();
  await type('Least y', '0,5');
  await holds([0.5, null]);
  await type('Greatest y', '4x');
  await holds([0.5, null], ['Greatest y']);
  await type('Greatest y', '1e-3');
  await holds([0.5, null], ['Least y', 'Greatest y']);
  await type('Least y', ' −2 ');
  await holds([-2, 0.001]);
  await page.getByLabel('Log y on this chart').click();
  await holds([-2, 0.001], ['Least y']);
  await type('Least y', '');
  await holds([null, 0.001]);
  await page.keyboard.press('Escape');

  const weight = () => page.locator('tensor-pane').evaluate(({ view }) => view.smoothing);
  await type('Smoothing weight', '0,5');
  for (const text of ['much', '1', '-0.1']) {
    await type('Smoothing weight', text);
    assert.deepEqual([await invalid(), await weight()], [['Smoothing weight'], 0.5]);
  }
  await page.getByRole('slider', { name: 'Smoothing' }).press('ArrowRight');
  await eventually(invalid, []);
  assert.equal(await page.getByLabel('Smoothing weight').inputValue(), '0.6');
});

test('a click on a clipped spike leads to its step, with the point in view', async (t) => {
  const { page, chart } = await open(t, mishaps(scratch(t)), 'long', 2, { view: { clipOutliers: true } });
  await chart.getByText('∧ clipped above').waitFor();
  const { x, y } = (await placesOn(chart))([SPIKE_STEP / 49_999, 0.02]);
  await page.mouse.move(x + 3, y, { steps: 3 });
  assert.equal(await chart.locator('.u-over').evaluate((area) => getComputedStyle(area).cursor), 'pointer');
  await page.mouse.click(x + 3, y);
  await chart.locator('footer').getByText('Step 31,337: 1000 in spike').waitFor();
  const zoom = await zoomOf(page);
  assert.ok(zoom.x[0] < SPIKE_STEP && zoom.x[1] > SPIKE_STEP && zoom.x[1] - zoom.x[0] < 100, zoom.x.join());
  assert.ok(zoom.y[1] > 1000);
  await chart.locator('.spot').waitFor();
  assert.equal(await chart.getByRole('tooltip').locator('th').first().textContent(), 'Step 31,337');
});

test('a tap or the keys lead to a NaN or an infinity', async (t) => {
  const { page, chart } = await open(t, mishaps(scratch(t)), 'broken', 1, { hasTouch: true });
  await chart.getByText('× NaN').waitFor();
  const arrivesAt = async (step, value) => {
    await chart.locator('footer').getByText(`Step ${step}: ${value} in diverged`).waitFor();
    const [from, to] = (await zoomOf(page)).x;
    assert.ok(from < step && step < to && to - from < 15);
  };
  const plot = chart.getByRole('group', { name: /^Chart of/ });
  await plot.press('Shift+M');
  await plot.press('Enter');
  await arrivesAt(30, '-∞');
  await plot.press('0');
  await chart.getByText('× NaN').waitFor();
  await (await fingersOn(page, chart)).tap([10 / 39 - 0.02, 0.06]);
  await arrivesAt(10, 'NaN');
});

test("a group's NaN names the runs that logged it", async (t) => {
  const dir = scratch(t);
  const faults = { one: {}, two: { 10: NaN }, three: { 10: Infinity, 30: NaN }, four: { 10: NaN } };
  for (const [run, at] of Object.entries(faults))
    log(dir, `a/${run}`, scalars(range(41), { loss: (step) => at[step] ?? step }));
  const { page, chart } = await open(t, dir, 'loss', 1, { view: { groupBy: 'folder', smoothing: 0.5 } });
  const { x, y } = (await placesOn(chart))([0.75, 0.02]);
  await page.mouse.move(x, y, { steps: 3 });
  await chart
    .getByRole('tooltip')
    .getByText(/^Step 30: NaN in \S*three$/)
    .waitFor();
  await page.mouse.click(x, y);
  await chart
    .locator('footer')
    .getByText(/^Step 30: NaN in \S*three$/)
    .waitFor();
});

test('rows go by the values that they state, though the lines are decimated', async (t) => {
  const dir = scratch(t);
  // Every pixel column has the same extremes, which say nothing of the value at one step.
  for (const [i, period] of [7, 11, 13, 17].entries()) {
    log(dir, `g${i}/run`, scalars(range(8000), { loss: (step) => (step % period) / (period - 1) }));
  }
  log(dir, 'top/run', scalars(range(8000), { loss: (step) => 3 + Math.sin(step) / 100 }));
  const { chart } = await open(t, dir, 'loss', 5, { view: { groupBy: 'folder', smoothing: 0, band: 'none' } });
  for (const across of [0.2, 0.45, 0.7]) {
    const isAtOneStep = ([heading]) => heading && !heading.includes('At');
    const [, ...rows] = await eventually(() => tooltipAt(chart, across, 0.03), isAtOneStep);
    const values = rows.map(([, value]) => Number(value));
    assert.deepEqual([values.length, values], [5, values.toSorted((a, b) => b - a)]);
  }
});

test('no label of the x axis is cut off', async (t) => {
  const dir = scratch(t);
  const ends = { millions: [0, 1e6], long: [1_000_000, 1_000_010] };
  for (const [tag, steps] of Object.entries(ends)) log(dir, tag, scalars(steps, { [tag]: Number }));
  const charts = Object.keys(ends).map((tag) => ({ id: `scalar:${tag}`, expanded: true }));
  const page = await openViewer(t, { dir, view: { charts }, viewport: { width: 1500, height: 500 } });
  /** Whether there is ink among the labels: anywhere, and in the last column of pixels. */
  const inkOf = (canvas) =>
    [0, canvas.width - 1].map((left) =>
      canvas
        .getContext('2d')
        .getImageData(left, canvas.height - 18, canvas.width - left, 18)
        .data.some(Boolean),
    );
  for (const tag of Object.keys(ends)) {
    await page.getByRole('searchbox', { name: 'Search tags' }).fill(tag);
    await eventually(() => card(page, tag).locator('canvas').evaluate(inkOf), [true, false]);
  }
});
