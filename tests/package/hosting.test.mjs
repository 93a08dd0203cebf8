// The page over HTTP: from the command, and from static hosts that behave well and badly.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { expectedOf, expectedRows, logsOf, rowsIn, serving } from '../api/cli-support.mjs';
import { event, EVENTS, open, range, value } from '../api/logs-support.mjs';
import { drawn, exportTo, showsSample, visit } from './browser.mjs';
import { host } from './host.mjs';
import { install, sampleLogs, scratch, writeFiles } from './support.mjs';

const { command, tensorpane } = await install();
const [sweep, site, copies] = [sampleLogs(), join(scratch, 'site'), join(scratch, 'copies')];
await tensorpane('site', sweep, '-o', site);
await tensorpane('site', sweep, '-o', copies, '--copy-logs');
await tensorpane('page', '-o', join(site, 'viewer.html'));

const eventsOf = (run) => readFileSync(join(logsOf('keras'), run, readdirSync(join(logsOf('keras'), run))[0]));
writeFiles(site, {
  'keras logs.zip': zipSync({
    [`train/${EVENTS}`]: eventsOf('train'),
    [`validation/${EVENTS}`]: eventsOf('validation'),
  }),
  [EVENTS]: eventsOf('train'),
});
const { files } = JSON.parse(readFileSync(join(copies, 'manifest.json')));
const victim = files.find(({ path }) => path.startsWith('fedavg/seed1/'));

/** The browser itself logs every request that fails. */
const FAILING = { allow: /Failed to load resource|blocked by CORS/ };
const problems = (page) => page.getByRole('list', { name: 'Problems' });
const rowsShown = async (t, page) => rowsIn(await open(t, await exportTo(page, /^CSV$/, join(scratch, 'shown.csv'))));

test('the installed command serves the viewer, under a prefix too', async (t) => {
  const { url } = await serving(t, spawn(command, [sweep, '--port=0', '--no-open', '--path_prefix=/team/board']));
  await showsSample(await visit(t, url));
});

test('a site works under a sub-path, with no special headers', async (t) => {
  const { url } = await host(t, site, { base: '/some/where/' });
  const page = await visit(t, url);
  await showsSample(page);
  assert.deepEqual(await rowsShown(t, page), expectedRows('tff-fedavg'));
  assert.ok(page.requests.every((request) => request.startsWith(url)));
});

for (const ranges of [true, false]) {
  const manner = ranges ? 'answers' : 'ignores';

  test(`?src= opens a manifest, a zip and a file from another origin that ${manner} Range`, async (t) => {
    const [home, bucket] = [
      await host(t, site),
      await host(t, site, { ranges, headers: { 'Access-Control-Allow-Origin': '*' } }),
    ];
    const page = await visit(t, 'about:blank');
    for (const [name, lines] of Object.entries({ 'manifest.json': 6, 'keras logs.zip': 2, [EVENTS]: 1 })) {
      await page.goto(`${home.url}viewer.html?src=${encodeURIComponent(bucket.url + name)}`);
      await drawn(page, lines);
    }
  });

  test(`a file of several parts is read whole from a host that ${manner} Range`, async (t) => {
    // Over 8 MiB, the size of one worker's share, and with a scalar after every 10 KB.
    const filler = value.image('filler', Buffer.alloc(10_000));
    const records = range(1000, (step) => event(step, step, value.simple('loss', step), filler));
    const folder = writeFiles(join(scratch, `large-${ranges}`), { [`logs/run/${EVENTS}`]: Buffer.concat(records) });
    await tensorpane('site', join(folder, 'logs'), '-o', join(folder, 'site'), '--copy-logs');
    const page = await visit(t, (await host(t, join(folder, 'site'), { ranges })).url);
    await drawn(page, 1);
    await page.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'detached' });
    assert.deepEqual(
      (await rowsShown(t, page)).map((row) => row.value),
      range(1000),
    );
  });
}

test('a 404 names what is missing, and the rest is shown', async (t) => {
  const intercept = ({ name, response }) => name === victim.url && response.writeHead(404).end();
  const { url } = await host(t, copies, { intercept });
  const page = await visit(t, url, FAILING);
  await drawn(page, 5);
  await problems(page)
    .getByText(new RegExp(`${victim.path}: .*404`))
    .waitFor();
  await page.goto(`${url}?src=absent.json`);
  await page
    .getByRole('alert')
    .getByText(/absent\.json.*404/)
    .waitFor();
});

test('a dropped connection is resumed, and told if it keeps dropping', async (t) => {
  let drops = 1;
  const intercept = ({ name, body, response }) => {
    if (name !== victim.url || drops-- <= 0) return false;
    response.writeHead(200, { 'Content-Length': body.length });
    response.write(body.subarray(0, 20_000), () => response.destroy());
    return true;
  };
  const page = await visit(t, (await host(t, copies, { intercept })).url, FAILING);
  await drawn(page, Object.keys(expectedOf('tff-fedavg')).length);
  await page.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'detached' });
  assert.deepEqual(await rowsShown(t, page), expectedRows('tff-fedavg'));
  assert.ok(drops < 0);

  drops = Infinity;
  await page.reload();
  await problems(page)
    .getByText(new RegExp(`${victim.path}.*(connection dropped|not answering)`))
    .waitFor();
});

test('a CORS refusal says so', async (t) => {
  const [home, bucket] = [await host(t, site), await host(t, site)];
  const page = await visit(t, `${home.url}viewer.html?src=${bucket.url}manifest.json`, FAILING);
  await page
    .getByRole('alert')
    .getByText(/does not allow this page to read it \(CORS\)/)
    .waitFor();
});
