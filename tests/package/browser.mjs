// One Chromium for a test file, and what the tests look for in a page.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { ensureChromium } from '../../scripts/setup.mjs';

const browser = await chromium.launch({ executablePath: ensureChromium() });
after(() => browser.close());

/** A page in a profile of its own. The test fails if it throws, or logs an error that `allow` does not match. */
export async function visit(t, url, { allow = /$^/, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1300, height: 900 }, ...options });
  context.setDefaultTimeout(90_000);
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on(
    'console',
    (message) => message.type() === 'error' && !allow.test(message.text()) && errors.push(message.text()),
  );
  page.requests = [];
  context.on('request', (request) => /^(blob|data):/.test(request.url()) || page.requests.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(String(url));
  return page;
}

/** Waits for a scalar chart with this many lines. */
export const drawn = (scope, lines) => scope.locator(`tensorpane-chart[data-lines="${lines}"]`).first().waitFor();

/** Waits for the accuracies of the quantized and float digit classifiers, as in digits-expected.json. */
export const compared = (scope) => scope.getByText('95.5% against 96%').first().waitFor();

/** Checks that `sampleLogs()` are shown: the charts, and a panel whose task runs in a worker of its own. */
export async function showsSample(scope) {
  await drawn(scope, 6);
  await scope.getByRole('tab', { name: 'Compare' }).click();
  await compared(scope);
}

export async function workersEnded(page) {
  while (page.workers().length > 0) await page.workers()[0].waitForEvent('close');
}

/** Drops files or folders as the desktop does. */
export async function drop(page, ...files) {
  const devtools = await page.context().newCDPSession(page);
  const event = { x: 600, y: 400, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, ...event });
}

/** Picks an item of the Export menu, and saves the download at `path`. */
export async function exportTo(page, item, path) {
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  const choose = async () => {
    await page.getByRole('button', { name: item }).click();
    if (item.test('Save report')) await page.getByRole('button', { name: 'Save', exact: true }).click();
  };
  const [download] = await Promise.all([page.waitForEvent('download'), choose()]);
  await download.saveAs(path);
  return path;
}
