// The main flow in a stock Firefox, which Playwright cannot drive.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { ensureFirefox } from '../../scripts/setup.mjs';
import { embeddedIn, expectedRows, fixture, rowsIn, serving } from '../api/cli-support.mjs';
import { open } from '../api/logs-support.mjs';
import { host } from './host.mjs';
import { install, sampleLogs, scratch, writeFiles } from './support.mjs';

const executablePath = ensureFirefox();

describe('Firefox', { skip: !executablePath && 'no Firefox was found; set TENSORPANE_FIREFOX' }, () => {
  const [sweep, downloads] = [sampleLogs(), join(scratch, 'downloads')];
  let browser, installed;
  before(async () => {
    mkdirSync(downloads);
    const extraPrefsFirefox = { 'browser.download.folderList': 2, 'browser.download.dir': downloads };
    const options = { browser: 'firefox', executablePath, extraPrefsFirefox, timeout: 120_000 };
    [installed, browser] = await Promise.all([
      install(),
      launch({ ...options, defaultViewport: { width: 1300, height: 900 } }),
    ]);
  });
  after(() => browser?.close());

  async function visit(t, url) {
    const page = await browser.newPage();
    const errors = [];
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => errors.push(error.message));
    t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
    await page.goto(String(url));
    return page;
  }

  // Without `visible`, Puppeteer waits for the document to change, which it does not inside a shadow root.
  const shown = (page, selector) => page.waitForSelector(`>>> ${selector}`, { visible: true });
  const drawn = (page, lines) => shown(page, `tensorpane-chart[data-lines="${lines}"]`);
  const click = (page, selector, text) =>
    shown(page, `${selector}::-p-text(${text})`).then((element) => element.click());

  async function showsSample(page) {
    await drawn(page, 6);
    await click(page, '[role=tab]', 'Compare');
    await shown(page, '::-p-text(95.5% against 96%)');
  }

  /** Firefox writes a download under another name, beside an empty file of the final one. */
  async function downloaded(extension) {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await setTimeout(50)) {
      const path = join(downloads, readdirSync(downloads).find((name) => name.endsWith(extension)) ?? 'none');
      if (statSync(path, { throwIfNoEntry: false })?.size > 0) return path;
    }
    assert.fail(`no ${extension} file was downloaded`);
  }

  test("the command's page draws, saves a report, and that opens from disk", async (t) => {
    t.diagnostic(await browser.version());
    const page = await visit(t, (await serving(t, spawn(installed.command, [sweep, '--port=0', '--no-open']))).url);
    await showsSample(page);
    await click(page, '[role=tab]', 'client_work');
    await click(page, 'button', 'Export');
    await click(page, 'button', 'Save report');
    await click(page, 'button.primary', 'Save');
    const report = await downloaded('.html');
    assert.deepEqual(await rowsIn(await open(t, embeddedIn(readFileSync(report, 'utf8')))), expectedRows('tff-fedavg'));
    await showsSample(await visit(t, pathToFileURL(report)));
  });

  test('the page on disk reads a picked file', async (t) => {
    const page = await visit(t, pathToFileURL(join(installed.project, 'node_modules/tensorpane/dist/tensorpane.html')));
    await shown(page, 'button');
    await (await page.$('>>> #files')).uploadFile(fixture('duckdb/long.csv'));
    await drawn(page, 2);
  });

  test('slim works under a strict policy', async (t) => {
    const folder = writeFiles(join(scratch, 'slim'), {
      'index.html':
        '<!doctype html><script type="module" src="lib/slim-viewer.js"></script><tensor-pane src="logs/"></tensor-pane>',
    });
    cpSync(join(installed.project, 'node_modules/tensorpane/dist'), join(folder, 'lib'), { recursive: true });
    await installed.tensorpane('site', sweep, '-o', join(folder, 'logs'));
    const headers = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
    const { url, paths } = await host(t, folder, { headers });
    await showsSample(await visit(t, url));
    assert.ok(paths.includes('/lib/worker.js'));
  });
});
