// The main flow in WebKit, the engine of Safari and of every browser on an iPhone.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ensureWebKit } from '../../scripts/setup.mjs';
import { embeddedIn, expectedRows, fixture, logsOf, rowsIn, serving } from '../api/cli-support.mjs';
import { open } from '../api/logs-support.mjs';
import { host } from './host.mjs';
import { install, sampleLogs, scratch, writeFiles } from './support.mjs';
import { findDeep, PATIENCE, startWebKit } from './webkit.mjs';

const programs = ensureWebKit();

describe('WebKit', { skip: !programs && 'WebKitWebDriver or Xvfb was not found' }, () => {
  const [sweep, home] = [sampleLogs(), join(scratch, 'home')];
  let browser, stop, installed;
  before(async () => {
    [installed, { browser, stop }] = await Promise.all([install(), startWebKit(programs, home)]);
  });
  after(() => stop?.());

  const shown = (selector, text) => findDeep(browser, selector, text);
  const drawn = (lines) => shown(`tensorpane-chart[data-lines="${lines}"]`);
  const click = async (selector, text) =>
    browser
      .actions()
      .click(await shown(selector, text))
      .perform();
  const zoom = () => browser.executeScript(() => document.querySelector('tensor-pane').view.zoom);
  const serve = async (t, dir) => (await serving(t, spawn(installed.command, [dir, '--port=0', '--no-open']))).url;

  async function showsSample() {
    await drawn(6);
    await click('[role=tab]', 'Compare');
    await shown('*', '95.5% against 96%');
  }

  test("the command's page draws, saves a report, and that opens from disk", async (t) => {
    t.diagnostic(`WebKitGTK ${(await browser.getCapabilities()).getBrowserVersion()}`);
    await browser.get(await serve(t, sweep));
    await showsSample();
    await click('[role=tab]', 'client_work');
    await click('button', 'Export');
    await click('button', 'Save report');
    await click('button.primary', 'Save');
    const name = await browser.wait(() => readdirSync(home).find((name) => name.endsWith('.html')), PATIENCE);
    const report = join(home, name);
    assert.deepEqual(await rowsIn(await open(t, embeddedIn(readFileSync(report, 'utf8')))), expectedRows('tff-fedavg'));
    await browser.get(pathToFileURL(report).href);
    await showsSample();
  });

  test('a chart gives values, zooms past its edge, and goes back', async (t) => {
    await browser.get(await serve(t, logsOf('tff-fedavg')));
    await drawn(6);
    const origin = await shown('.u-over');
    const { width } = await origin.getRect();
    await browser.actions().move({ origin }).perform();
    await shown('[role=tooltip]', 'seed0');
    const at = (share) => ({ origin, x: Math.round((share - 0.5) * width) });
    await browser.actions().move(at(0.8)).press().move(at(0.9)).move(at(1.1)).release().perform();
    const [from, to] = await browser.wait(zoom, PATIENCE);
    assert.ok(from > 0.7 * to && from < 0.9 * to, `${from} to ${to}`);
    await browser.navigate().back();
    await browser.wait(async () => (await zoom()) === null, PATIENCE);
  });

  async function pick(path) {
    await browser.get(pathToFileURL(join(installed.project, 'node_modules/tensorpane/dist/tensorpane.html')).href);
    await shown('button');
    const input = await browser.executeScript(() =>
      document.querySelector('tensor-pane').shadowRoot.querySelector('#files'),
    );
    await input.sendKeys(fixture(path));
  }

  test('the page on disk reads a picked file', async () => {
    await pick('duckdb/long.csv');
    await drawn(2);
  });

  test("the page on disk reads MLflow's database", async () => {
    await pick('trackers/mlflow-3.19-sqlite/logs/mlflow.db');
    await drawn(3);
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
    await browser.get(url);
    await showsSample();
    assert.ok(paths.includes('/lib/worker.js'));
  });
});
