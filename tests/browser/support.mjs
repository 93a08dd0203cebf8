// A real Chromium on the standalone page, served by the real command or opened from disk.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { ensureChromium } from '../../scripts/setup.mjs';

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const fixture = (path) => inCheckout(`tests/fixtures/${path}`);
export const corpus = (name) => fixture(`corpus/logs/${name}`);
export const expected = (name) => JSON.parse(readFileSync(fixture(`corpus/expected/${name}.json`), 'utf8')).runs;

const PATIENCE = Number(process.env.TENSORPANE_TEST_TIMEOUT ?? 60_000);

let browser;
after(async () => (await browser)?.close());

export function scratch(t) {
  const dir = mkdtempSync(join(tmpdir(), 'tensorpane-browser-'));
  t.after(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Starts `tensorpane DIR` on a free port. */
export async function serve(t, dir, ...flags) {
  const server = spawn(process.execPath, [inCheckout('dist/cli.js'), dir, '--port', '0', '--no-open', ...flags]);
  t.after(() => server.kill());
  let output = '';
  server.stderr.on('data', (text) => (output += text));
  const url = await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => /http:\S+/.test(text) && resolve(/http:\S+/.exec(text)[0]));
    server.on('exit', () => reject(new Error(`the command ended: ${output}`)));
  });
  return { url, server };
}

/** A page that fails its test on an uncaught error, or on a request to anywhere but where it came from. */
export async function newPage(t, url, { isOurs = () => true, ...options } = {}) {
  browser ??= chromium.launch({ executablePath: ensureChromium() });
  const context = await (await browser).newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on('pageerror', (error) => isOurs(error.stack) && faults.push(error.stack));
  page.on('request', (request) => {
    if (/^https?:/.test(request.url()) && new URL(request.url()).origin !== new URL(url).origin)
      faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Makes the command's page download the logs, as it does from any host of a manifest. */
export const IN_PAGE = '?src=./manifest.json';

/** Serves `dir`, or picks `files` or a `folder` in the page on disk. `query` and `view` go in the address. */
export async function openViewer(t, { dir, flags = [], files, folder, query = '', view, ...options } = {}) {
  const url = dir ? (await serve(t, dir, ...flags)).url : pathToFileURL(inCheckout('dist/tensorpane.html')).href;
  const hash = view ? `#view=${encodeURIComponent(JSON.stringify({ version: 1, ...view }))}` : '';
  const page = await newPage(t, url + query + hash, options);
  if (files) await page.locator('#files').setInputFiles(files);
  if (folder) await page.locator('#folder').setInputFiles(folder);
  return page;
}

/** Gives files, as bytes by path, to the element's `open`. */
export function openBytes(page, files) {
  const plain = Object.entries(files).map(([path, bytes]) => ({ path, bytes: [...bytes] }));
  const open = (pane, files) => pane.open(files.map(({ path, bytes }) => ({ path, bytes: new Uint8Array(bytes) })));
  return page.locator('tensor-pane').evaluate(open, plain);
}

/** Waits until `read` gives `wanted`, or passes it if that is a function or a regular expression. */
export async function eventually(read, wanted) {
  for (const deadline = Date.now() + PATIENCE; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    const value = await read();
    try {
      if (wanted instanceof RegExp) assert.match(value, wanted);
      else if (typeof wanted === 'function') assert.ok(wanted(value), `${JSON.stringify(value)} fails ${wanted}`);
      else assert.deepEqual(value, wanted);
      return value;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const card = (page, name) => page.getByRole('group', { name, exact: true });
export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
export const openTab = (page, name) => page.getByRole('tab', { name, exact: true }).click();
export const hasLines = (chart, count) => eventually(() => chart.getAttribute('data-lines'), String(count));

/** The tooltip's rows of cells, with the pointer at these shares of the plot's width and height. */
export async function tooltipAt(chart, across, down = 0.5) {
  const area = chart.locator('.u-over');
  const { width, height } = await eventually(() => area.boundingBox(), Boolean);
  await area.hover({
    position: {
      x: Math.max(1, Math.min(width - 1, across * width)),
      y: Math.max(1, Math.min(height - 1, down * height)),
    },
  });
  const rows = chart.getByRole('tooltip').locator('tr');
  const cells = () =>
    rows.evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
  // The true values of a rounded line are fetched as the pointer comes.
  return eventually(cells, (rows) => rows[0]?.[0] !== '…');
}

/** The bytes and the name of the file that `click` downloads. */
export async function downloaded(page, click) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return Object.assign(readFileSync(await download.path()), { fileName: download.suggestedFilename() });
}

export async function exportChart(page, chart, format) {
  await button(chart, /^Options for/).click();
  return downloaded(page, () => button(chart, new RegExp(`^Download ${format}`)).click());
}

export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.map(
    ({ id, nodes }) => `${id}: ${nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`).join('\n')}`,
  );
}

export const svgTexts = (svg) => [...String(svg).matchAll(/<text[^>]*>([^<]*)</g)].map(([, text]) => text);

export async function dragAcross(page, chart, from, to) {
  const { x, y, width, height } = await chart.locator('.u-over').boundingBox();
  await page.mouse.move(x + from * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + height / 2, { steps: 4 });
  await page.mouse.up();
}

/** A tooltip and the chart's CSV have these values, which are given by run, from step 0. */
export async function expectTrueValues(page, chart, byRun) {
  const rows = await eventually(
    () => tooltipAt(chart, 0.5),
    (rows) => rows.length > 2 && /\d/.test(rows.flat().join()),
  );
  const text = await chart.getByRole('tooltip').innerText();
  const step = Number(/Step ([\d,]+)/i.exec(text)[1].replaceAll(',', ''));
  for (const [run, values] of Object.entries(byRun)) {
    const numbers = rows.find((row) => row.includes(run)).map(Number);
    assert.ok(
      numbers.some((number) => Math.abs(number / values[step] - 1) < 1e-4),
      `${values[step]} in ${text}`,
    );
  }
  const csv = String(await exportChart(page, chart, 'CSV'))
    .trim()
    .split('\n')
    .slice(1);
  assert.deepEqual(
    csv.map((row) => Number(row.split(',')[4])),
    Object.values(byRun).flat(),
  );
}
