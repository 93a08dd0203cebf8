// Zooming and panning with a mouse, fingers and keys.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drag, fingersOn, hold, placesOn, zoomOf, zoomsTo } from './gesture-support.mjs';
import { log, range, scalars } from './made-logs.mjs';
import { button, card, eventually, hasLines, openViewer, scratch } from './support.mjs';

const PHONE = { viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true };

/** Charts of the step itself, from 0 to 1,000. */
async function open(t, view, options) {
  const tags = Object.fromEntries([...'abcdef'].map((tag) => [tag, Number]));
  const dir = log(scratch(t), 'run', scalars(range(1001), tags));
  const page = await openViewer(t, { dir, view: { smoothing: 0, ...view }, ...options });
  const chart = card(page, 'a');
  await hasLines(chart, 1);
  await chart.locator('.u-over').waitFor();
  return { page, chart };
}

/** The automatic y axis has a margin of 5% at each end. */
const yAt = (down) => 1050 - 1100 * down;

async function reset(page, chart) {
  await chart.locator('.u-over').dblclick();
  await zoomsTo(page, {});
  // A painted chart names its last step again.
  await page.keyboard.press('End');
  await chart.getByRole('tooltip').getByText('Step 1,000').waitFor();
}

test('a drag selects what it crossed, wherever it ends', async (t) => {
  const { page, chart } = await open(t);
  // prettier-ignore
  const drags = [
    [[[0.8, 0.5], [1.1, 0.5]], { x: [800, 1000] }],
    [[[0.8, 0.5], [1.8, 0.5]], { x: [800, 1000] }, 1],
    [[[0.8, 0.5], [1.7, 1.9]], { x: [800, 1000] }],
    [[[0.8, 0.5], [9, -3]], { x: [800, 1000] }],
    [[[0.3, 0.5], [-3, 0.6]], { x: [0, 300] }],
    [[[0.7, 0.5], [0.2, 0.5]], { x: [200, 700] }],
    [[[0.5, 0.5], [1.5, 0.5], [0.25, 0.5]], { x: [250, 500] }],
    [[[0.2, 0.5], [0.21, 0.6], [0.4, 0.38], [0.6, 0.6]], { x: [200, 600] }],
    [[[0.5, 0.2], [0.53, 0.7]], { y: [yAt(0.7), yAt(0.2)] }],
    [[[0.5, 0.5], [0.52, -1]], { y: [yAt(0.5), yAt(0)] }],
    [[[0.5, 0.5], [0.48, 2]], { y: [yAt(1), yAt(0.5)] }],
    [[[0.2, 0.8], [0.7, 0.3]], { x: [200, 700], y: [yAt(0.8), yAt(0.3)] }],
  ];
  for (const [path, wanted, steps] of drags) {
    await drag(page, chart, path, steps);
    await zoomsTo(page, wanted);
    await reset(page, chart);
  }
});

const RIGHTWARDS = [
  [0.25, 0.5],
  [0.75, 0.5],
];

test('Shift-drag pans with the pointer up to the data’s end, and Escape cancels a drag', async (t) => {
  const { page, chart } = await open(t, { zoom: [400, 600] });
  await hold(page, chart, RIGHTWARDS);
  await chart.locator('.outline').waitFor();
  await page.keyboard.press('Escape');
  await page.mouse.up();
  await chart.locator('.outline').waitFor({ state: 'hidden' });
  assert.deepEqual((await zoomOf(page)).x, [400, 600]);

  await page.keyboard.down('Shift');
  await hold(page, chart, RIGHTWARDS);
  await zoomsTo(page, { x: [300, 500] });
  await page.keyboard.press('Escape');
  await page.mouse.up();
  assert.deepEqual((await zoomOf(page)).x, [400, 600]);
  await drag(page, chart, [RIGHTWARDS[0], [3, 0.7]]);
  await zoomsTo(page, { x: [0, 200] });
});

test('log and time axes zoom and pan in their own measure', async (t) => {
  const { page, chart } = await open(t, { logX: true, zoom: [1, 100] });
  await page.keyboard.down('Shift');
  await drag(page, chart, RIGHTWARDS.toReversed());
  await page.keyboard.up('Shift');
  await zoomsTo(page, { x: [10, 1000] });

  const show = (view) => page.locator('tensor-pane').evaluate((pane, view) => (pane.view = view), view);
  await show({ smoothing: 0, logY: true, charts: [{ id: 'scalar:a', yMin: 1, yMax: 1e4 }] });
  await chart.getByText(/left out by the log scale/).waitFor();
  await drag(page, chart, [
    [0.5, 0.5],
    [0.5, 2],
  ]);
  await zoomsTo(page, { y: [1, 100] });

  await show({ smoothing: 0, x: 'wall' });
  await chart.getByText(/left out by the log scale/).waitFor({ state: 'detached' });
  await drag(page, chart, RIGHTWARDS);
  await zoomsTo(page, { x: [1.7e9 + 500, 1.7e9 + 1500] });
});

test('Ctrl and the wheel zoom about the pointer, and the wheel alone does not', async (t) => {
  const { page, chart } = await open(t);
  const { x, y } = (await placesOn(chart))([0.25, 0.5]);
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -100);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  const zoom = await eventually(async () => (await zoomOf(page)).x, Boolean);
  assert.ok(Math.abs((250 - zoom[0]) / (zoom[1] - zoom[0]) - 0.25) < 0.02, zoom.join());
  for (let notch = 0; notch < 2; notch++) await page.mouse.wheel(0, 100);
  await zoomsTo(page, {});
});

test('keys zoom and pan both axes, and each zoom has a button that ends it', async (t) => {
  const { page, chart } = await open(t);
  await chart.getByRole('group', { name: /^Chart of/ }).focus();
  const press = async (key, wanted) => {
    await page.keyboard.press(key);
    await zoomsTo(page, wanted);
  };
  await press('y', { y: [225, 775] });
  await press('+', { x: [250, 750], y: [225, 775] });
  await press('Shift+ArrowRight', { x: [350, 850], y: [225, 775] });
  await press('Shift+ArrowDown', { x: [350, 850], y: [115, 665] });
  await button(chart, 'Reset y').click();
  await zoomsTo(page, { x: [350, 850] });
  await button(page, 'Reset zoom').click();
  await zoomsTo(page, {});
});

test('fingers pinch, pan and reset, and still scroll the page', async (t) => {
  const { page, chart } = await open(t, {}, PHONE);
  const fingers = await fingersOn(page, chart);
  const row = (...places) => places.map((across) => [across, 0.5]);
  const column = (...places) => places.map((down) => [0.5, down]);
  await fingers.swipe(row(0.4, 0.6), row(0.1, 0.9));
  await zoomsTo(page, { x: [375, 625] });
  await fingers.swipe(row(0.7), row(0.3));
  await zoomsTo(page, { x: [475, 725] });
  await fingers.tap([0.5, 0.5], 2);
  await zoomsTo(page, {});
  await fingers.swipe(column(0.3, 0.7), column(0.1, 0.9));
  await zoomsTo(page, { y: [225, 775] });

  await fingers.swipe(column(0.9), column(0.1));
  await eventually(
    () => page.locator('tensorpane-grid').evaluate((grid) => grid.scrollTop),
    (top) => top > 50,
  );
  await zoomsTo(page, { y: [225, 775] });
  assert.equal(await page.evaluate(() => visualViewport.scale), 1);
});

test('a tap or a slide reads values, clear of the finger, until a tap elsewhere', async (t) => {
  const { page, chart } = await open(t, {}, PHONE);
  const fingers = await fingersOn(page, chart);
  const tooltip = chart.getByRole('tooltip');
  const step = async () => Number((await tooltip.locator('th').first().textContent()).replace(/\D/g, ''));
  await fingers.swipe([[0.2, 0.5]], [[0.6, 0.5]]);
  await eventually(step, (step) => Math.abs(step - 600) < 20);
  await zoomsTo(page, {});
  await fingers.tap([0.98, 0.1]);
  await eventually(step, (step) => Math.abs(step - 980) < 20);
  const box = await tooltip.boundingBox();
  const finger = (await placesOn(chart))([0.98, 0.1]);
  assert.ok(box.x >= 0 && box.x + box.width <= 390 && box.y >= 0 && box.y + box.height < finger.y - 20);
  await chart.getByRole('heading').tap();
  await tooltip.waitFor({ state: 'hidden' });
});
