// Pictures, clips and precision-recall curves state the step that they are of.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { CLI } from '../api/cli-support.mjs';
import { event } from '../event-writer.mjs';
import { summary } from '../summary-writer.mjs';
import { log, range } from './made-logs.mjs';
import {
  button,
  card,
  eventually,
  exportChart,
  newPage,
  openViewer,
  scratch,
  seriousFindings,
  svgTexts,
  tooltipAt,
} from './support.mjs';

/** A black bitmap whose width tells which it is. */
function bitmap(width) {
  const bytes = Buffer.alloc(54 + 4 * width * 8);
  bytes.write('BM');
  for (const [at, number] of Object.entries({ 2: bytes.length, 10: 54, 14: 40, 18: width, 22: 8, 26: 0x200001 })) {
    bytes.writeUInt32LE(number, Number(at));
  }
  return bytes;
}

/** Each picture is as wide as its step, plus its sample's index. */
const pictures = (steps, samples = 1) =>
  steps.map((step) =>
    event(
      step,
      step,
      summary.images(
        'x',
        [step, 8],
        range(samples, (sample) => bitmap(step + sample)),
      ),
    ),
  );

const twoRuns = (t, samples) => log(log(scratch(t), 'a', pictures([10, 20, 30], samples)), 'b', pictures([15, 25]));
const widths = (scope) => scope.locator('img').evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth));
const lightbox = (page) => page.locator('tensorpane-lightbox');

/** The step that the enlarged picture states, and the one that it is of. */
async function enlarged(page) {
  return [await lightbox(page).locator('.step').innerText(), ...(await widths(lightbox(page)))];
}

async function dragSliderHome(page, slider) {
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + width - 8, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x - 5, y + height / 2, { steps: 12 });
  await page.mouse.up();
}

test("an enlarged image states its own run's step, also as the logs grow", async (t) => {
  const dir = twoRuns(t);
  const page = await openViewer(t, { dir, flags: ['--reload_interval', '1'] });
  await eventually(() => widths(page), [30, 25]);
  await button(page, 'Zoom into sample 1 of b').click();
  await eventually(() => enlarged(page), ['Step 25', 25]);
  log(dir, 'a', pictures([40]));
  log(dir, 'b', pictures([35]));
  await eventually(() => enlarged(page), ['Step 35', 35]);
  await dragSliderHome(page, lightbox(page).getByRole('slider', { name: 'Step of x' }));
  await eventually(() => enlarged(page), ['Step 15', 15]);
  await button(page, 'Previous picture').click();
  await eventually(() => enlarged(page), ['Step 10', 10]);
  assert.deepEqual(await seriousFindings(page), []);
  await page.mouse.click(5, 5);
  await lightbox(page).waitFor({ state: 'detached' });
  await card(page, 'x').getByText('at step 10').waitFor();
  await card(page, 'x').getByRole('slider').press('Home');
  await card(page, 'x').getByText('nothing here before step 15').waitFor();
});

test('while the next sample loads, the old picture says which it is, and the old clip is gone', async (t) => {
  const dir = log(scratch(t), 'a', [
    ...pictures([10, 20]),
    ...[10, 20].map((step) => event(step, step, summary.audio('y', [[`clip ${step}`, `said at **${step}**`]]))),
  ]);
  const page = await openViewer(t, { dir, view: { search: 'x|y' } });
  await eventually(() => widths(page), [20]);
  await page.getByLabel('y of a at step 20, sample 1').waitFor();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.context().route(/\/api$/, (route) => released.then(() => route.continue()));
  for (const tag of ['x', 'y']) await dragSliderHome(page, card(page, tag).getByRole('slider'));
  await card(page, 'x').getByText('This is still step 20').waitFor();
  await card(page, 'y').getByText('said at 10').waitFor();
  assert.deepEqual([await widths(page), await page.locator('audio[src]').count()], [[20], 0]);
  release();
  await card(page, 'x').getByText('This is still').waitFor({ state: 'detached' });
  assert.deepEqual(await widths(page), [10]);
  await page.getByLabel('y of a at step 10, sample 1').waitFor();
});

test('a report that left early pictures out states the steps of those that it has', async (t) => {
  const file = join(scratch(t), 'report.html');
  const limit = (bitmap(30).length + bitmap(25).length + 10) / 2 ** 20;
  spawnSync(process.execPath, [CLI, 'report', twoRuns(t), '-o', file, '--media_limit', String(limit)]);
  const view = { version: 1, charts: [{ id: 'image:x', step: 10 }] };
  const page = await newPage(t, `${pathToFileURL(file)}#view=${encodeURIComponent(JSON.stringify(view))}`);
  await eventually(() => widths(page), [25]);
  await card(page, 'x').getByText('Step 25', { exact: true }).waitFor();
  await card(page, 'x').getByText('nothing here before step 30').waitFor();
});

/** The scale, and the share of the picture's width that lies left of `x` on the screen. */
async function magnified(page, x) {
  const box = await lightbox(page).locator('.box').boundingBox();
  const image = await lightbox(page).locator('img').boundingBox();
  return [image.width / box.width, (x - image.x) / image.width].map((number) => Number(number.toFixed(2)));
}

test('an enlarged image zooms and pans by mouse and keyboard', async (t) => {
  const page = await openViewer(t, { dir: twoRuns(t, 2) });
  const opener = button(page, 'Zoom into sample 2 of a');
  await opener.press('Enter');
  await eventually(() => enlarged(page), ['Step 30', 31]);
  const { x, y, width } = await lightbox(page).locator('.box').boundingBox();
  const quarter = x + width / 4;
  await page.mouse.move(quarter, y + 100);
  await page.mouse.wheel(0, -300);
  await eventually(() => magnified(page, quarter), [2, 0.25]);
  await page.mouse.down();
  await page.mouse.move(quarter - width / 5, y + 100, { steps: 2 });
  await page.mouse.up();
  await eventually(() => magnified(page, quarter), [2, 0.35]);
  await page.keyboard.press('+');
  assert.equal((await magnified(page, x))[0], 3);
  await page.keyboard.press('0');
  await page.keyboard.press('ArrowRight');
  await eventually(() => enlarged(page), ['Step 25', 25]);
  await page.keyboard.press('ArrowRight');
  await eventually(() => enlarged(page), ['Step 30', 30]);
  await page.keyboard.press('Escape');
  await eventually(() => opener.evaluate((element) => element.matches(':focus')), true);
});

test('an enlarged image zooms and pans by finger', async (t) => {
  const viewport = { width: 390, height: 800 };
  const page = await openViewer(t, { dir: twoRuns(t), viewport, hasTouch: true, isMobile: true });
  await button(page, 'Zoom into sample 1 of a').tap();
  await eventually(() => enlarged(page), ['Step 30', 30]);
  const session = await page.context().newCDPSession(page);
  async function swipe(...paths) {
    const at = (share) => paths.map(([from, to], id) => ({ id, x: from + share * (to - from), y: 400 }));
    await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
    for (const share of [0.25, 0.5, 0.75, 1]) {
      await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(share) });
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }
  const isNear = (scale, share) => (found) => found[0] === scale && Math.abs(found[1] - share) < 0.015;
  await swipe([155, 75], [235, 315]);
  await eventually(() => magnified(page, 195), isNear(3, 0.5));
  await swipe([300, 200]);
  await eventually(() => magnified(page, 195), isNear(3, 0.6));
  await button(page, 'Close').tap();
  await lightbox(page).waitFor({ state: 'detached' });
});

test('each precision-recall curve states its own step, on the card, in the tooltip and in exports', async (t) => {
  // The true positives are the step.
  const rows = (step) => [
    [step, 1],
    [step, 0],
    [0, step],
    [0, step - 1],
    [0.5, 1],
    [1, 1 / step],
  ];
  const dir = scratch(t);
  for (const [run, steps] of Object.entries({ a: [10, 20, 30], b: [15, 25], c: [28] })) {
    log(
      dir,
      run,
      steps.map((step) => event(step, step, summary.prCurve('pr', rows(step)))),
    );
  }
  const page = await openViewer(t, { dir, view: { charts: [{ id: 'prCurve:pr', step: 20 }] } });
  const chart = card(page, 'pr');
  await chart.getByText('b at step 15').waitFor();
  await chart.getByText('c: nothing here before step 28').waitFor();
  assert.deepEqual(
    (await tooltipAt(chart, 1, 0.5)).map((row) => [row[0], row[1], row[5]]),
    [
      ['Run', 'Step', 'TP'],
      ['a', '20', '20'],
      ['b', '15', '15'],
    ],
  );
  assert.deepEqual(
    svgTexts(await exportChart(page, chart, 'SVG')).filter((text) => text.includes('step')),
    ['a, step 20', 'b, step 15', 'c: nothing here before step 28'],
  );
  assert.match(String(await exportChart(page, chart, 'CSV')), /^b,pr,15,0,0.5,1,15,15,0,0,false$/m);
});

test('on a phone, the slider of many runs stays in sight of their pictures', async (t) => {
  const dir = scratch(t);
  for (const run of range(16)) log(dir, `run${run}`, pictures([10, 20]));
  const page = await openViewer(t, { dir, hasTouch: true, viewport: { width: 390, height: 800 } });
  const slider = page.getByRole('slider', { name: /^Step of/ });
  await eventually(() => page.locator('figure').count(), 16);
  const { x, y, height } = await slider.boundingBox();
  assert.ok(y + height <= 800, `${y}`);
  await page.touchscreen.tap(x + 4, y + height / 2);
  await eventually(() => slider.getAttribute('aria-valuetext'), 'Step 10');
});
