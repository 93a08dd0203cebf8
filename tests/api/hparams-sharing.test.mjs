// The server, a site and a report give out the values of settings files, and not one byte of their secrets.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { ask, embeddedIn, rowsIn, serve, tensorpane } from './cli-support.mjs';
import { factByRun, writeTexts } from './hparams-support.mjs';
import { curve, event, EVENTS, folderOf, header, open, value } from './logs-support.mjs';
import { filesOf } from './site-support.mjs';
import { serve as host } from './urls-support.mjs';

const SECRET = 'hunter2hunter2';
const training = curve('loss', [3, 2, 1]);
const EVENT_FILE = Buffer.concat([header(), training, event(0, 1, value.image('sample', 'picture'))]);
const json = (settings) => Buffer.from(JSON.stringify({ ...settings, api_key: SECRET }));

const MEMBERS = {
  [`run/${EVENTS}`]: EVENT_FILE,
  'run/config.json': json({ lr: 5 }),
  'run/log.csv.gz': gzipSync('step,loss\n0,1\n1,2\n'),
};

const FILES = {
  'plain/config.json': `{"lr": 1, "clip": Infinity, "best": NaN, "db": {"url": "pg://me:${SECRET}@db/x"}}`,
  'plain/args.yaml': `password: ${SECRET}\n`,
  'hydra/.hydra/config.yaml': `lr: 2\nfold: '08'\nwandb:\n  api_key: ${SECRET}\n# ${SECRET}\n`,
  'hydra/.hydra/overrides.yaml': `- wandb.api_key=${SECRET}\n`,
  'row/params.json': json({ step: 1, lr: 3 }),
  'columns/config.json': json({ step: [1, 2], lr: [4, 4] }),
  'columns/config.json.bak': json({ step: [1, 2], lr: [4, 4] }),
  'columns/training_args.json': json({
    schedule: [
      { step: 1, lr: 1 },
      { step: 2, lr: 2 },
    ],
  }),
  'gzip/config.json.gz': gzipSync(json({ step: 1, lr: 6 })),
  'idle/config.json': json({ step: 1, lr: 7 }),
  'zipped.zip': zipSync(MEMBERS),
  'stored.zip': zipSync(MEMBERS, { level: 0 }),
  'idle.zip': zipSync({ [`run/${EVENTS}`]: EVENT_FILE, 'conf/config.yaml': json({}) }),
  'nested.zip': zipSync({ [`run/${EVENTS}`]: EVENT_FILE, 'code.zip': zipSync(MEMBERS) }),
  'bad/config.yaml': `a: b: ${SECRET}\n`,
  'bad/config.json': `{"step": 1, "lr": 1, "key": ${SECRET}`,
  'bad/params.json': `${json({ step: 1, lr: 1 })}\n${json({ step: 2, lr: 1 })}\n`,
};

const EXPECTED = {
  bad: {},
  columns: { step: [1, 2], lr: [4, 4] },
  gzip: { step: 1, lr: 6 },
  'hydra/tb': { lr: 2, fold: '08', wandb: {} },
  'idle/run': { step: 1, lr: 7 },
  'nested/run': {},
  plain: { lr: 1, clip: Infinity, best: NaN, db: { url: 'pg://db/x' } },
  row: { step: 1, lr: 3 },
  'stored/run': { lr: 5 },
  'stored/run/log.csv.gz': { lr: 5 },
  'zipped/run': { lr: 5 },
  'zipped/run/log.csv.gz': { lr: 5 },
};

function folderWithSecrets(t) {
  const runs = ['plain', 'hydra/tb', 'row', 'columns', 'gzip', 'bad'].map((run) => [run, training]);
  return writeTexts(folderOf(t, Object.fromEntries(runs)), FILES);
}

function assertNoSecret(bytes, name) {
  assert.ok(!Buffer.from(bytes).includes(SECRET.slice(0, 7)), name);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) assertNoSecret(gunzipSync(bytes), name);
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) return;
  for (const [member, inner] of Object.entries(unzipSync(bytes))) assertNoSecret(inner, `${name}/${member}`);
}

async function assertShowsAll(t, logs, folder) {
  assert.deepEqual(await factByRun(logs, 'hparams'), EXPECTED);
  assert.deepEqual(await rowsIn(logs), await rowsIn(await open(t, folder)));
  assert.equal(Buffer.from(await logs.image('zipped/run', 'sample', 0, 0)).toString(), 'picture');
  const bad = (await logs.problems()).filter(({ kind }) => kind !== 'skipped').map(({ file }) => file);
  assert.deepEqual(bad.sort(), ['bad/config.json', 'bad/config.yaml', 'bad/params.json']);
}

test('the server sends cleaned values, and no settings file by any route', async (t) => {
  const folder = folderWithSecrets(t);
  symlinkSync(join(folder, 'row/params.json'), join(folder, 'row/linked.json'));
  symlinkSync(join(folder, 'plain/args.yaml'), join(folder, 'plain/hparams.yaml'));
  const server = await serve(t, folder, '--port=0');
  const { body } = await ask(server, '/manifest.json');
  assertNoSecret(body, 'the manifest');
  const { version, files, settings } = JSON.parse(body);
  assert.equal(version, 1);
  for (const { url, size } of [...files, ...settings]) {
    const whole = await ask(server, url.slice(1));
    assert.equal(whole.body.length, size);
    assertNoSecret(whole.body, url);
    const part = await ask(server, url.slice(1), { headers: { Range: 'bytes=2-5' } });
    assert.deepEqual(part.body, whole.body.subarray(2, 6));
    assertNoSecret((await ask(server, `${url.slice(1)}?parse=`)).body, url);
  }
  for (const path of [...Object.keys(FILES), 'zipped/run/config.json', 'row/linked.json', 'plain/hparams.yaml']) {
    assert.equal((await ask(server, `/logs/${path}`)).status, 404, path);
  }
  for (const link of ['row/linked.json', 'plain/hparams.yaml']) rmSync(join(folder, link));
  await assertShowsAll(t, await open(t, server.url), folder);
});

test("the server's values follow a settings file that appears, changes and goes", async (t) => {
  const folder = folderOf(t, { a: training });
  const logs = await open(t, (await serve(t, folder, '--port=0')).url);
  const refreshed = () => logs.refresh().then(() => logs.hparams('a'));
  for (const lr of [1, 22]) {
    writeTexts(folder, { 'a/config.json': json({ lr }) });
    assert.deepEqual(await refreshed(), { lr });
  }
  rmSync(join(folder, 'a/config.json'));
  assert.deepEqual(await refreshed(), {});
});

test('an archive that is served by itself keeps its runs, and is sent whole only without settings', async (t) => {
  const plain = zipSync({ [`run/${EVENTS}`]: EVENT_FILE, 'run/hparams.yaml': Buffer.from('lr: 1') });
  const folder = writeTexts(folderOf(t), { 'secret.zip': zipSync(MEMBERS), 'plain.zip': plain });
  const secret = await serve(t, join(folder, 'secret.zip'), '--port=0');
  assert.equal((await ask(secret, '/logs/secret.zip')).status, 404);
  const expected = { run: { lr: 5 }, 'run/log.csv.gz': { lr: 5 } };
  assert.deepEqual(await factByRun(await open(t, secret.url), 'hparams'), expected);
  const whole = await ask(await serve(t, join(folder, 'plain.zip'), '--port=0'), '/logs/plain.zip');
  assert.deepEqual(whole.body, Buffer.from(plain));
});

test('a site holds cleaned values, and no secret', async (t) => {
  const folder = folderWithSecrets(t);
  for (const flags of [[], ['--copy-logs']]) {
    const site = join(folderOf(t), 'site');
    const { code, stderr } = await tensorpane('site', folder, '-o', site, ...flags);
    assert.equal(code, 0, stderr);
    assertNoSecret(Buffer.from(stderr), 'its messages');
    const files = filesOf(site);
    for (const [name, bytes] of Object.entries(files)) {
      assertNoSecret(name.startsWith('data/') && bytes[0] === 0x1f ? gunzipSync(bytes) : bytes, name);
    }
    const { url } = await host(t, files);
    await assertShowsAll(t, await open(t, url), folder);
  }
});

test('a site that is written again drops the values of a settings file that is gone', async (t) => {
  const folder = writeTexts(folderOf(t, { a: training }), { 'a/config.json': json({ lr: 1 }) });
  const site = join(folderOf(t), 'site');
  await tensorpane('site', folder, '-o', site, '--copy-logs');
  assert.equal(readdirSync(join(site, 'logs')).length, 2);
  rmSync(join(folder, 'a/config.json'));
  await tensorpane('site', folder, '-o', site, '--copy-logs');
  assert.equal(readdirSync(join(site, 'logs')).length, 1);
});

test('a report holds cleaned values, and no secret', async (t) => {
  const folder = folderWithSecrets(t);
  const path = join(folderOf(t), 'report.html');
  const { code, stderr } = await tensorpane('report', folder, '-o', path);
  assert.equal(code, 0, stderr);
  const html = readFileSync(path);
  assertNoSecret(html, 'the page');
  const embedded = embeddedIn(html.toString());
  for (const { path, bytes } of embedded) assertNoSecret(bytes, path);
  await assertShowsAll(t, await open(t, embedded), folder);
});
