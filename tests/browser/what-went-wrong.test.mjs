// What went wrong, and when?
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mishaps, range, SPIKE_STEP } from './made-logs.mjs';
import {
  button,
  card,
  dragAcross,
  eventually,
  exportChart,
  hasLines,
  openViewer,
  scratch,
  svgTexts,
  tooltipAt,
} from './support.mjs';

const open = (t, view) => openViewer(t, { dir: mishaps(scratch(t)), view });

/** Where the canvas is strongly coloured, as shares of the plot's width, in a row at this share of its height. */
const inkedAt = (chart, down) =>
  chart.locator('.u-over').evaluate((area, down) => {
    const row = area.parentElement
      .querySelector('canvas')
      .getContext('2d')
      .getImageData(area.offsetLeft, area.offsetTop + down * area.offsetHeight, area.offsetWidth, 1);
    const colored = (x) => Math.abs(row.data[4 * x] - row.data[4 * x + 2]) > 60;
    return [...Array(row.width).keys()].filter(colored).map((x) => x / row.width);
  }, down);

test('a one-step spike in 50,000 is on the screen at every zoom', async (t) => {
  const page = await open(t, { solo: ['spike'] });
  const chart = card(page, 'long');
  await hasLines(chart, 1);
  let [from, to] = [0, 49_999];
  for (let zooms = 0; zooms < 4; zooms++) {
    const share = (SPIKE_STEP - from) / (to - from);
    await eventually(
      () => inkedAt(chart, 0.3),
      (shares) => shares.length > 0 && shares.every((at) => Math.abs(at - share) < 0.015),
    );
    const [heading, row] = await eventually(
      () => tooltipAt(chart, share, 0.05),
      (rows) => rows[0]?.[0] === 'Step 31,337',
    );
    assert.equal(row[heading.indexOf('Value')], '1000');
    await dragAcross(page, chart, share - 0.1, share + 0.15);
    [from, to] = await eventually(
      () => page.locator('tensor-pane').evaluate((pane) => pane.view.zoom),
      (zoom) => zoom?.[0] > from,
    );
  }
});

test('the line breaks at NaN and infinities, which are marked, and a lone point is a dot', async (t) => {
  const page = await open(t);
  const chart = card(page, 'broken');
  await chart.getByText('× NaN, ▲ +∞, ▼ −∞').waitFor();
  for (const [step, value] of [
    [10, 'NaN'],
    [20, '∞'],
    [30, '-∞'],
  ]) {
    assert.deepEqual(await tooltipAt(chart, step / 39, 0), [
      [`Step ${step}`, 'Value'],
      ['diverged', value],
    ]);
  }
  const [, line] = /<g clip-path[^>]*>\s*<path d="([^"]*)"/.exec(await exportChart(page, chart, 'SVG'));
  assert.deepEqual(
    line
      .split('M')
      .slice(1)
      .map((stretch) => stretch.split('L').length),
    [10, 1, 7, 9, 9],
  );
  await eventually(
    () => inkedAt(card(page, 'lone'), 0.5),
    (shares) => shares.length > 2 && shares.every((at) => Math.abs(at - 0.5) < 0.02),
  );
});

test('clipping marks the spike, and keeps a short run that lies apart', async (t) => {
  const page = await open(t);
  const chart = card(page, 'long');
  await button(page, 'Clip outliers').click();
  await chart.getByText('∧ clipped above').waitFor();
  const texts = svgTexts(await exportChart(page, chart, 'SVG'));
  assert.ok(texts.includes('3.0') && !texts.includes('1000'), texts.join());
});

test('superseded points are a branch that can be switched off, and repeats split into runs', async (t) => {
  const page = await open(t);
  const chart = card(page, 'restarted');
  await chart.getByText(/superseded/).waitFor();
  assert.deepEqual((await tooltipAt(chart, 1))[1], ['resumed', '0.81']);
  await eventually(
    () => inkedAt(chart, 0.06),
    (shares) => shares.every((at) => at > 0.75),
  );
  await button(page, 'More').click();
  await page.getByLabel('Show superseded points').click();
  await chart.getByText(/superseded/).waitFor({ state: 'detached' });
  await page.keyboard.press('Escape');
  await button(page, 'Split repeats').click();
  await hasLines(card(page, 'repeated'), 3);
  assert.deepEqual((await tooltipAt(card(page, 'repeated'), 0, 1)).slice(1), [
    ['repeats #1', '0'],
    ['repeats #2', '1'],
    ['repeats #3', '2'],
  ]);
  await hasLines(chart, 1);
  await button(page, 'Show only repeats #2').click();
  await hasLines(card(page, 'repeated'), 1);
  const rows = String(await exportChart(page, card(page, 'repeated'), 'CSV'))
    .trimEnd()
    .split('\n')
    .slice(1);
  assert.deepEqual(
    rows,
    range(50, (step) => `repeats #2,repeated,${step},${1.7e9 + 1000 + 2 * step},${1 + step / 50},false`),
  );
});

test('points outside a zoom are not reported as clipped', async (t) => {
  const page = await open(t, { solo: ['resumed'], zoom: [10.2, 12.8] });
  await hasLines(card(page, 'restarted'), 1);
  const texts = svgTexts(await exportChart(page, card(page, 'restarted'), 'SVG'));
  assert.ok(texts.includes('1.895') && !texts.some((text) => text.includes('clipped')), texts.join());
});

test('axes and tooltips keep the digits that matter', async (t) => {
  const page = await open(t);
  await hasLines(card(page, 'lone'), 1);
  assert.deepEqual((await tooltipAt(card(page, 'lone'), 0.5))[1], ['lone', '4e-7']);
  const texts = svgTexts(await exportChart(page, card(page, 'close'), 'SVG'));
  assert.ok(texts.includes('5.5444') && texts.includes('5.5456'), texts.join());
});
