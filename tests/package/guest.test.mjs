// The elements in someone else's page.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { logsOf } from '../api/cli-support.mjs';
import { drawn, showsSample, visit, workersEnded } from './browser.mjs';
import { host } from './host.mjs';
import { install, sampleLogs, writeFiles } from './support.mjs';

const { project, tensorpane } = await install();
await tensorpane('site', sampleLogs(), '-o', join(project, 'sweep'));
await tensorpane('site', logsOf('keras'), '-o', join(project, 'keras'));
const DIST = './node_modules/tensorpane/dist';

/** A page with this body, before it has loaded the viewer. */
async function hostPage(t, body) {
  writeFiles(project, { 'index.html': `<!doctype html><title>Host</title><link rel="icon" href="data:,">${body}` });
  const { url } = await host(t, project);
  return visit(t, `${url}?own=query#own-hash`);
}

const loadViewer = (page) => page.evaluate(`import('${DIST}/viewer.js').then(() => undefined)`);
const styleOf = (locator, ...names) =>
  locator.evaluate((element, names) => names.map((name) => getComputedStyle(element).getPropertyValue(name)), names);

test("it follows its container's size", async (t) => {
  const page = await hostPage(
    t,
    '<div style="width: 1200px; height: 500px"><tensor-pane src="sweep/"></tensor-pane></div>',
  );
  await loadViewer(page);
  await drawn(page, 6);
  const [pane, container] = [page.locator('tensor-pane'), page.locator('body > div')];
  for (const [width, height] of [
    [1200, 500],
    [380, 700],
    [900, 400],
  ]) {
    await container.evaluate((div, css) => (div.style.cssText = css), `width: ${width}px; height: ${height}px`);
    assert.deepEqual(await pane.boundingBox(), await container.boundingBox());
    const plot = await pane.locator('tensorpane-chart canvas').first().elementHandle();
    await page.waitForFunction(([plot, width]) => plot.getBoundingClientRect().right <= width + 8, [plot, width]);
  }
  await container.evaluate((div) => (div.style.cssText = ''));
  assert.ok(
    (await pane.getByRole('tabpanel').boundingBox()).height > 400,
    'it collapses in a container with no height',
  );
});

test("it leaves the host's styles, address, title and storage alone", async (t) => {
  const page = await hostPage(
    t,
    `<style>button, canvas, .card { display: none !important }</style><h2 class="row muted uplot">Host</h2>
     <tensor-pane src="sweep/" style="height: 700px"></tensor-pane>`,
  );
  const state = () =>
    page.evaluate(() => {
      const style = getComputedStyle(document.querySelector('h2'));
      return {
        style: [...style].map((name) => `${name}: ${style.getPropertyValue(name)}`),
        sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
        elements: document.querySelectorAll('*').length,
        address: [location.href, history.length, document.title],
        stored: [localStorage.length, sessionStorage.length, document.cookie],
      };
    });
  const before = await state();
  await loadViewer(page);
  await showsSample(page);
  await page.getByRole('tab', { name: 'finalizer' }).click();
  await page.locator('tensorpane-chart canvas').first().waitFor();
  assert.deepEqual(await state(), before);
  assert.ok(page.requests.every((url) => url.startsWith(new URL(page.url()).origin)));
});

test('custom properties and the theme attribute colour it', async (t) => {
  const page = await hostPage(
    t,
    `<div style="--tensorpane-background: rgb(1, 2, 3); --tensorpane-text: rgb(250, 240, 230); --tensorpane-font: serif">
     <tensor-pane id="custom"></tensor-pane></div>
     <tensor-pane id="dark" theme="dark"></tensor-pane><tensor-pane id="light" theme="light"></tensor-pane>`,
  );
  await loadViewer(page);
  const custom = await styleOf(page.locator('#custom'), 'background-color', 'color', 'font-family');
  assert.deepEqual(custom, ['rgb(1, 2, 3)', 'rgb(250, 240, 230)', 'serif']);
  const red = async (id) => Number(/\d+/.exec(await styleOf(page.locator(id), 'background-color')));
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    assert.ok((await red('#dark')) < 64 && (await red('#light')) > 192, colorScheme);
  }
});

test('two panes keep their own data and views, and each frees its workers', async (t) => {
  const pane = (id) => `<tensor-pane id="${id}" src="${id}/" style="height: 430px"></tensor-pane>`;
  const page = await hostPage(t, pane('sweep') + pane('keras'));
  await loadViewer(page);
  const [sweep, keras] = [page.locator('#sweep'), page.locator('#keras')];
  await drawn(keras, 2);
  await showsSample(sweep);
  assert.deepEqual(await Promise.all([sweep, keras].map((one) => one.evaluate(({ view }) => view.tab))), [
    'compare',
    '',
  ]);

  await sweep.evaluate((element) => element.remove());
  await keras.evaluate((element) => document.body.prepend(element));
  await keras.getByRole('tab', { name: 'Runs table' }).click();
  await keras.getByRole('row', { name: /validation/ }).waitFor();
  const removed = await keras.evaluateHandle((element) => (element.remove(), element));
  await workersEnded(page);
  await removed.evaluate((element) => document.body.append(Object.assign(element, { view: {} })));
  await drawn(keras, 2);
});

test('logs that the host gave stay open, also from a second copy of the package', async (t) => {
  const page = await hostPage(t, '<tensor-pane style="height: 700px"></tensor-pane>');
  const copy = await host(t, project, { headers: { 'Access-Control-Allow-Origin': '*' } });
  await loadViewer(page);
  await page.evaluate(`(async () => {
    await import('${copy.url}${DIST}/viewer.js');
    const { openLogs } = await import('${copy.url}${DIST}/index.js');
    window.logs = document.querySelector('tensor-pane').logs = await openLogs('sweep/');
  })()`);
  await showsSample(page);
  await page.locator('tensor-pane').evaluate((element) => element.remove());
  assert.equal((await page.evaluate(() => window.logs.runs())).length, 6);
  await page.evaluate(() => window.logs.close());
  await workersEnded(page);
});

test('a single chart follows its attributes', async (t) => {
  const page = await hostPage(
    t,
    '<tensor-chart src="sweep/" tag="client_work/train/loss" runs="fedavgm" log-y></tensor-chart>',
  );
  await loadViewer(page);
  const chart = page.locator('tensor-chart');
  await drawn(chart, 3);
  await chart.evaluate((element) => element.setAttribute('runs', 'seed0'));
  await drawn(chart, 2);
  await chart.evaluate((element) => element.setAttribute('tag', 'absent'));
  await chart.getByText('No scalar "absent"').waitFor();
  await chart.evaluate((element) => element.remove());
  await workersEnded(page);
});
