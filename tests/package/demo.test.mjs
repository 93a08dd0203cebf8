import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { compared, drawn, visit } from './browser.mjs';
import { host } from './host.mjs';
import { root, run, scratch, userEnv } from './support.mjs';

const site = join(scratch, 'demo');
await run(root, 'npm', ['run', 'demo', '--', site], userEnv);

const shows = (page, text) => page.getByText(text).first().waitFor();

/** By its question: what a sample opens on, and then what its hint leads to. */
const SAMPLES = {
  'Why did the loss spike?': [
    (page) => drawn(page, 2),
    async (page) => {
      const area = page.getByRole('group', { name: 'train/loss', exact: true }).locator('.u-over');
      const { width, height } = await area.boundingBox();
      await area.click({ position: { x: 0.62 * width, y: 0.4 * height } });
      await shows(page, 'grad_norm/layer_7');
    },
  ],
  'Which hyperparameter matters?': [(page) => shows(page, /could be chance/)],
  'Which algorithm really wins?': [(page) => drawn(page, 3)],
  'What has the network learned?': [
    (page) => shows(page, '500 points, 16 dimensions'),
    async (page) => {
      await page.getByRole('tab', { name: 'Graph' }).click();
      await page.getByRole('button', { name: /^block, Block/ }).waitFor();
    },
  ],
  'Does server momentum help?': [(page) => drawn(page, 2)],
  'What did quantising cost?': [compared],
  'Where should the tree split?': [(page) => shows(page, /^Gain$/i)],
  'Why is the input pipeline slow?': [(page) => shows(page, /is the bottleneck/)],
};
const linkTo = (page, question) => page.getByRole('link', { name: question });
const bar = (page) => page.getByRole('navigation', { name: 'Sample' });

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
  for (const [question, steps] of Object.entries(SAMPLES)) {
    await linkTo(page, question).click();
    for (const step of steps) await step(page);
    assert.match(await bar(page).innerText(), /Synthetic data|Real /);
    await bar(page).getByRole('link', { name: 'All samples' }).click();
  }
});

test('each sample leads to the next, and Back to where the visitor came from', async (t) => {
  const page = await visit(t, (await host(t, site)).url);
  const [first, second] = Object.keys(SAMPLES);
  await linkTo(page, first).click();
  await bar(page).getByRole('link', { name: 'Next' }).click();
  await bar(page).getByText(second).waitFor();
  await page.goBack();
  await bar(page).getByText(first).waitFor();
  await page.goBack();
  await linkTo(page, second).waitFor();
});

test("the landing page and any sample's first charts take under 1.5 MB from a host that compresses pages", async (t) => {
  let sent = 0;
  function intercept({ name, body, response }) {
    // The copy for use offline is made later.
    if (name === 'service-worker.js') return response.writeHead(200, { 'Content-Type': 'text/javascript' }).end();
    if (name !== 'index.html') return void (sent += body?.length ?? 0);
    const packed = gzipSync(body);
    const headers = {
      'Content-Type': 'text/html',
      'Content-Encoding': 'gzip',
      ETag: '"page"',
      'Cache-Control': 'no-cache',
    };
    if (response.req.headers['if-none-match'] === headers.ETag) return response.writeHead(304).end();
    sent += packed.length;
    return response.writeHead(200, headers).end(packed);
  }
  const { url } = await host(t, site, { intercept, ranges: false });
  for (const [question, [shown]] of Object.entries(SAMPLES)) {
    sent = 0;
    const page = await visit(t, url);
    await linkTo(page, question).click();
    await shown(page);
    t.diagnostic(`${question} ${sent} bytes`);
    assert.ok(sent < 1_500_000, `${question} ${sent} bytes`);
  }
});

test('a link to a sample that is no longer offered still opens', async (t) => {
  const page = await visit(t, `${(await host(t, site)).url}?src=pytorch%2Fmanifest.json`);
  await page.getByRole('tab', { name: 'Runs table' }).click();
  await page.getByRole('columnheader', { name: /^rate/ }).waitFor();
});

test('a new version replaces the stored one', { timeout: 180_000 }, async (t) => {
  const { url, stop } = await host(t, site, { headers: { 'Cache-Control': 'max-age=600' } });
  const page = await visit(t, url);
  const [first] = await stored(page);
  const version = first.split(' ').at(-1);
  const edit = (name, from, to) =>
    writeFileSync(join(site, name), readFileSync(join(site, name), 'utf8').replace(from, to));
  edit('index.html', 'Does server momentum help?', 'Newer sweep');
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
  await drawn(page, 2);
});
