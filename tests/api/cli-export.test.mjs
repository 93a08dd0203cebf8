import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, expectedRows, finished, fixture, logsOf, rowsIn, sorted, tensorpane } from './cli-support.mjs';
import { curve, folderOf, open, range, write } from './logs-support.mjs';

const duckdb = await import('@duckdb/node-api').catch(() => undefined);
const needsDuckdb = { skip: !duckdb && 'DuckDB has no build for this platform' };

async function sql(query) {
  const instance = await duckdb.DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(query)).getRowObjects();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

async function exported(t, source, name, ...flags) {
  const path = join(folderOf(t), name);
  const { code, stderr } = await tensorpane('export', source, '-o', path, ...flags);
  assert.equal(code, 0, stderr);
  return path;
}

const plain = ({ run, tag, step, wall_time, value }) => ({
  run,
  tag,
  step: Number(step),
  wall_time,
  value: Number(value),
});
const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const long = (t, length) =>
  folderOf(t, {
    run: curve(
      'square',
      range(length, (i) => i * i),
    ),
  });

for (const name of ['edge-nonfinite', 'edge-tags', 'edge-extreme-steps', 'keras-csv']) {
  test(`${name} is exported exactly, and reads back`, async (t) => {
    const [lines, csv] = await Promise.all(['a.json', 'a.csv'].map((file) => exported(t, logsOf(name), file)));
    assert.deepEqual(sorted(parseLines(readFileSync(lines, 'utf8')).map(plain)), expectedRows(name));
    for (const path of [lines, csv]) assert.deepEqual(await rowsIn(await open(t, path)), expectedRows(name));
  });

  test(`DuckDB reads the Parquet of ${name}`, needsDuckdb, async (t) => {
    const rows = await sql(`FROM '${await exported(t, logsOf(name), 'a.parquet')}'`);
    assert.deepEqual(sorted(rows.map(plain)), expectedRows(name));
  });
}

test('DuckDB infers the same columns from all three formats', needsDuckdb, async (t) => {
  for (const file of ['a.csv', 'a.jsonl', 'a.parquet']) {
    const path = await exported(t, logsOf('edge-resumed'), file);
    assert.deepEqual(
      (await sql(`DESCRIBE FROM '${path}'`)).map((column) => `${column.column_name} ${column.column_type}`),
      ['run VARCHAR', 'tag VARCHAR', 'step BIGINT', 'wall_time DOUBLE', 'value DOUBLE', 'superseded BOOLEAN'],
    );
    assert.deepEqual(await sql(`SELECT count(*) AS n FROM '${path}' WHERE superseded AND tag = 'loss'`), [{ n: 8n }]);
  }
});

test('Parquet of several row groups has every row', needsDuckdb, async (t) => {
  const path = await exported(t, long(t, 150_000), 'a.parquet');
  const n = 150_000n;
  const totals = await sql(`SELECT count(*) AS n, sum(value::BIGINT) AS sum FROM '${path}' WHERE value = step * step`);
  assert.deepEqual(totals, [{ n, sum: ((n - 1n) * n * (2n * n - 1n)) / 6n }]);
});

test('long tables that DuckDB wrote open', async (t) => {
  const expected = ['a', 'b, "c"'].flatMap((run, r) =>
    range(5, (step) => ({ run, tag: 'train/loss', step, wall_time: 1.7e9 + step, value: (r + 1) / 2 ** step })),
  );
  for (const file of ['long.csv', 'long.jsonl'])
    assert.deepEqual(await rowsIn(await open(t, fixture(`duckdb/${file}`))), expected);
});

test('an export goes through DuckDB and comes back', needsDuckdb, async (t) => {
  const path = await exported(t, logsOf('edge-nonfinite'), 'a.parquet');
  await sql(`COPY (FROM '${path}') TO '${path}.csv'`);
  assert.deepEqual(await rowsIn(await open(t, `${path}.csv`)), expectedRows('edge-nonfinite'));
});

test('--run and --tag filter, and standard output holds nothing but rows', async () => {
  const args = ['export', logsOf('keras'), '--format=jsonl'];
  const { stdout } = await tensorpane(...args, '--run=^VALID', '--tag=epoch_');
  const expected = expectedRows('keras').filter(({ run, tag }) => run === 'validation' && tag.startsWith('epoch_'));
  assert.deepEqual(sorted(parseLines(stdout).map(plain)), expected);
  assert.deepEqual(await tensorpane(...args, '--run=zzz'), {
    code: 1,
    stdout: '',
    stderr: 'tensorpane: no run matches "zzz"\n',
  });
});

test('a name is never a formula in a spreadsheet, and reads back as it was', async (t) => {
  const path = await exported(t, folderOf(t, { '=1+1': curve('@a,"b"', [-1]) }), 'a.csv');
  assert.equal(
    readFileSync(path, 'utf8'),
    `run,tag,step,wall_time,value,superseded\n'=1+1,"'@a,""b""",0,1000,-1,false\n`,
  );
  assert.deepEqual(await rowsIn(await open(t, path)), [
    { run: '=1+1', tag: '@a,"b"', step: 0, wall_time: 1000, value: -1 },
  ]);
});

test('damage is told, and the intact points are written', async () => {
  const { code, stdout, stderr } = await tensorpane('export', logsOf('damage-payload'), '--format=jsonl');
  assert.equal(code, 0);
  assert.match(stderr, /damage: value-byte\/.* at byte \d+/);
  assert.deepEqual(sorted(parseLines(stdout).map(plain)), expectedRows('damage-payload'));
});

test('output is written whole or not at all', { skip: process.platform === 'win32' }, async (t) => {
  const [logs, folder] = [long(t, 150_000), folderOf(t)];
  const path = write(folder, 'a.csv', Buffer.from('earlier'));
  const args = [CLI, 'export', logs, '-o', path];
  const untouched = () => assert.deepEqual([readdirSync(folder), readFileSync(path, 'utf8')], [['a.csv'], 'earlier']);

  // A limit on file size stands in for a full disk.
  const full = await finished(spawn('sh', ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, ...args]));
  assert.equal(full.code, 1);
  assert.match(full.stderr, /a\.csv was not written/);
  untouched();

  const watcher = watch(folder);
  t.after(() => watcher.close());
  const child = spawn(process.execPath, args);
  await once(watcher, 'change');
  child.kill('SIGINT');
  // The signal can arrive after the last byte, and then the file is whole.
  const { code } = await finished(child);
  if (readFileSync(path, 'utf8') === 'earlier') (assert.equal(code, 130), untouched());
  else assert.equal(readFileSync(path, 'utf8').split('\n').length, 150_002);

  assert.match((await tensorpane('export', logs, '-o', join(folder, 'absent/a.csv'))).stderr, /folder does not exist/);
});

test('a reader that stops early is no failure', async (t) => {
  const child = spawn(process.execPath, [CLI, 'export', long(t, 50_000)]);
  await once(child.stdout, 'data');
  child.stdout.destroy();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
