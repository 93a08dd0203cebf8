import assert from 'node:assert/strict';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { expectedOf, fixture } from '../api/cli-support.mjs';
import { drawn, showsSample, visit, workersEnded } from './browser.mjs';
import { host } from './host.mjs';
import { install, root, sampleLogs, writeFiles } from './support.mjs';

const { project, tensorpane } = await install();
const data = join(project, 'data');
await tensorpane('site', sampleLogs(), '-o', data);

const TAG = 'client_work/train/loss';
const STRICT = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** A dashboard of one script, in a folder of its own. */
function app(name, library, viewer, script = 'type="module" src="main.js"') {
  return writeFiles(join(project, name), {
    'index.html': `<!doctype html><output></output><tensor-pane></tensor-pane><script ${script}></script>`,
    'main.js': `
      import { meanAbsoluteError, openLogs } from '${library}';
      import '${viewer}';
      window.openLogs = openLogs;
      openLogs('/logs/').then(async (logs) => {
        const { values } = await logs.scalars('fedavg/seed0', '${TAG}');
        const pane = Object.assign(document.querySelector('tensor-pane'), { logs });
        pane.style.height = '800px';
        document.querySelector('output').value = JSON.stringify([meanAbsoluteError([1, 5], [2, 2]), values.at(-1)]);
      });`,
  });
}

function withLogs(folder) {
  cpSync(data, join(folder, 'logs'), { recursive: true });
  return folder;
}

/** SQLite and the trackers' readers are chunks of their own, with workers of their own. */
async function readsDatabase(page) {
  const [store, run] = ['trackers/trackio-0.5', 'demo/first'];
  const read = async ([base64, run]) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const logs = await window.openLogs({ path: 'demo.db', bytes });
    const { values } = await logs.scalars(run, 'train/loss');
    await logs.close();
    return [...values];
  };
  const expected = JSON.parse(readFileSync(fixture(`${store}/expected.json`), 'utf8'))[run].scalars['train/loss'];
  assert.deepEqual(
    await page.evaluate(read, [readFileSync(fixture(`${store}/logs/demo.db`), 'base64'), run]),
    expected.map(([, value]) => value),
  );
}

async function works(t, url, { workers = true, ...options } = {}) {
  const page = await visit(t, url, options);
  await showsSample(page);
  const last = expectedOf('tff-fedavg')['fedavg/seed0'].scalars[TAG].values.at(-1);
  assert.deepEqual(JSON.parse(await page.locator('output').first().innerText()), [2, last]);
  // One stores, and one has run the panel's task.
  if (workers) assert.ok(page.workers().length >= 2, `${page.workers().length} workers`);
  else await workersEnded(page);
  await readsDatabase(page);
  return page;
}

const viteConfig = (folder) => ({ root: folder, configFile: false, logLevel: 'error' });

async function viteBuild(folder) {
  await vite.build(viteConfig(folder));
  return withLogs(join(folder, 'dist'));
}

async function viteDev(t, folder) {
  withLogs(join(folder, 'public'));
  const server = await vite.createServer({
    ...viteConfig(folder),
    cacheDir: join(folder, 'node_modules/.vite'),
    server: { host: '127.0.0.1', port: 0 },
  });
  t.after(() => server.close());
  return (await server.listen()).resolvedUrls.local[0];
}

async function webpackBuild(folder) {
  const stats = await promisify(webpack)({
    mode: 'production',
    context: folder,
    entry: './main.js',
    output: { path: join(folder, 'out') },
  });
  const { errors, warnings } = stats.toJson('errors-warnings');
  assert.deepEqual([...errors, ...warnings.filter(({ message }) => !/size limit|performance/.test(message))], []);
  return withLogs(folder);
}

const ENTRIES = { default: ['tensorpane', 'tensorpane/viewer'], slim: ['tensorpane/slim', 'tensorpane/slim/viewer'] };

for (const [kind, entries] of Object.entries(ENTRIES)) {
  const headers = kind === 'slim' ? STRICT : {};

  test(`${kind}: Vite's build`, async (t) => {
    await works(t, (await host(t, await viteBuild(app(`vite-${kind}`, ...entries)), { headers })).url);
  });

  test(`${kind}: Vite's development server`, async (t) => {
    await works(t, await viteDev(t, app(`dev-${kind}`, ...entries)), { allow: /404/ });
  });

  test(`${kind}: webpack`, async (t) => {
    await works(
      t,
      (await host(t, await webpackBuild(app(`webpack-${kind}`, ...entries, 'src="out/main.js"')), { headers })).url,
    );
  });
}

test('esbuild', async (t) => {
  const folder = app('esbuild', ...ENTRIES.default, 'src="out.js"');
  const { warnings } = await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ['main.js'],
    bundle: true,
    outfile: 'out.js',
  });
  assert.deepEqual(warnings, []);
  await works(t, (await host(t, withLogs(folder))).url);
});

const dist = join(project, 'node_modules/tensorpane/dist');

test('a module script from another origin', async (t) => {
  const cdn = await host(t, dist, { base: '/npm/tensorpane/', headers: { 'Access-Control-Allow-Origin': '*' } });
  await works(t, (await host(t, withLogs(app('cdn', `${cdn.url}index.js`, `${cdn.url}viewer.js`)))).url);
});

function copied(name, library, viewer) {
  const folder = withLogs(app(name, `./lib/${library}.js`, `./lib/${viewer}.js`));
  cpSync(dist, join(folder, 'lib'), { recursive: true });
  return folder;
}

test('slim as plain files, under a strict policy and with Trusted Types', async (t) => {
  const folder = copied('plain-slim', 'slim', 'slim-viewer');
  const page = await works(t, (await host(t, folder, { headers: STRICT })).url);
  for (const tab of await page.getByRole('tab').all()) await tab.click();
  const headers = {
    'Content-Security-Policy': `${STRICT['Content-Security-Policy']}; require-trusted-types-for 'script'`,
  };
  await works(t, (await host(t, folder, { headers })).url, { workers: false, allow: /TrustedScriptURL/ });
});

test('where a policy refuses its workers, the default entry works without them', async (t) => {
  const { url } = await host(t, copied('plain', 'index', 'viewer'), { headers: STRICT });
  await works(t, url, { workers: false, allow: /worker from 'blob:/ });
});

test('the React example', async (t) => {
  const folder = join(project, 'react');
  cpSync(join(root, 'examples/react'), folder, {
    recursive: true,
    filter: (path) => !/react.(node_modules|dist)$/.test(path),
  });
  for (const name of ['react', 'react-dom'])
    symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name));
  const page = await visit(t, (await host(t, await viteBuild(folder))).url);
  await drawn(page.locator('tensor-pane'), 6);
  await drawn(page.locator('tensor-chart'), 6);
  await page.getByRole('heading', { name: '6 runs' }).waitFor();
  await page.getByRole('tab', { name: 'finalizer' }).click();
  await page.getByText('Open tab: tag:finalizer').waitFor();
  await page.getByRole('button', { name: 'Reset view' }).click();
  await page.getByRole('tab', { name: 'client_work', selected: true }).waitFor();
});

test('the live example', async (t) => {
  cpSync(join(root, 'examples/live/index.html'), join(project, 'index.html'));
  const page = await visit(t, (await host(t, project)).url);
  await page.getByRole('tab', { name: 'model_metrics', selected: true }).waitFor();
  await drawn(page, 2);
  await page.waitForFunction(() => /Round ([5-9]|\d\d)/.test(document.querySelector('output').value));
  const { steps, values } = await page.locator('tensor-pane').evaluate(async ({ logs }) => {
    const { steps, values } = await logs.scalars('train', 'model_metrics/loss');
    return { steps: [...steps], values: [...values] };
  });
  assert.deepEqual(steps.slice(0, 5), [1, 2, 3, 4, 5]);
  assert.ok(values[4] < values[0]);
});
