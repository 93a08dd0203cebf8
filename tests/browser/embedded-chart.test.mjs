// The elements in a page that hides, themes and resizes them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { log, range, scalars } from './made-logs.mjs';
import { button, dragAcross, eventually, hasLines, openViewer, scratch, tooltipAt } from './support.mjs';

/** Replaces the page with `<details open><div><NAME>`. */
async function embed(t, name) {
  // So many points are painted on an opaque background.
  const dir = log(scratch(t), 'run', scalars(range(5001), { loss: Math.sin, line: Number }));
  const page = await openViewer(t, { dir, colorScheme: 'light' });
  await page.locator('canvas').first().waitFor();
  await page.locator('tensor-pane').evaluate((pane, name) => {
    const element = Object.assign(document.createElement(name), { src: pane.src, tag: 'line' });
    document.body.innerHTML = '<details open><summary>Results</summary><div></div></details>';
    document.querySelector('div').append(element);
    window.element = element;
  }, name);
  const chart = page.locator('tensorpane-chart').first();
  await hasLines(chart, 1);
  await chart.locator('.u-over').waitFor();
  return { page, chart };
}

/** The mean brightness of what is drawn left of the plot: the labels of the y axis. */
const labelBrightness = (chart) =>
  chart.locator('canvas').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, 30, canvas.height);
    const greens = data.filter((_, i) => i % 4 === 1 && data[i + 2] > 100);
    return greens.reduce((sum, green) => sum + green, 0) / greens.length;
  });

const twoFrames = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

const HIDINGS = {
  display: (hidden) => (document.querySelector('div').style.display = hidden ? 'none' : ''),
  details: (hidden) => (document.querySelector('details').open = !hidden),
  detached: (hidden) => (hidden ? window.element.remove() : document.querySelector('div').append(window.element)),
};

for (const name of ['tensor-chart', 'tensor-pane']) {
  test(`<${name}> takes up a theme that changed while it was hidden`, async (t) => {
    const { page, chart } = await embed(t, name);
    const setMuted = (color) => document.body.style.setProperty('--tensorpane-muted', color);
    const themings = [
      (dark) => page.evaluate((dark) => (window.element.theme = dark ? 'dark' : undefined), dark),
      (dark) => page.emulateMedia({ colorScheme: dark ? 'dark' : 'light' }),
      (dark) => page.evaluate(setMuted, dark ? '#eee' : ''),
    ];
    for (const hide of Object.values(HIDINGS)) {
      for (const setDark of themings) {
        for (const dark of [true, false]) {
          await page.evaluate(hide, true);
          await twoFrames(page);
          await setDark(dark);
          await twoFrames(page);
          await page.evaluate(hide, false);
          await eventually(
            () => labelBrightness(chart),
            (brightness) => (dark ? brightness > 130 : brightness < 130),
          );
        }
      }
    }
  });
}

test('<tensor-chart> has a button that ends a zoom', async (t) => {
  const { page, chart } = await embed(t, 'tensor-chart');
  const lastStep = async () => Number((await tooltipAt(chart, 1))[0]?.[0].replace(/\D/g, ''));
  assert.equal(await button(chart, 'Reset zoom').count(), 0);
  await dragAcross(page, chart, 0.2, 0.5);
  await eventually(lastStep, (step) => Math.abs(step - 2500) < 20);
  await button(chart, 'Reset zoom').click();
  await eventually(lastStep, 5000);
  assert.equal(await button(chart, 'Reset zoom').count(), 0);
});

test("<tensor-chart> follows its container's height", async (t) => {
  const { page, chart } = await embed(t, 'tensor-chart');
  const heights = async () => {
    const boxes = await Promise.all([chart, chart.locator('canvas')].map((one) => one.boundingBox()));
    return boxes.map(({ height }) => Math.round(height));
  };
  const fits = async (css, wanted) => {
    await page.locator('details > div').evaluate((div, css) => (div.style.cssText = css), css);
    await eventually(heights, ([whole, canvas]) => whole === wanted && canvas < whole && canvas > whole - 70);
  };
  const layouts = [
    'display: block',
    'display: flex',
    'display: flex; flex-direction: column',
    'display: grid',
    'display: grid; grid-template-rows: 1fr',
  ];
  for (const layout of layouts) {
    for (const height of [600, 160]) await fits(`${layout}; height: ${height}px`, height);
    await fits(layout, 300);
  }
  for (const layout of ['display: flex', 'display: grid']) await fits(`${layout}; min-height: 500px`, 500);
});

test('<tensor-pane> fits a flex box or a grid that is smaller than its usual size, or larger', async (t) => {
  const { page } = await embed(t, 'tensor-pane');
  const layouts = [
    'display: flex',
    'display: flex; flex-direction: column',
    'display: grid',
    'display: grid; grid-template: 1fr / 1fr',
  ];
  const sizeIn = (css) =>
    page.locator('details > div').evaluate((div, css) => {
      div.style.cssText = css;
      return [window.element.offsetWidth, window.element.offsetHeight];
    }, css);
  for (const layout of layouts)
    assert.deepEqual(await sizeIn(`${layout}; width: 500px; height: 400px`), [500, 400], layout);
  for (const layout of ['display: flex', 'display: grid']) {
    assert.deepEqual(await sizeIn(`${layout}; width: 500px; min-height: 800px`), [500, 800], layout);
  }
});
