// Other trackers' stores open with the values that their own clients give, from every kind of source.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { testCases } from './cases-support.mjs';
import { contents, curve, EVENTS, folderOf, header, open, range, write } from './logs-support.mjs';
import { assertAsItsClientReads, copyOf, filesIn, pathLike, sql, storeOf, STORES } from './trackers-support.mjs';
import { manifestOf, serve } from './urls-support.mjs';

testCases('trackers');

const SOURCES = {
  'a folder': (_, folder) => folder,
  'a zip archive': (_, folder) => ({ path: 'logs.zip', bytes: zipSync(filesIn(folder)) }),
  'files in memory': (_, folder) => Object.entries(filesIn(folder)).map(([path, bytes]) => ({ path, bytes })),
  async 'a host'(t, folder) {
    const files = filesIn(folder);
    return `${(await serve(t, { ...files, 'manifest.json': manifestOf(files) })).url}manifest.json`;
  },
};

for (const name of STORES) {
  for (const [kind, sourceOf] of Object.entries(SOURCES)) {
    test(`${name}, as ${kind}`, async (t) => {
      const logs = await open(t, await sourceOf(t, storeOf(name)));
      await assertAsItsClientReads(logs, name);
      // Loose files do not show whether a database's log of latest rows was left behind.
      const isLooseDatabase = name === 'trackio-0.5' && kind === 'files in memory';
      assert.deepEqual(
        (await logs.problems()).map(({ message }) => message),
        isLooseDatabase ? ['its latest rows may be in demo.db-wal; open its folder to read those too'] : [],
      );
    });
  }
}

const text = (...lines) => Buffer.from(lines.map((line) => `${line}\n`).join(''));
const valuesOf = async (logs, run, tag) => [...(await logs.scalars(run, tag)).values];

test('stores of every kind share a folder and a chart with event files', async (t) => {
  const names = ['wandb-0.32', 'mlflow-3.19-sqlite', 'mlflow-2.16-files', 'trackio-0.47', 'dvclive-3.49'];
  const folder = copyOf(t, ...names);
  await assertAsItsClientReads(await open(t, folder), ...names);
  write(folder, `events/${EVENTS}`, header(), curve('train/loss', [3, 2]));
  const runs = ['events', 'wandb/demo/twin', 'mlflow.db/1e-3/sweep/trial'];
  const { curves } = await (await open(t, folder)).curves(runs.map((run) => ({ run, tag: 'train/loss' })));
  assert.deepEqual(
    curves.map(({ y }) => [y.length, y[0]]),
    [
      [2, 3],
      [1, 0.3],
      [12, 3.3],
    ],
  );
});

test('the same store twice keeps its runs apart, and one can be removed', async (t) => {
  const logs = await open(t, copyOf(t, 'wandb-0.32'));
  const alone = await contents(logs);
  await logs.add(copyOf(t, 'wandb-0.32'));
  const [, second] = await logs.sources();
  assert.equal((await logs.runs()).filter((run) => run.startsWith(`${second}/wandb/`)).length, 4);
  assert.deepEqual(await valuesOf(logs, 'wandb/demo/twin', 'train/loss'), [0.3]);
  await logs.remove(second);
  assert.deepEqual(await contents(logs), alone);
});

test("notes and labels are a run's text, without secrets", async (t) => {
  const logs = await open(t, copyOf(t, 'wandb-0.32', 'mlflow-3.19-files'));
  const notesOf = async (run) => (await logs.text(run, 'notes')).values;
  assert.deepEqual(await notesOf('wandb/demo/cnn/final'), ['Tried a *lower* rate.\n\nJob type: train\n\nTags: base']);
  assert.deepEqual(await notesOf('mlruns/1e-3/twin'), ['The *first* try.\n\nTags: team = vision']);
  const notDrawn = (await logs.tags('wandb/demo/cnn/final')).filter(({ kind }) => kind === 'other');
  assert.deepEqual(
    notDrawn.map(({ tag, plugin }) => `${tag}: ${plugin}`),
    ['ok: booleans', 'page: html-file', 'phase: strings'],
  );
});

for (const [how, make] of Object.entries({
  link: symlinkSync,
  copy: (from, to) => cpSync(from, to, { recursive: true }),
})) {
  test(`W&B's latest-run is not counted twice, as a ${how}`, async (t) => {
    const folder = copyOf(t, 'wandb-0.32');
    make(pathLike(folder, /rich0001$/), join(folder, 'wandb/latest-run'));
    const logs = await open(t, folder);
    await assertAsItsClientReads(logs, 'wandb-0.32');
    assert.deepEqual(await logs.problems(), []);
  });
}

test("a synced W&B run's own files are no logs, but those that its script saved are", async (t) => {
  const folder = copyOf(t, 'wandb-0.32');
  const run = pathLike(folder, /rich0001$/).replace('offline-run', 'run');
  renameSync(pathLike(folder, /rich0001$/), run);
  write(run, 'files/output.log', text('step 1 loss 0.5', 'step 2 loss 0.25'));
  write(run, 'files/wandb-summary.json', text('{"loss": 0.25, "_step": 2}'));
  write(run, 'files/config.yaml', text('lr:', '  value: 1'));
  write(run, 'run-rich0001.wandb.synced');
  await assertAsItsClientReads(await open(t, folder), 'wandb-0.32');
  write(run, 'files/scores.csv', text('step,bleu', '1,20'));
  assert.equal((await (await open(t, folder)).runs()).filter((name) => name.endsWith('files/scores.csv')).length, 1);
});

test('a W&B file opens by itself, gzipped too, and says which images it lacks', async (t) => {
  const file = pathLike(storeOf('wandb-0.32'), /rich0001\.wandb$/);
  for (const source of [file, { path: 'run.wandb.gz', bytes: gzipSync(readFileSync(file)) }]) {
    const logs = await open(t, source);
    assert.equal((await valuesOf(logs, 'demo/cnn/final', 'train/loss')).length, 40);
    const [problem, ...others] = await logs.problems();
    assert.deepEqual([problem.kind, others], ['skipped', []]);
    assert.match(problem.message, /^it names 7 files not found among its media, such as files\/media\/images\/sample_/);
  }
});

test('damage in a W&B file is named, and marks its run', async (t) => {
  const folder = copyOf(t, 'wandb-0.32');
  const file = pathLike(folder, /rich0001\.wandb$/);
  const bytes = readFileSync(file);
  write(dirname(file), 'run-rich0001.wandb', bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 1500));
  const logs = await open(t, folder);
  const { length } = await valuesOf(logs, 'wandb/demo/cnn/final', 'train/loss');
  assert.ok(length >= 35 && length < 40, `${length} points`);
  const [problem] = await logs.problems();
  assert.match(
    `${problem.kind} ${problem.file}: ${problem.message}`,
    /^damage .*rich0001\.wandb: a record is damaged; skipped \d+ bytes, between steps/,
  );
});

test('more images than a data set may have are all shown', async (t) => {
  const folder = copyOf(t, 'dvclive-3.49');
  const image = readFileSync(join(folder, 'dvclive/plots/images/sample/7.png'));
  for (const step of range(2500)) write(folder, `dvclive/plots/images/many/${step}.png`, image);
  assert.deepEqual([...(await (await open(t, folder)).images('dvclive', 'many')).steps], range(2500));
});

test("one of MLflow's runs or experiments opens by itself, and a damaged meta.yaml costs no points", async (t) => {
  const folder = copyOf(t, 'mlflow-3.19-files');
  const run = dirname(dirname(pathLike(folder, /tags.mlflow\.parentRunId$/)));
  assert.ok((await (await open(t, dirname(run))).runs()).includes('1e-3/sweep/trial'));
  assert.equal((await (await open(t, run)).images('trial', 'val/sample')).steps.length, 2);
  write(run, 'meta.yaml', text('name: "s3cret'));
  const logs = await open(t, folder);
  assert.equal((await valuesOf(logs, 'mlruns/1e-3/sweep/trial', 'train/loss')).length, 12);
  assert.deepEqual(
    (await logs.problems()).map(({ message }) => message),
    ['line 2: it is not valid YAML'],
  );
});

test("a run in MLflow's default experiment, whose id is 0, has that one's name", async (t) => {
  const folder = copyOf(t, 'mlflow-3.19-sqlite');
  sql(join(folder, 'mlflow.db'), "UPDATE runs SET experiment_id = 0 WHERE name = 'sweep'");
  assert.ok((await (await open(t, folder)).runs()).includes('mlflow.db/Default/sweep'));
});

test("Trackio's second run is only in the WAL, which a database on disk brings with it", async (t) => {
  const folder = copyOf(t, 'trackio-0.47');
  const database = join(folder, 'demo.db');
  assert.deepEqual(await (await open(t, database)).runs(), ['demo/first', 'demo/second']);
  const picked = await open(t, new File([readFileSync(database)], 'demo.db'));
  assert.deepEqual(await picked.runs(), ['demo/first']);
  assert.match((await picked.problems())[0].message, /^its latest rows may be in demo\.db-wal; open its folder/);
});

test('a schema that is not known gets a message with its version', async (t) => {
  const folder = copyOf(t, 'mlflow-3.19-sqlite', 'trackio-0.5');
  const messages = async () =>
    (await (await open(t, folder)).problems()).map(({ kind, file, message }) => `${kind} ${file}: ${message}`);
  sql(join(folder, 'mlflow.db'), "UPDATE alembic_version SET version_num = '0123456789ab'");
  sql(join(folder, 'demo.db'), 'PRAGMA user_version = 7');
  sql(join(folder, 'optuna.db'), 'CREATE TABLE trials (id)', 'PRAGMA user_version = 12');
  const asKnown = 'which is not known; its tables are read as those of the known versions';
  const other = "skipped optuna.db: an SQLite database, but not MLflow's or Trackio's; its schema has version 12";
  assert.deepEqual((await messages()).sort(), [
    `skipped demo.db: Trackio's schema has version 7, ${asKnown}`,
    `skipped mlflow.db: MLflow's schema has version 0123456789ab, ${asKnown}`,
    other,
  ]);
  await assertAsItsClientReads(await open(t, folder), 'mlflow-3.19-sqlite', 'trackio-0.5');

  rmSync(join(folder, 'mlflow.db'));
  sql(join(folder, 'demo.db'), 'ALTER TABLE metrics RENAME COLUMN metrics TO payload');
  const unread = "error demo.db: Trackio's schema has version 7, which is not read: it has no column metrics.metrics";
  assert.deepEqual((await messages()).filter((line) => line.includes('.db')).sort(), [unread, other]);
});

/** A database with 5,000 more points, and where in it the rows of one of them are. */
function largerDatabase(t) {
  const folder = copyOf(t, 'mlflow-2.16-sqlite');
  const database = join(folder, 'mlflow.db');
  const steps = 'WITH RECURSIVE steps(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM steps WHERE i < 4999)';
  const rows = "SELECT 'long', i + 0.5, i, run_uuid, i, 0 FROM steps, runs WHERE name = 'sweep'";
  sql(database, `${steps} INSERT INTO metrics (key, value, timestamp, run_uuid, step, is_nan) ${rows}`);
  const bytes = readFileSync(database);
  const value = Buffer.alloc(8);
  value.writeDoubleBE(2500.5);
  return { folder, bytes, page: bytes.indexOf(Buffer.concat([Buffer.from('long'), value])) & ~4095 };
}

test('a damaged page costs only its own rows, which are named', async (t) => {
  const { folder, bytes, page } = largerDatabase(t);
  const inPage = bytes.readUInt16BE(page + 3);
  write(folder, 'mlflow.db', bytes.fill(0xff, page, page + 4096));
  const logs = await open(t, folder);
  const { steps, values } = await logs.scalars('mlflow.db/1e-3/sweep', 'long');
  assert.equal(steps.length, 5000 - inPage);
  assert.ok(steps.every((step, i) => values[i] === step + 0.5));
  const [, first, last] = /^part of the table "metrics" is damaged; skipped rows (\d+) to (\d+)$/.exec(
    (await logs.problems())[0].message,
  );
  assert.equal(last - first + 1, inPage);
});

test('a database that was cut short gives the rows that it has', async (t) => {
  const { folder, bytes, page } = largerDatabase(t);
  write(folder, 'mlflow.db', bytes.subarray(0, page));
  const logs = await open(t, folder);
  assert.ok((await valuesOf(logs, 'mlflow.db/1e-3/sweep', 'long')).length > 2400);
  assert.match((await logs.problems())[0].message, /^the table "metrics" cannot be read after row \d+: /);
});

test("the runs that DVCLive's files once were still answer", async (t) => {
  const logs = await open(t, storeOf('dvclive-3.49'));
  const [train, val] = ['train', 'val'].map((split) => `dvclive/plots/metrics/${split}/loss.tsv`);
  const loss = await logs.scalars('dvclive', 'train/loss');
  assert.deepEqual(await logs.scalars(train, 'loss'), loss);
  assert.deepEqual(await logs.tags(val), [{ tag: 'loss', kind: 'scalar', plugin: 'scalars' }]);
  assert.deepEqual(await logs.hparams(val), await logs.hparams('dvclive'));
  const lines = [
    { run: train, tag: 'loss' },
    { run: val, tag: 'loss' },
    { runs: [train, val], tag: 'loss' },
  ];
  const [one, other, both] = (await logs.curves(lines)).curves;
  assert.deepEqual([one.y, other.y], [loss.values, (await logs.scalars('dvclive', 'val/loss')).values]);
  assert.deepEqual(
    both.y,
    one.y.map((value, i) => (value + other.y[i]) / 2),
  );
  const [score] = await logs.scores([lines[2]], { of: 'last' });
  assert.deepEqual(score.runs, [
    { run: train, step: 15, value: one.y[15] },
    { run: val, step: 15, value: other.y[15] },
  ]);
  assert.deepEqual(await valuesOf(logs, 'dvclive/metrics.json', 'train/loss'), [loss.values[15]]);
  await assert.rejects(logs.scalars(train, 'acc'), { name: 'KeyError' });
});

test("tables that only lie where DVCLive's do stay tables", async (t) => {
  const folder = folderOf(t);
  write(folder, 'plots/metrics/all.tsv', text('step\tloss\tacc', '0\t1\t2'));
  assert.deepEqual(await (await open(t, folder)).runs(), ['plots/metrics/all.tsv']);
});

test('a console log takes the settings beside it, and is found after a long preamble or in UTF-16', async (t) => {
  const folder = folderOf(t);
  const lines = ['iter 0: loss 4.5, time 10ms', 'iter 10: loss 3.5, time 10ms'];
  write(folder, 'a/slurm-1.out', text(...range(30_000, () => 'import torch  # the source'), ...lines));
  write(folder, 'a/config.json', text('{"lr": 0.1}'));
  write(folder, 'b/train.log', Buffer.from(`\ufeff${lines.join('\r\n')}\r\n`, 'utf16le'));
  write(folder, 'README.txt', text('Step 1: install Python 3.11', 'Step 2: install CUDA 12.1'));
  const logs = await open(t, folder);
  assert.deepEqual(await logs.runs(), ['a/slurm-1.out', 'b/train.log']);
  for (const run of await logs.runs()) assert.deepEqual(await valuesOf(logs, run, 'loss'), [4.5, 3.5]);
  assert.deepEqual(await logs.hparams('a/slurm-1.out'), { lr: 0.1 });
});

test('a gzipped console log that is still being written keeps its lines', async (t) => {
  const lines = Array.from({ length: 500 }, (_, i) => `iter ${i}: loss ${i / 8 + 0.5}`);
  const bytes = gzipSync(text(...lines)).subarray(0, -8);
  const logs = await open(t, { path: 'train.log.gz', bytes });
  assert.equal((await valuesOf(logs, 'train.log.gz', 'loss')).length, 500);
  assert.equal((await logs.problems()).length, 1);
});

test('a console log or a database changes nothing about the tables beside it', async (t) => {
  const folder = folderOf(t);
  write(folder, 'checkpoint-5/long.csv', text('run,tag,step,value', 'a,loss,1,0.5'));
  write(folder, 'train.log', text('step 1 loss 0.5', 'step 2 loss 0.25'));
  sql(join(folder, 'cache.db'), 'CREATE TABLE items (id)');
  assert.deepEqual(await (await open(t, folder)).runs(), ['a', 'train.log']);
});
