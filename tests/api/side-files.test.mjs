// What other programs leave beside logs. The names are as those programs make them.
import assert from 'node:assert/strict';
import { readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { testCases } from './cases-support.mjs';
import { ask, serve, tensorpane } from './cli-support.mjs';
import { contents, curve, folderOf, header, open, write } from './logs-support.mjs';
import { load } from './tables-support.mjs';

testCases('files');

const EVENTS = 'events.out.tfevents.1700000000.host.4242.0';
const LOGS = {
  [EVENTS]: Buffer.concat([header(), curve('loss', [3, 2])]),
  'metrics.csv': Buffer.from('step,a\n1,5\n'),
};
const LOSS = {
  loss: [
    [0, 3],
    [1, 2],
  ],
};
const RUNS = { run: LOSS, 'run/metrics.csv': { a: [[1, 5]] } };
const ORIGINALS = Object.fromEntries(Object.entries(LOGS).map(([name, bytes]) => [`run/${name}`, bytes]));

/** No log is named so, whatever lies beside it. */
const UNMISTAKABLE = `
  .NAME.Ab12Cd .NAME.x7k2p9 .NAME.q3ZtR81mWx .rsync-partial/NAME .~tmp~/NAME
  ../.cache/huggingface/download/run/NAME.metadata ../.cache/huggingface/download/run/NAME.lock
  NAME:Zone.Identifier NAME\uf03aZone.Identifier NAME:com.dropbox.attrs ._NAME .NAME.crc NAME._COPYING_
  .NAME.swp .NAME.swo .NAME.un~ .#NAME #NAME# .~lock.NAME# ~$NAME NAME___jb_tmp___ .goutputstream-K3X9Q2
  NAME.crdownload NAME.download/NAME NAME.filepart NAME.aria2 NAME.3f9a01bc.partial NAME_.gstmp NAME.6eCbA1f2
  .syncthing.NAME.tmp ~syncthing~NAME.tmp ../.stversions/run/NAME .nfs000000000123abcd00000001 NAME.dvc`;
/** A real log may be named so. */
const BESIDE_ORIGINAL = 'NAME~ NAME.bak NAME.orig NAME.old NAME.~1~ NAME.tmp NAME.lock NAME.part NAME.0a1b2c3d';

function named(patterns) {
  const copies = (pattern) =>
    Object.entries(LOGS).map(([name, bytes]) => {
      const path = pattern.replaceAll('NAME', () => name);
      return [path.startsWith('../') ? path.slice(3) : `run/${path}`, bytes];
    });
  return Object.fromEntries(patterns.trim().split(/\s+/).flatMap(copies));
}

const CLUTTERED = {
  ...ORIGINALS,
  ...named(UNMISTAKABLE),
  ...named(BESIDE_ORIGINAL),
  'run/metrics.sync-conflict-20240131-101500-ABCDEF7.csv': LOGS['metrics.csv'],
  [`run/${EVENTS.replace('.', '.x_3Ab-Q9.')}.part`]: LOGS[EVENTS],
};

function folderWith(t, files) {
  const folder = folderOf(t);
  for (const [path, bytes] of Object.entries(files)) write(folder, path, bytes);
  return folder;
}

const SOURCES = {
  'a folder': folderWith,
  'a zip archive': (_, files) => ({ path: 'logs.zip', bytes: zipSync(files) }),
  'files in memory': (_, files) => Object.entries(files).map(([path, bytes]) => ({ path, bytes })),
};
const notSkipped = (problems) => problems.filter((problem) => !problem.startsWith('skipped'));

for (const [name, sourceOf] of Object.entries(SOURCES)) {
  test(`side files in ${name} are not logs`, async (t) => {
    const { runs, problems } = await load(sourceOf(t, CLUTTERED));
    assert.deepEqual([runs, notSkipped(problems)], [RUNS, []]);
    assert.ok(problems.includes('skipped run/metrics.csv.bak: a backup of metrics.csv; open it by itself to read it'));
  });

  test(`nor are they in ${name} before the original has arrived`, async (t) => {
    const { runs, problems } = await load(sourceOf(t, { ...named(UNMISTAKABLE), [`other/${EVENTS}`]: LOGS[EVENTS] }));
    assert.deepEqual([runs, notSkipped(problems)], [{ other: LOSS }, []]);
    assert.match(problems.join('\n'), /^skipped run\/metrics.csv.crdownload: an unfinished copy or download/m);
  });
}

test('logs with names that resemble those of side files are read', async (t) => {
  const suffixes = ['.v2', '.bak', '.old', '.tmp', '.part', '.partial', '.metadata', '.20240131', '.deadbeef', '~'];
  const paths = [
    ...suffixes.map((suffix, i) => `suffix${i}/${EVENTS}${suffix}`),
    'hidden/.events.out.tfevents.1700000000.myhost',
    'container/events.out.tfevents.1700000000.0a1b2c3d',
    `.experiments/${EVENTS}`,
    `.cache/huggingface/hub/models--a--b/snapshots/0a1b/runs/${EVENTS}`,
    `run.bak/${EVENTS}`,
    `model.download/${EVENTS}`,
  ];
  const tables = [
    'a/metrics.csv.bak',
    'b/.metrics.ndjson',
    'c/metrics.csv',
    'c/metrics.csv.1',
    'c/metrics.csv.20240131',
  ];
  const files = [...paths.map((path) => [path, LOGS[EVENTS]]), ...tables.map((path) => [path, LOGS['metrics.csv']])];
  const { runs, problems } = await load(folderWith(t, Object.fromEntries(files)));
  const expected = [...paths.map((path) => path.slice(0, path.lastIndexOf('/'))), ...tables];
  assert.deepEqual([Object.keys(runs).sort(), problems], [expected.sort(), []]);
});

test('what the user names is read, unless it was only selected along with its original', async (t) => {
  const run = join(folderWith(t, CLUTTERED), 'run');
  const runsOf = async (...names) => Object.keys((await load(names.map((name) => join(run, name)))).runs).sort();
  assert.deepEqual(await runsOf(`.${EVENTS}.Ab12Cd`), [`.${EVENTS}.Ab12Cd`]);
  assert.deepEqual(await runsOf('metrics.csv.crdownload'), ['metrics.csv.crdownload']);
  assert.deepEqual(await runsOf('.rsync-partial'), ['.', 'metrics.csv']);
  assert.deepEqual(await runsOf('metrics.csv', 'metrics.csv.bak'), ['metrics.csv', 'metrics.csv.bak']);
  assert.deepEqual(await runsOf(EVENTS, `${EVENTS}:Zone.Identifier`, `.${EVENTS}.Ab12Cd`), [EVENTS]);
});

test('a live view follows a copy that rsync completes, and a backup that gets its original back', async (t) => {
  const folder = folderWith(t, named('.NAME.Ab12Cd NAME.bak'));
  const logs = await open(t, folder);
  assert.deepEqual(await logs.runs(), ['run', 'run/metrics.csv.bak']);
  for (const name of Object.keys(LOGS)) renameSync(join(folder, `run/.${name}.Ab12Cd`), join(folder, 'run', name));
  await logs.refresh();
  assert.deepEqual(await logs.runs(), Object.keys(RUNS));
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
});

test('side files are neither served nor put into a site', async (t) => {
  const folder = folderWith(t, CLUTTERED);
  symlinkSync('user@host.4242', join(folder, 'run/.#train.csv'));
  const pathsIn = (manifest) => JSON.parse(manifest).files.map(({ path }) => path);
  const server = await serve(t, folder, '--port', '0');
  assert.deepEqual(pathsIn((await ask(server, '/manifest.json')).body), Object.keys(ORIGINALS));
  assert.equal((await ask(server, `/logs/run/.${EVENTS}.Ab12Cd`)).status, 404);
  const site = folderOf(t);
  assert.equal((await tensorpane('site', folder, '-o', site, '--copy-logs')).code, 0);
  assert.deepEqual(pathsIn(readFileSync(join(site, 'manifest.json'))), Object.keys(ORIGINALS));
});
