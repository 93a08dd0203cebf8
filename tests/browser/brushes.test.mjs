// A brush on the parallel coordinates is a filter.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { log, range, scalars, sweep } from './made-logs.mjs';
import { dragFinger, dragMouse, viewOf } from './run-gestures.mjs';
import { button, card, eventually, hasLines, openTab, openViewer, scratch, seriousFindings } from './support.mjs';

const axis = (page, name) => button(page, new RegExp(`^Brush ${name}:`));
const sidebar = (page) => page.getByRole('group', { name: 'Run selection' });
const hasRuns = (page, count, of = 12) => sidebar(page).getByText(`${count} of ${of} runs`).waitFor();

/** A point at this share of the axis's length, from the bottom. */
async function pointOn(page, name, share) {
  await axis(page, name).scrollIntoViewIfNeeded();
  const { x, y, width } = await axis(page, name).boundingBox();
  return [x + width / 2, y + 32 + (1 - share) * 186];
}

async function brush(page, name, from, to, drag = dragMouse) {
  await drag(page, await pointOn(page, name, from), await pointOn(page, name, to));
}

async function openSweep(t, { view, ...options } = {}) {
  const page = await openViewer(t, { dir: sweep(scratch(t)), view: { tab: 'runs', ...view }, ...options });
  await eventually(() => page.locator('polyline').count(), 12);
  return page;
}

test('brushes filter the selection, which is back once they are cleared', async (t) => {
  const hidden = ['lr0.01/seed0', 'lr0.1/seed2'];
  const page = await openSweep(t, { view: { hidden } });
  await hasRuns(page, 10);
  const place = await pointOn(page, 'seed', 0);
  await brush(page, 'optimizer', 0.7, 1.6);
  await hasRuns(page, 3);
  await brush(page, 'seed', 0.5, -0.5);
  await hasRuns(page, 2);
  await eventually(() => page.locator('tbody tr').count(), 2);
  assert.deepEqual(await pointOn(page, 'seed', 0), place);
  assert.deepEqual([await page.locator('polyline').count(), await page.locator('.faded polyline').count()], [12, 10]);
  assert.deepEqual((await viewOf(page)).brushes, [
    { id: 'hparam:optimizer', values: ['sgd'] },
    { id: 'hparam:seed', min: 0, max: 1 },
  ]);
  assert.deepEqual(await seriousFindings(page), []);

  await page.mouse.click(...(await pointOn(page, 'optimizer', 0.5)));
  await hasRuns(page, 5);
  await brush(page, 'momentum', 0.2, -0.3);
  await sidebar(page).getByText('momentum: none').waitFor();
  await hasRuns(page, 3);
  await openTab(page, 'val');
  await hasLines(card(page, 'val/loss'), 3);
  await button(page, 'Clear all brushes').click();
  await hasLines(card(page, 'val/loss'), 10);
  assert.deepEqual((await viewOf(page)).hidden, hidden);
});

test('a brush past the end of a metric is open there, and filters after a reload on another tab', async (t) => {
  const page = await openSweep(t);
  assert.equal(await page.getByLabel('Metric of the parallel coordinates').inputValue(), 'last:val/loss');
  // Last losses run from 0.508 to 1.406. Those of seed 3, which stops early, are 0.508, 0.633 and 0.883.
  await brush(page, 'last of val/loss', 0.28, -0.6);
  await hasRuns(page, 2);
  const [{ min, max }] = (await viewOf(page)).brushes;
  assert.ok(min === undefined && max > 0.7 && max < 0.8, `${min} to ${max}`);
  await openTab(page, 'val');
  await eventually(() => decodeURIComponent(page.url()), /tag:val/);
  await page.reload();
  await hasLines(card(page, 'val/loss'), 2);
  await button(page, 'Clear the brush on last of val/loss').click();
  await hasLines(card(page, 'val/loss'), 12);
});

test('a finger brushes without scrolling the page, and a tap clears', async (t) => {
  const page = await openSweep(t, { hasTouch: true, viewport: { width: 390, height: 800 } });
  const brushes = async () => (await viewOf(page)).brushes;
  const place = await pointOn(page, 'lr', 0.3);
  await brush(page, 'lr', 0.3, 1.4, dragFinger);
  await eventually(brushes, [{ id: 'hparam:lr', min: 0.01, max: 0.1 }]);
  assert.deepEqual(await pointOn(page, 'lr', 0.3), place);
  await page.touchscreen.tap(...place);
  await eventually(brushes, []);
});

test('the arrow keys move and widen a brush, and Escape clears it', async (t) => {
  const page = await openSweep(t);
  const chip = () => sidebar(page).locator('.brush-chip').allInnerTexts();
  const steps = [
    ['ArrowUp', ['seed: 3']],
    ['ArrowDown', ['seed: 2']],
    ['Shift+ArrowDown', ['seed: 1 to 2']],
    ['Escape', []],
  ];
  for (const [key, texts] of steps) {
    await axis(page, 'seed').press(key);
    await eventually(chip, texts);
  }
  const limits = [];
  for (const key of ['ArrowDown', 'ArrowUp', 'ArrowUp']) {
    await axis(page, 'last of val/loss').press(key);
    limits.push((await viewOf(page)).brushes[0].max);
  }
  assert.ok(limits[0] < limits[1] && limits[1] < limits[2], limits.join());
});

test('the axes end in the return, and their labels show whole', async (t) => {
  const dir = scratch(t);
  const names = ['BreakoutNoFrameskip-v4', 'HalfCheetah-v4'];
  for (const [i, name] of names.entries()) {
    log(
      dir,
      name,
      scalars(range(5), { 'charts/SPS': () => 900, 'charts/episodic_return': () => i, 'losses/value_loss': () => 1 }),
    );
    writeFileSync(join(dir, name, 'config.json'), JSON.stringify({ env_id: name, output_dir: `out/${i}` }));
  }
  const page = await openViewer(t, { dir, view: { tab: 'runs' } });
  await eventually(() => page.locator('svg text.name').allTextContents(), ['env_id', 'charts/episodic_return']);
  for (const name of names) {
    const label = page.locator('svg text', { hasText: name });
    assert.ok(await label.evaluate((text) => text.getBBox().x >= 0), name);
  }
});

test('a link with a brush on a metric never shows the runs that it leaves out', async (t) => {
  const page = await openSweep(t, { view: { brushes: [{ id: 'last:val/loss', max: 0.75 }] } });
  await page.addInitScript(() => {
    window.drawn = new Set();
    customElements.whenDefined('tensorpane-sidebar').then(({ prototype }) => {
      const { update } = prototype;
      prototype.update = function (changed) {
        window.drawn.add(this.context.drawnRuns.length);
        update.call(this, changed);
      };
    });
  });
  await page.reload();
  await hasRuns(page, 2);
  assert.equal(await page.evaluate(() => Math.max(...window.drawn)), 2);
});

test('no line strikes through the label of a tick', async (t) => {
  const page = await openSweep(t, { colorScheme: 'dark' });
  const label = page.locator('svg text', { hasText: /^sgd$/ });
  const clip = await label.boundingBox();
  const withLines = await page.screenshot({ clip });
  await page.locator('polyline').evaluateAll((lines) => lines.forEach((line) => (line.style.display = 'none')));
  assert.ok(withLines.equals(await page.screenshot({ clip })));
});
