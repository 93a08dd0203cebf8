// Trackers' stores are followed while they are written, and are never touched.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { folderOf, open, range, write } from './logs-support.mjs';
import { importSource } from './source-support.mjs';
import { assertAsItsClientReads, assertFollows, copyOf, filesIn, pathLike, sql, storeOf } from './trackers-support.mjs';

const stepsOf = async (logs, run, tag) => [...(await logs.scalars(run, tag)).steps];

for (const name of ['wandb-0.32', 'mlflow-3.19-files', 'dvclive-3.49', 'trackio-0.47-inbox', 'trackio-0.47']) {
  test(`${name} arrives in halves, with its last files first`, async (t) => {
    const folder = folderOf(t);
    const logs = await open(t, folder);
    const files = Object.entries(filesIn(storeOf(name))).reverse();
    const stride = Math.ceil(files.length / 5);
    for (const [index, [path, bytes]] of files.entries()) {
      write(folder, path, bytes.subarray(0, bytes.length >> 1));
      await logs.refresh();
      appendFileSync(join(folder, path), bytes.subarray(bytes.length >> 1));
      if (index % stride === 0) await assertFollows(t, logs, folder);
    }
    await logs.refresh();
    await assertAsItsClientReads(logs, name);
    assert.deepEqual(await logs.problems(), []);
  });
}

test('a W&B run is renamed as its file grows, and goes when its folder does', async (t) => {
  const folder = copyOf(t, 'wandb-0.32');
  const file = pathLike(folder, /rich0001\.wandb$/);
  const bytes = readFileSync(file);
  write(dirname(file), 'run-rich0001.wandb', bytes.subarray(0, 10_001));
  const logs = await open(t, folder);
  assert.equal((await logs.hparams('wandb/demo/cnn/draft')).lr, 0.1);
  assert.deepEqual(
    (await logs.problems()).map(({ kind }) => kind),
    ['unfinished'],
  );
  appendFileSync(file, bytes.subarray(10_001));
  await logs.refresh();
  await assertAsItsClientReads(logs, 'wandb-0.32');
  rmSync(pathLike(folder, /twin0002$/), { recursive: true });
  await assertFollows(t, logs, folder);
  assert.deepEqual(await logs.hparams('wandb/demo/twin'), { lr: 0.4 });
});

test('a console log is followed through a half-written line, a resume and a new start', async (t) => {
  const folder = folderOf(t);
  const file = write(folder, 'train.log', Buffer.from('starting\n'));
  const logs = await open(t, folder);
  for (const added of [
    'step 1 loss 0.5\nstep 2 loss 0.4\nstep 3 loss 0.',
    '3\n',
    'step 2 loss 0.45\nstep 3 loss 0.35\n',
  ]) {
    appendFileSync(file, added);
    await assertFollows(t, logs, folder);
  }
  assert.deepEqual([...(await logs.scalars('train.log', 'loss')).superseded], [0, 1, 1, 0, 0]);
  write(folder, 'train.log', Buffer.from(range(9, (step) => `step ${step} acc 0.${step}\n`).join('')));
  await assertFollows(t, logs, folder);
});

test("MLflow's runs are followed as they are logged to, renamed, deleted, restored and purged", async (t) => {
  const folder = copyOf(t, 'mlflow-3.19-sqlite');
  const database = join(folder, 'mlflow.db');
  const logs = await open(t, folder);
  const ofSweep = "(SELECT run_uuid FROM runs WHERE name = 'sweep')";
  const changes = [
    [
      `INSERT INTO metrics VALUES ('score', 0.5, 1000, ${ofSweep}, 1, 0)`,
      `INSERT INTO params VALUES ('late', '1', ${ofSweep})`,
    ],
    ["UPDATE tags SET value = 'search' WHERE value = 'sweep'"],
    ["UPDATE runs SET lifecycle_stage = 'deleted' WHERE name = 'sweep'"],
    ["UPDATE runs SET lifecycle_stage = 'active'"],
    [`DELETE FROM metrics WHERE run_uuid = ${ofSweep}`, "DELETE FROM runs WHERE name = 'sweep'", 'VACUUM'],
  ];
  const seen = [];
  for (const statements of changes) {
    sql(database, ...statements);
    await assertFollows(t, logs, folder);
    seen.push(
      (await logs.runs())
        .filter((run) => /trial|deleted/.test(run))
        .join(' ')
        .replaceAll('mlflow.db/1e-3/', ''),
    );
  }
  assert.deepEqual(seen, ['sweep/trial', 'search/trial', 'trial', 'deleted search/trial', 'deleted trial']);
});

test("Trackio's runs are followed as they are renamed and deleted", async (t) => {
  const folder = copyOf(t, 'trackio-0.47');
  const logs = await open(t, folder);
  const inAll = (statement) =>
    ['metrics', 'configs', 'system_metrics'].map((table) => statement.replace('TABLE', table));
  sql(join(folder, 'demo.db'), ...inAll("UPDATE TABLE SET run_name = 'best' WHERE run_name = 'first'"));
  await assertFollows(t, logs, folder);
  assert.deepEqual(await logs.runs(), ['demo/best', 'demo/second']);
  sql(join(folder, 'demo.db'), ...inAll("DELETE FROM TABLE WHERE run_name = 'best'"));
  await assertFollows(t, logs, folder);
  assert.deepEqual(await logs.runs(), ['demo/second']);
});

/** With no timeout, it fails at once if anything holds a lock. It logs until its input ends. */
const TRAINER = `
import select, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], timeout=0)
connection.execute("PRAGMA synchronous = OFF")
connection.execute("PRAGMA wal_autocheckpoint = 20")
step = 0
while not select.select([sys.stdin], [], [], 0.001)[0]:
    connection.executemany(sys.argv[2], [{"step": step + i} for i in range(20)])
    connection.commit()
    step += 20
    if step == 20:
        print(flush=True)
print(step)`;

const TRAINERS = {
  'mlflow-3.19-sqlite': [
    'mlflow.db',
    'mlflow.db/1e-3/sweep',
    "INSERT INTO metrics SELECT 'live', :step, 0, run_uuid, :step, 0 FROM runs WHERE name = 'sweep'",
  ],
  'trackio-0.47': [
    'demo.db',
    'demo/third',
    `INSERT INTO metrics (run_id, timestamp, run_name, step, metrics) VALUES ('3', '', 'third', :step, '{"live":' || :step || '}')`,
  ],
};

for (const [name, [file, run, insert]] of Object.entries(TRAINERS)) {
  test(`${name} is read while a trainer commits, and no point is lost or repeated`, async (t) => {
    const folder = copyOf(t, name);
    const trainer = spawn('python3', ['-c', TRAINER, join(folder, file), insert], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    t.after(() => trainer.kill());
    let printed = '';
    trainer.stdout.on('data', (text) => (printed += text));
    await once(trainer.stdout, 'data');
    const logs = await open(t, folder);
    for (let refreshes = 0; refreshes < 40; refreshes++) {
      await logs.refresh();
      const steps = await stepsOf(logs, run, 'live');
      assert.deepEqual(steps, range(steps.length));
    }
    trainer.stdin.end();
    assert.deepEqual(await once(trainer, 'close'), [0, null]);
    await logs.refresh();
    assert.deepEqual(await stepsOf(logs, run, 'live'), range(Number(printed)));
    assert.deepEqual(await logs.problems(), []);
  });
}

test('reading changes no file and leaves none', async (t) => {
  const folder = copyOf(t, 'trackio-0.47', 'mlflow-3.19-sqlite');
  const state = () => [
    filesIn(folder),
    ['.', ...readdirSync(folder)].map((name) => statSync(join(folder, name)).mtimeMs),
  ];
  const before = state();
  const logs = await open(t, folder);
  await logs.refresh();
  await logs.close();
  assert.deepEqual(state(), before);
});

test('a refresh reads about what was added', async (t) => {
  const source = await importSource('engine/backend', 'engine/node', 'sources/bytes', 'sources/disk');
  const folder = copyOf(t, 'mlflow-2.16-sqlite', 'mlflow-2.16-files', 'wandb-0.32');
  const insert = (from, to) =>
    `WITH RECURSIVE steps(i) AS (SELECT ${from} UNION ALL SELECT i + 1 FROM steps WHERE i < ${to})
     INSERT INTO metrics SELECT 'long', i, i, run_uuid, i, 0 FROM steps, runs WHERE name = 'sweep'`;
  const lines = (from, to, line) => Buffer.from(range(to - from, (i) => line(from + i)).join(''));
  function grow(from, to) {
    sql(join(folder, 'mlflow.db'), insert(from, to - 1));
    appendFileSync(
      pathLike(folder, /^mlruns.\d{5,}.*metrics.train.loss$/),
      lines(from, to, (i) => `1 0.5 ${i}\n`),
    );
    appendFileSync(
      join(folder, 'train.log'),
      lines(from, to, (i) => `step ${i} loss 0.5\n`),
    );
  }
  grow(20, 100_000);
  // In the calling thread, where every read can be counted.
  const backend = new source.LocalBackend({
    ...source.nodeEnvironment(),
    spawn: () => undefined,
    forTrackers: async () => () => undefined,
  });
  t.after(() => backend.close());
  let bytes = 0;
  source.provideDisk(function* (...args) {
    for (const chunk of source.readDisk(...args)) {
      bytes += chunk.length ?? chunk;
      yield chunk;
    }
  });
  await backend.add(folder);
  const atFirst = bytes;
  grow(100_000, 100_010);
  await backend.refresh();
  assert.ok(bytes - atFirst < atFirst / 10, `${bytes - atFirst} bytes after ${atFirst}`);
  for (const [run, tag] of [
    ['mlflow.db/1e-3/sweep', 'long'],
    ['train.log', 'loss'],
  ]) {
    assert.equal((await backend.queryNow({ type: 'scalars', run, tag })).steps.at(-1), 100_009);
  }
});
