import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compared, drawn, visit } from './browser.mjs';
import { host } from './host.mjs';
import { root, run, scratch, userEnv } from './support.mjs';

const site = join(scratch, 'demo');
await run(root, 'npm', ['run', 'demo', '--', site], userEnv);

const selected = (page, name) => page.getByRole('tab', { name, selected: true }).waitFor();
const SAMPLES = {
  Federated: (page) => drawn(page, 6),
  async Histograms(page) {
    await page.getByRole('tab', { name: 'Runs table' }).click();
    await page.getByRole('columnheader', { name: /^rate/ }).waitFor();
    await page.getByLabel('Search tags').fill('input|weight');
    await page.locator('img').first().waitFor();
    await page.locator('tensorpane-histogram canvas').first().waitFor();
  },
  Compare: compared,
  Splits: (page) => selected(page, 'Splits').then(() => page.getByText(/gain/i).first().waitFor()),
  Pipeline: (page) =>
    page
      .getByText(/is the bottleneck/)
      .first()
      .waitFor(),
};

/** The names of the stored copies, once a service worker that is not being replaced serves the page. */
async function stored(page) {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
  return page.evaluate(() => caches.keys());
}

test('after one visit to the landing page, every sample is one click away with the host gone', async (t) => {
  const { url, stop } = await host(t, site, { base: '/tensorpane/' });
  const page = await visit(t, url);
  await stored(page);
  stop();
  for (const [name, shown] of Object.entries(SAMPLES)) {
    await page.goto(url);
    await page.getByRole('link', { name: new RegExp(`^${name}`) }).click();
    await shown(page);
  }
});

test('a new version replaces the stored one', { timeout: 180_000 }, async (t) => {
  const { url, stop } = await host(t, site, { headers: { 'Cache-Control': 'max-age=600' } });
  const page = await visit(t, url);
  const [first] = await stored(page);
  const version = first.split(' ').at(-1);
  const edit = (name, from, to) =>
    writeFileSync(join(site, name), readFileSync(join(site, name), 'utf8').replace(from, to));
  edit('index.html', 'Federated sweep', 'Newer sweep');
  edit('service-worker.js', version, 'next');

  await page.reload();
  await page.getByRole('link', { name: /^Newer sweep/ }).waitFor();
  // The browser looks for a new script by itself, but only some seconds after a page has gone quiet.
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  while ((await stored(page)).includes(first)) await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.deepEqual(await stored(page), [first.replace(version, 'next')]);
  stop();
  await page.goto(`${url}index.html`);
  await page.getByRole('link', { name: /^Newer sweep/ }).click();
  await drawn(page, 6);
});
