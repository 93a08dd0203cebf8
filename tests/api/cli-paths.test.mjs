// The paths that TensorBoard's users give the command, and links among the logs.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { ask, CLI, finished, fixture, serve, tensorpane } from './cli-support.mjs';
import { curve, event, EVENTS, folderOf, header, open, value, write } from './logs-support.mjs';

const PRIVATE = 'not for the browser';
const ARRAY = fixture('vectors/samples/digits-labels.npy');
const manifestOf = async (server) => JSON.parse((await ask(server, '/manifest.json')).body);
const pathsOf = async (server) => (await manifestOf(server)).files.map(({ path }) => path);
const namesIn = ({ stdout }) => JSON.parse(stdout).runs.map(({ name }) => name);

test('a directory that does not exist yet is waited for, by the server only', async (t) => {
  const parent = folderOf(t, { 'there/run': curve('loss', [1]) });
  const later = join(parent, 'not/yet');
  const alone = await serve(t, '--logdir', later, '--port=0');
  const among = await serve(t, `--logdir_spec=a:${join(parent, 'there')},b:${later}`, '--port=0');
  assert.match((await manifestOf(alone)).problems[0].message, /yet does not exist yet; waiting/);
  assert.deepEqual(await pathsOf(among), [`a/run/${EVENTS}`]);
  assert.equal((await tensorpane('inspect', later)).code, 1);

  write(later, `run/${EVENTS}`, header(), curve('loss', [2]));
  assert.deepEqual([await pathsOf(alone), (await manifestOf(alone)).problems], [[`run/${EVENTS}`], []]);
  assert.deepEqual(await pathsOf(among), [`a/run/${EVENTS}`, `b/run/${EVENTS}`]);
  assert.equal((await alone.stop()).stderr, `tensorpane: ${later} does not exist yet; waiting for it\n`);
});

test('an empty path is refused, and so is a bucket in a spec', async () => {
  for (const args of [['--logdir', ''], ['--logdir='], ['inspect', ''], ['--event_file='], ['--logdir_spec=a:']]) {
    const { code, stderr } = await tensorpane(...args);
    assert.equal(code, 2, args.join(' '));
    assert.match(stderr, /is a variable unset/);
  }
  assert.match((await tensorpane('--logdir_spec=gs://bucket/logs')).stderr, /only local paths/);
});

test('a drive is no name in --logdir_spec, and --version_tb gives the version', async (t) => {
  const cwd = folderOf(t, { 'C:/logs/run': curve('loss', [1]) });
  const inspect = (spec) =>
    finished(spawn(process.execPath, [CLI, 'inspect', '--json', '--logdir_spec', spec], { cwd }));
  assert.deepEqual(namesIn(await inspect('C:/logs')), ['run']);
  assert.deepEqual(namesIn(await inspect(`old:C:/logs,a:${join(cwd, 'C:/logs')}`)), ['a/run', 'old/run']);
  assert.deepEqual(await tensorpane('--version_tb'), await tensorpane('--version'));
});

test('linked logs, folders, arrays and settings are served, the settings without their secrets', async (t) => {
  const [folder, store] = [folderOf(t), folderOf(t, { run: curve('loss', [1]) })];
  symlinkSync(join(store, 'run'), join(folder, 'linked'));
  cpSync(ARRAY, join(store, 'blob'));
  write(store, 'base.yml', Buffer.from(`lr: 0.5\napi_key: ${PRIVATE}\n`));
  write(folder, 'own/notes.txt');
  const links = { [EVENTS]: `run/${EVENTS}`, 'labels.npy': 'blob', 'hparams.yaml': 'base.yml' };
  for (const [name, target] of Object.entries(links)) symlinkSync(join(store, target), join(folder, 'own', name));
  const server = await serve(t, folder, '--port=0');
  assert.deepEqual((await ask(server, '/logs/own/labels.npy')).body, readFileSync(ARRAY));
  assert.equal(String((await ask(server, '/logs/own/hparams.yaml')).body), '{"lr":0.5}');
  const logs = await open(t, server.url);
  assert.deepEqual([await logs.runs(), await logs.hparams('own')], [['linked', 'own'], { lr: 0.5 }]);

  const site = join(folderOf(t), 'site');
  assert.equal((await tensorpane('site', folder, '-o', site)).code, 0);
  assert.deepEqual(await (await open(t, site)).hparams('own'), { lr: 0.5 });
  assert.equal((await tensorpane('site', folder, '-o', site, '--copy-logs')).code, 0);
  const written = readdirSync(site, { recursive: true, withFileTypes: true }).filter((item) => item.isFile());
  const texts = written.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  assert.ok(texts.some((text) => text.includes('"lr":0.5')) && !texts.some((text) => text.includes(PRIVATE)));
});

test('a link to what is no log is not sent, even if that has the same name', async (t) => {
  const [folder, outside] = [folderOf(t, { run: curve('loss', [1]) }), folderOf(t)];
  const names = [EVENTS, `${EVENTS}.gz`, 'array.npy', 'hparams.yaml', 'projector_config.pbtxt'];
  for (const name of names) {
    const text = Buffer.from(`${PRIVATE}: [`);
    symlinkSync(write(outside, name, name.endsWith('.gz') ? gzipSync(text) : text), join(folder, name));
  }
  const server = await serve(t, folder, '--port=0');
  const { files, problems } = await manifestOf(server);
  assert.deepEqual([files.length, problems.map(({ file }) => file).sort()], [1, names.toSorted()]);
  assert.ok(!JSON.stringify(problems).includes(PRIVATE));
  for (const name of names) assert.equal((await ask(server, `/logs/${name}`)).status, 404, name);
});

/** Logs with a picture and an array, and a way to turn either them or their folder into links to other files. */
function swappable(t) {
  const folder = folderOf(t, { run: event(0, 1, value.image('picture', 'public')) });
  const outside = folderOf(t, { run: event(0, 1, value.image('picture', PRIVATE)) });
  cpSync(ARRAY, join(folder, 'run/array.npy'));
  write(outside, 'run/array.npy', Buffer.from(PRIVATE));
  function swap(...paths) {
    for (const path of paths) {
      rmSync(join(folder, path), { recursive: true });
      symlinkSync(join(outside, path), join(folder, path));
    }
  }
  return { folder, swap };
}

for (const paths of [[`run/${EVENTS}`, 'run/array.npy'], ['run']]) {
  test(`${paths[0]}, replaced by a link after it was listed, is not read`, async (t) => {
    const { folder, swap } = swappable(t);
    const [server, logs] = [await serve(t, folder, '--port=0', '--reload_interval=0'), await open(t, folder)];
    await manifestOf(server);
    swap(...paths);
    for (const name of [EVENTS, 'array.npy']) {
      const { status, body } = await ask(server, `/logs/run/${name}`);
      assert.deepEqual([status, String(body).includes(PRIVATE)], [404, false]);
    }
    const { backend } = logs[Symbol.for('tensorpane.connection.1')]();
    await assert.rejects(
      backend.queryNow({ type: 'attachment', path: 'run/array.npy' }),
      /replaced after it was listed/,
    );
    await assert.rejects(logs.image('run', 'picture', 0), /replaced after it was listed/);
  });
}

test('a log that is replaced by a plain file, as rsync does it, is still sent', async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1]) });
  const server = await serve(t, folder, '--port=0');
  await manifestOf(server);
  renameSync(write(folder, 'copy', header(), curve('loss', [1, 2])), join(folder, 'run', EVENTS));
  assert.deepEqual((await ask(server, `/logs/run/${EVENTS}`)).body, readFileSync(join(folder, 'run', EVENTS)));
});
