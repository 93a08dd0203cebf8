// The command, reports and sites give out what the viewer shows of a tracker's store, and nothing else of it.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { ask, embeddedIn, serve, tensorpane } from './cli-support.mjs';
import { folderOf, open, write } from './logs-support.mjs';
import { askerOf, publish } from './site-support.mjs';
import { assertAsItsClientReads, copyOf, filesIn, pathLike, sql } from './trackers-support.mjs';
import { serve as host } from './urls-support.mjs';

const NAMES = ['wandb-0.32', 'mlflow-3.19-sqlite', 'mlflow-3.19-files', 'trackio-0.47', 'dvclive-3.49'];
const RAW = /s3cret|:W&B|SQLite format/;

function assertClean(bytes, name) {
  // A site's files are gzip members end to end, or images.
  const plain = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes;
  assert.doesNotMatch(plain.toString('latin1'), RAW, name);
}

async function assertServesOnlyWhatIsShown(t, server, names) {
  const { files, settings = [] } = JSON.parse((await ask(server, '/manifest.json')).body);
  for (const { url } of [...files, ...settings]) assertClean((await ask(server, url.slice(1))).body, url);
  await assertAsItsClientReads(await open(t, `${server.url}manifest.json`), ...names);
  return files.map(({ path }) => path);
}

test("the server gives out a copy of the runs, and of the stores' own files only DVCLive's metrics and images", async (t) => {
  const folder = copyOf(t, ...NAMES);
  const server = await serve(t, folder, '--port', '0');
  const listed = await assertServesOnlyWhatIsShown(t, server, NAMES);
  assert.deepEqual(
    listed.filter((path) => !/^dvclive\/(plots\/|metrics\.json)/.test(path)),
    ['trackers.tensorpane'],
  );
  for (const path of Object.keys(filesIn(folder)).filter((path) => !listed.includes(path))) {
    assert.equal((await ask(server, `/logs/${encodeURI(path)}`)).status, 404, path);
  }
});

test('an archive with a store in it is not served whole', async (t) => {
  const archive = write(folderOf(t), 'logs.zip', zipSync(filesIn(copyOf(t, ...NAMES))));
  await assertServesOnlyWhatIsShown(t, await serve(t, archive, '--port', '0'), NAMES);
});

test("a reader of the server's manifest follows a store, and never gets a console log's other lines", async (t) => {
  const folder = copyOf(t, 'trackio-0.47-inbox', 'mlflow-2.16-sqlite');
  write(folder, 'train.log', Buffer.from('export HF_TOKEN=s3cret\nstep 1 loss 0.5\nstep 2 loss 0.25\n'));
  const server = await serve(t, folder, '--port', '0');
  const logs = await open(t, `${server.url}manifest.json`);
  assert.deepEqual([...(await logs.scalars('train.log', 'loss')).values], [0.5, 0.25]);
  sql(
    join(folder, 'mlflow.db'),
    "INSERT INTO metrics SELECT 'new', 7, 0, run_uuid, 0, 0 FROM runs WHERE name = 'sweep'",
  );
  await logs.refresh();
  assert.deepEqual([...(await logs.scalars('mlflow.db/1e-3/sweep', 'new')).values], [7]);
  const { files } = JSON.parse((await ask(server, '/manifest.json')).body);
  assert.deepEqual(
    files.map(({ path }) => path),
    ['trackers.tensorpane'],
  );
  assertClean((await ask(server, '/logs/trackers.tensorpane')).body);
});

for (const flags of [[], ['--copy-logs']]) {
  test(`a site ${flags.join() || 'of pages'} has the runs and their axes, and no store`, async (t) => {
    const site = await publish(t, copyOf(t, ...NAMES), { flags });
    for (const [path, bytes] of Object.entries(filesIn(site))) if (path !== 'index.html') assertClean(bytes, path);
    const logs = await open(t, flags.length > 0 ? `${(await host(t, filesIn(site))).url}manifest.json` : site);
    await assertAsItsClientReads(logs, ...NAMES);
    const [{ tracker }] = await askerOf(logs)({ type: 'facts', runs: ['wandb/demo/cnn/final'] });
    assert.deepEqual(tracker.axes.at(-1), { tags: 'val/*', x: { tag: 'epoch' } });
  });
}

async function reportOf(t, folder, ...flags) {
  const file = join(folderOf(t), 'report.html');
  const { code, stderr } = await tensorpane('report', folder, '-o', file, ...flags);
  assert.equal(code, 0, stderr);
  return embeddedIn(readFileSync(file, 'utf8'));
}

test('a report has the runs and no store, and names no axis of a tag that it leaves out', async (t) => {
  const folder = copyOf(t, ...NAMES);
  const files = await reportOf(t, folder);
  for (const { path, bytes } of files) assertClean(bytes, path);
  await assertAsItsClientReads(await open(t, files), ...NAMES);
  const [{ bytes }] = await reportOf(t, folder, '--tag', 'val/acc');
  assert.doesNotMatch(gunzipSync(bytes).toString('latin1'), /epoch|global_step/);
});

test('an export has each point once, and is not read beside the store that it came from', async (t) => {
  const folder = copyOf(t, 'wandb-0.32', 'dvclive-3.49');
  const { stdout } = await tensorpane('export', folder, '--tag', '^train/loss$', '--run', 'twin|dvclive');
  assert.equal(stdout.trim().split('\n').length, 1 + 2 + 16);
  rmSync(join(folder, 'dvclive'), { recursive: true });
  assert.equal((await tensorpane('export', folder, '-o', join(folder, 'all.parquet'))).code, 0);
  await assertAsItsClientReads(await open(t, folder), 'wandb-0.32');
});

test('a link in the place of an image or a parameter gives nothing away', async (t) => {
  const folder = copyOf(t, 'wandb-0.32', 'mlflow-3.19-files');
  const secret = write(folderOf(t), 'id_rsa', Buffer.from('s3cret'));
  const image = pathLike(folder, /pair_/);
  rmSync(image);
  symlinkSync(secret, image);
  symlinkSync(secret, join(pathLike(folder, /tags.mlflow\.parentRunId$/), '../../params/note'));
  const logs = await open(t, folder);
  const samples = await Promise.allSettled(
    [0, 1].map((sample) => logs.image('wandb/demo/cnn/final', 'pair', 0, sample)),
  );
  assert.match(samples.find(({ reason }) => reason).reason.message, /it links to a file that is no image or sound$/);
  assert.equal((await logs.hparams('mlruns/1e-3/sweep/trial')).note, undefined);
});
