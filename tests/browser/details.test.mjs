// Highlighting, linked charts, the keyboard, themes and small screens.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { log, range, scalars, sweep } from './made-logs.mjs';
import {
  button,
  card,
  corpus,
  fixture,
  dragAcross,
  eventually,
  hasLines,
  openViewer,
  scratch,
  seriousFindings,
  tooltipAt,
} from './support.mjs';

const openSweep = (t, options) => openViewer(t, { dir: sweep(scratch(t)), view: { search: 'loss' }, ...options });

/** How many of the canvas's pixels are strongly coloured. */
const vivid = (chart) =>
  chart.locator('canvas').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, i) => i % 4 === 3 && alpha > 200 && Math.abs(data[i - 3] - data[i - 1]) > 60).length;
  });

test('hovering a run highlights it in every chart, and one click shows it alone', async (t) => {
  const page = await openSweep(t);
  const charts = [card(page, 'train/loss'), card(page, 'val/loss')];
  await Promise.all(charts.map((chart) => hasLines(chart, 12)));
  const before = await Promise.all(charts.map(vivid));
  await button(page, 'Show only lr0.001/seed0').hover();
  for (const [i, chart] of charts.entries())
    await eventually(
      () => vivid(chart),
      (now) => now > 200 && now < before[i] * 0.7,
    );
  await page.getByRole('checkbox', { name: 'lr0.1/seed3' }).click();
  await button(page, 'Show only lr0.001/seed0').click();
  await hasLines(charts[0], 1);
  await button(page, 'Show only lr0.001/seed0').click();
  await hasLines(charts[0], 11);
});

test('the cursor and the zoom are linked, the tooltip keeps off the point, and a chart expands', async (t) => {
  const page = await openSweep(t);
  const [first, second] = [card(page, 'train/loss'), card(page, 'val/loss')];
  await hasLines(second, 12);
  await hasLines(first, 12);
  await tooltipAt(first, 0.25);
  const boxes = [
    second.locator('.u-over'),
    second.locator('.u-cursor-x'),
    first.locator('.spot'),
    first.getByRole('tooltip'),
  ];
  const [area, cursor, spot, tooltip] = await Promise.all(boxes.map((locator) => locator.boundingBox()));
  assert.ok(Math.abs((cursor.x - area.x) / area.width - 0.25) < 0.02);
  assert.ok(tooltip.y > spot.y + spot.height);
  await dragAcross(page, first, 0.2, 0.5);
  await eventually(async () => (await tooltipAt(second, 1))[0][0], /^Step (49|50|51)$/);
  await button(page, 'Reset zoom').click();
  await eventually(async () => (await tooltipAt(second, 1))[0][0], 'Step 100');
  await button(second, 'Expand val/loss').click();
  await eventually(
    () => second.locator('.u-over').boundingBox(),
    ({ width, height }) => width > 1.8 * area.width && height > 1.8 * area.height,
  );
});

test('the keyboard moves between tabs, reads values and zooms', async (t) => {
  const page = await openSweep(t, { view: { tab: 'tag:train', solo: ['lr0.01/seed0'] } });
  await page.getByRole('tab', { name: 'train' }).press('ArrowRight');
  await hasLines(card(page, 'val/loss'), 1);
  const plot = page.getByRole('group', { name: /^Chart of val\/loss/ });
  for (let presses = 0; !(await plot.evaluate((element) => element.matches(':focus'))); presses++) {
    assert.ok(presses < 20, 'Tab never reached the chart');
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('End');
  await eventually(
    () => card(page, 'val/loss').locator('[aria-live]').textContent(),
    /^Step 100: lr0.01\/seed0 +0.90625/,
  );
  await page.keyboard.press('+');
  await button(page, 'Reset zoom').waitFor();
  await page.keyboard.press('0');
  await button(page, 'Reset zoom').waitFor({ state: 'detached' });
});

for (const colorScheme of ['light', 'dark']) {
  test(`twenty runs have distinct colours in the ${colorScheme} theme`, async (t) => {
    const dir = scratch(t);
    for (const i of range(20)) log(dir, `r${i}`, scalars([0], { loss: Number }));
    const page = await openViewer(t, { dir, colorScheme });
    await hasLines(card(page, 'loss'), 20);
    // In OKLab, about 0.02 is just noticeable.
    const colors = await page
      .getByRole('list', { name: 'Runs' })
      .getByRole('checkbox')
      .evaluateAll((boxes) =>
        boxes.map((box) => {
          box.style.color = 'oklab(from var(--color) l a b)';
          return getComputedStyle(box)
            .color.match(/-?[\d.]+(e-\d+)?/g)
            .map(Number);
        }),
      );
    assert.equal(colors.length, 20);
    const gaps = colors.flatMap((a, i) =>
      colors.slice(0, i).map((b, j) => [Math.hypot(...a.map((value, k) => value - b[k])), i, j]),
    );
    assert.deepEqual(
      gaps.filter(([gap]) => gap < 0.07),
      [],
    );
  });

  test(`axe finds nothing serious on any tab in the ${colorScheme} theme`, async (t) => {
    const landing = await openViewer(t, { colorScheme });
    await button(landing, 'Choose files').waitFor();
    assert.deepEqual(await seriousFindings(landing), []);
    const scenes = [
      [corpus('tf2-summary'), { search: 'weights$|inputs|tone|matrix|accuracy|table' }, 'audio'],
      [corpus('pytorch'), { tab: 'tag:' }, 'img'],
      [fixture('kinds/notes-and-labels'), { tab: 'other' }, 'table'],
      [corpus('damage-length'), { zoom: [1, 5], logY: true }, '.problems li'],
      [
        sweep(scratch(t)),
        { tab: 'runs', groupBy: 'seed', hidden: ['lr0.1/seed0'], conditions: [{ key: 'lr', op: '≥', value: '0' }] },
        'polyline',
      ],
    ];
    for (const [dir, view, ready] of scenes) {
      const page = await openViewer(t, { dir, view, colorScheme });
      await page.locator(ready).first().waitFor({ state: 'attached' });
      assert.deepEqual(await seriousFindings(page), []);
      await button(page, view.search ? 'Options for accuracy' : 'Export').click();
      assert.deepEqual(await seriousFindings(page), []);
      await page.close();
    }
  });
}

test('switching the theme repaints the charts, and is remembered', async (t) => {
  const page = await openViewer(t, {
    dir: log(scratch(t), 'run', scalars(range(9000), { loss: (step) => step + (step % 7) * 99 })),
  });
  const red = () =>
    page.locator('canvas').evaluate((canvas) => canvas.getContext('2d').getImageData(75, 22, 1, 1).data[0]);
  await eventually(red, (value) => value > 220);
  await button(page, 'Switch between light and dark').click();
  await eventually(red, (value) => value > 0 && value < 60);
  await page.reload();
  await eventually(red, (value) => value > 0 && value < 60);
});

test('at phone width the charts fit, and the runs are a tap away', async (t) => {
  const page = await openSweep(t, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  const chart = card(page, 'train/loss');
  await hasLines(chart, 12);
  const { x, width } = await chart.boundingBox();
  assert.ok(x >= 0 && x + width <= 360 && width > 300);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await chart.locator('.u-over').tap();
  await chart.getByRole('tooltip').waitFor();
  await button(page, /12 of 12 runs/).tap();
  await page.getByRole('checkbox', { name: 'lr0.001/seed1' }).tap();
  await hasLines(chart, 11);
  assert.deepEqual(await seriousFindings(page), []);
});
