// Pages that are opened from disk, with the network off.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { configOf, embeddedIn, expectedRows, fixture, logsOf, rowsIn } from '../api/cli-support.mjs';
import { open } from '../api/logs-support.mjs';
import { drawn, drop, exportTo, showsSample, visit } from './browser.mjs';
import { install, sampleLogs, scratch, writeFiles } from './support.mjs';

const { tensorpane } = await install();
const sweep = sampleLogs();
const blank = join(scratch, 'tensorpane.html');
await tensorpane('page', '-o', blank);

async function fromDisk(t, path) {
  const page = await visit(t, pathToFileURL(path), { offline: true });
  t.after(() => assert.deepEqual(page.requests, [pathToFileURL(path).href]));
  return page;
}

const imageShown = async (page) => {
  await page.getByLabel('Search tags').fill('inputs');
  await page.waitForFunction((image) => image.naturalWidth > 0, await page.locator('img').first().elementHandle());
};

test('the page reads a dropped folder in workers', async (t) => {
  const page = await fromDisk(t, blank);
  await page.getByText('Drop a folder').waitFor();
  await drop(page, sweep);
  await showsSample(page);
  assert.ok(page.workers().length >= 3);
});

test("the command's report opens with its runs and arrays", async (t) => {
  const path = join(scratch, 'sweep.html');
  await tensorpane('report', sweep, '-o', path, '--window_title', '<b>Sweep</b>');
  const page = await fromDisk(t, path);
  await showsSample(page);
  assert.match(await page.title(), /^<b>Sweep<\/b>/);
});

test('a report shows its images, or says that it has none', async (t) => {
  const [whole, bare] = ['whole.html', 'bare.html'].map((name) => join(scratch, name));
  await tensorpane('report', logsOf('tf2-summary'), '-o', whole);
  await imageShown(await fromDisk(t, whole));
  await tensorpane('report', logsOf('tf2-summary'), '-o', bare, '--media_limit', '0');
  await (await fromDisk(t, bare)).getByText(/leaves out \d+ steps of images or audio/).waitFor();
});

test("a version 1 report's data opens in this version's page", async (t) => {
  const stored = readFileSync(fixture('reports/version-1.html'), 'utf8');
  const html = readFileSync(blank, 'utf8').replace(/<script type="application\/json"[^]*?<\/script>/, () => stored);
  await imageShown(await fromDisk(t, join(writeFiles(scratch, { 'old.html': html }), 'old.html')));
});

test('"Save report" keeps the selected runs, every point and the view, and can be saved again', async (t) => {
  let page = await fromDisk(t, blank);
  await drop(page, logsOf('tff-fedavg'));
  await drawn(page, 6);
  await page.locator('tensor-pane').evaluate((pane) => (pane.view = { runFilter: 'fedavgm', smoothing: 0.25 }));
  await page.getByRole('tab', { name: 'finalizer' }).click();
  const expected = expectedRows('tff-fedavg').filter(({ run }) => run.startsWith('fedavgm'));
  for (const name of ['first.html', 'second.html']) {
    const path = await exportTo(page, /^Save report/, join(scratch, name));
    const html = readFileSync(path, 'utf8');
    assert.deepEqual(await rowsIn(await open(t, embeddedIn(html))), expected);
    assert.equal(configOf(html).view.smoothing, 0.25);
    page = await fromDisk(t, path);
    await page.getByRole('tab', { name: 'finalizer', selected: true }).waitFor();
    await drawn(page, 3);
  }
});

test("the page exports what the command does, and opens the command's table", async (t) => {
  const page = await fromDisk(t, blank);
  await drop(page, logsOf('tff-fedavg'));
  await drawn(page, 6);
  for (const [format, item] of Object.entries({ csv: 'CSV', jsonl: 'JSON Lines', parquet: 'Parquet' })) {
    const [ours, theirs] = ['page', 'command'].map((name) => join(scratch, `${name}.${format}`));
    await tensorpane('export', logsOf('tff-fedavg'), '-o', theirs);
    assert.deepEqual(readFileSync(await exportTo(page, new RegExp(`^${item}$`), ours)), readFileSync(theirs));
  }
  assert.deepEqual(await rowsIn(await open(t, join(scratch, 'page.csv'))), expectedRows('tff-fedavg'));
  const other = await fromDisk(t, blank);
  await drop(other, fixture('duckdb/long.csv'));
  await drawn(other, 2);
});
