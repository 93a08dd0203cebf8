// Chromium, with a feature taken away, stands in for a browser that lacks it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { corpus, eventually, openViewer } from './support.mjs';

const plain = readFileSync(new URL('../../www/index.html', import.meta.url), 'utf8');
const [, TOO_OLD] = /<p>(.*)<\/p>/.exec(plain);

const CASES = {
  popovers: [() => delete HTMLElement.prototype.popover, TOO_OLD],
  'light-dark()': [() => (CSS.supports = () => false), TOO_OLD],
  WebAssembly: [() => delete window.WebAssembly, /WebAssembly, which is switched off/],
};

for (const [feature, [takeAway, message]] of Object.entries(CASES)) {
  test(`without ${feature}, both elements say so`, async (t) => {
    const page = await openViewer(t, { dir: corpus('tff-fedavg') });
    await page.addInitScript(takeAway);
    await page.reload();
    await eventually(() => page.locator('tensor-pane').getByRole('alert').textContent(), message);
    await page.evaluate(() => document.body.append(document.createElement('tensor-chart')));
    await eventually(() => page.locator('tensor-chart').getByRole('alert').textContent(), message);
    assert.equal(await page.getByRole('tab').count(), 0);
  });
}
