// Parquet as its writers leave it, paged from disk, from bytes and from a host.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync, zipSync } from 'fflate';
import { fixture, logsOf, rowsIn, sorted, tensorpane } from './cli-support.mjs';
import { curve, folderOf, open, range, write } from './logs-support.mjs';
import { expectedSeries, longTable, parquetOf, valueAt, written } from './parquet-support.mjs';
import { askerOf, filesOf } from './site-support.mjs';
import { load, problemsOf, scalarsOf } from './tables-support.mjs';
import { HOSTS, manifestOf, scriptedHost, sendFile, serve } from './urls-support.mjs';

const TABLES = {
  duckdb: ['long.parquet', 'shuffled.parquet', 'wide.parquet', 'by-tag-and-run'],
  polars: ['long.parquet', 'shuffled.parquet', 'wide.parquet', 'by-tag'],
  spark: ['long', 'wide', 'by-run-and-tag'],
  pandas: ['long.parquet', 'shuffled.parquet', 'wide.parquet', 'melted.parquet', 'by-run'],
  pyarrow: ['gzip', 'lz4', 'zstd', 'none', 'version-2'].map((name) => `${name}.parquet`),
};

async function assertWhole(logs) {
  assert.deepEqual(await rowsIn(logs), sorted(expectedSeries()));
  assert.deepEqual(await problemsOf(logs), []);
}

for (const [writer, names] of Object.entries(TABLES)) {
  test(`what ${writer} wrote opens whole`, async (t) => {
    for (const name of names) await assertWhole(await open(t, written(`${writer}/${name}`)));
  });
}

test('a file and a partitioned folder open from bytes, from archives and from any host', async (t) => {
  const bytes = readFileSync(written('polars/long.parquet'));
  const parts = filesOf(written('spark/by-run-and-tag'));
  await assertWhole(await open(t, [{ path: 'no extension', bytes }]));
  await assertWhole(await open(t, [{ path: 'a.parquet.gz', bytes: gzipSync(bytes) }]));
  await assertWhole(await open(t, [{ path: 'fleet.zip', bytes: zipSync(parts) }]));
  await assertWhole(
    await open(
      t,
      Object.entries(parts).map(([path, bytes]) => ({ path, bytes })),
    ),
  );
  const partitions = { 'part-0.parquet': bytes };
  for (const host of Object.values(HOSTS)) {
    const { url } = await serve(t, { ...partitions, 'manifest.json': manifestOf(partitions) }, host);
    for (const path of ['part-0.parquet', 'manifest.json']) await assertWhole(await open(t, url + path));
  }
});

test('a table with no runs is one, and pandas may keep its steps in the index', async () => {
  const { runs } = await load(written('duckdb/mean.parquet'));
  assert.deepEqual(
    runs['mean.parquet']['train/loss'],
    range(40, (i) => [10 * i, 0.5 + i / 64]),
  );
  const loss = [
    [10, 4],
    [20, 2],
    [30, 1],
  ];
  assert.deepEqual((await load(written('pandas/indexed.parquet'))).runs, { 'indexed.parquet': { loss } });
  assert.deepEqual((await load(written('pyarrow/half.parquet'))).runs, { 'half.parquet': { half: [[1, 0.375]] } });
});

test('steps follow the rules of other tables', async () => {
  const columns = { epoch: [0, 0, 1, 1], step: [0, 1, 0, 1], split: Array(4).fill('train'), loss: [4, 3, 2, 1] };
  const text = [Object.keys(columns), ...range(4, (row) => Object.values(columns).map((cells) => cells[row]))].join(
    '\n',
  );
  for (const options of [{}, { stepColumn: 'epoch' }]) {
    const ofCsv = await load([{ path: 'log', bytes: Buffer.from(`${text}\n`) }], options);
    assert.deepEqual(await load([{ path: 'log', bytes: parquetOf(columns) }], options), ofCsv);
    assert.equal(ofCsv.runs.log.loss.length, 4);
  }
});

test('an export opens with every point and mark of its logs', async (t) => {
  const folder = folderOf(t, { unnamed: curve('', [1, 2]) });
  const names = readdirSync(logsOf('')).filter((name) => name.startsWith('edge-') || name === 'pytorch-purge');
  for (const name of names) cpSync(logsOf(name), join(folder, name), { recursive: true });
  cpSync(fixture('cases/restarts'), join(folder, 'cases'), {
    recursive: true,
    filter: (path) => !path.endsWith('expected.json'),
  });
  const path = join(folderOf(t), 'points.parquet');
  await tensorpane('export', folder, '-o', path);
  const [logs, exported] = [await open(t, folder), await open(t, path)];
  let series = 0;
  for (const run of await logs.runs()) {
    for (const { tag } of (await logs.tags(run)).filter(({ kind }) => kind === 'scalar')) {
      assert.deepEqual(await exported.scalars(run, tag), await logs.scalars(run, tag), `${run}: ${tag}`);
      series++;
    }
  }
  assert.ok(series > 50);
  assert.deepEqual(
    (await problemsOf(exported)).filter((text) => !text.includes('32-bit')),
    [],
  );
});

test('a chart fetches the pages of its tag, and asking again fetches nothing', async (t) => {
  const bytes = longTable(20, 2, 5000, { rowGroupSize: 10_000 });
  let sent = 0;
  const host = await scriptedHost(t, (request, response) => {
    const [from = 0, to = Infinity] = request.headers.range?.match(/\d+/g) ?? [];
    sent += Math.min(to, bytes.length) - from;
    sendFile(request, response, bytes, { ETag: '"1"' });
  });
  const logs = await open(t, `${host.url}fleet.parquet`);
  assert.equal((await logs.tags()).length, 20);
  const ask = () => logs.curves([0, 1].map((run) => ({ run: `run${run}`, tag: 'tag7' })));
  const { curves } = await ask();
  for (const run of [0, 1])
    assert.deepEqual(
      [...curves[run].y],
      range(5000, (step) => valueAt(7, run, step)),
    );
  assert.ok(sent < bytes.length / 4, `${sent} of ${bytes.length} bytes`);
  const before = sent;
  await ask();
  assert.equal(sent, before);
});

test('a table that is larger than memory answers for each tag, and for all of them', async (t) => {
  const folder = folderOf(t);
  write(folder, 'fleet.parquet', longTable(20, 2, 5000, { rowGroupSize: 7000 }));
  const logs = await open(t, folder, { memoryLimit: 1 << 20 });
  for (const tag of [...range(20), 0]) {
    assert.deepEqual(
      [...(await logs.scalars('run1', `tag${tag}`)).values],
      range(5000, (step) => valueAt(tag, 1, step)),
    );
  }
  const lines = range(20, (tag) => ({ run: 'run0', tag: `tag${tag}` }));
  const scores = await logs.scores(lines, { of: 'last' });
  assert.deepEqual(
    scores.map(({ value }) => value),
    range(20, (tag) => valueAt(tag, 0, 4999)),
  );
  const all = ['run0', 'run1'].flatMap((run) => lines.map(({ tag }) => ({ run, tag })));
  await assert.rejects(logs.curves(all), { code: 'OUT_OF_MEMORY', message: /200,000 points.*choose fewer runs/ });
});

test('a file that is written again, added or removed is followed', async (t) => {
  const folder = folderOf(t);
  const part = (run, ...value) => parquetOf({ run: value.map(() => run), step: [...value.keys()], loss: value });
  write(folder, 'part-0.parquet', part('a', 1.5));
  const logs = await open(t, folder);
  write(folder, 'part-0.parquet', part('a', 2.5, 3.5));
  write(folder, 'part-1.parquet', part('b', 4.5));
  await logs.refresh();
  assert.deepEqual(await scalarsOf(logs), {
    a: {
      loss: [
        [0, 2.5],
        [1, 3.5],
      ],
    },
    b: { loss: [[0, 4.5]] },
  });
  rmSync(join(folder, 'part-0.parquet'));
  await logs.refresh();
  assert.deepEqual(await logs.runs(), ['b']);
  await logs.remove((await logs.sources())[0]);
  assert.deepEqual(await logs.runs(), []);
});

test('pages are never read from a file that has changed under them', async (t) => {
  const folder = folderOf(t);
  write(folder, 'fleet.parquet', longTable(20, 2, 5000));
  const logs = await open(t, folder, { memoryLimit: 1 << 20 });
  write(folder, 'fleet.parquet', longTable(20, 2, 5001));
  await assert.rejects(logs.scalars('run0', 'tag3'), /fleet.parquet: it has changed since it was opened; refresh/);
  await logs.refresh();
  assert.equal((await logs.scalars('run0', 'tag3')).steps.length, 5001);
});

test('a damaged page costs its own rows, and is named', async (t) => {
  const folder = folderOf(t, { a: curve('loss', range(70_000, Math.sin)) });
  const path = join(folderOf(t), 'points.parquet');
  await tensorpane('export', folder, '-o', path);
  const bytes = readFileSync(path);
  bytes[Math.floor(bytes.length * 0.7)] ^= 1;
  const logs = await open(t, [{ path: 'points.parquet', bytes }]);
  const { steps, values } = await logs.scalars('a', 'loss');
  assert.equal(steps.length, 70_000 - 32_768);
  assert.ok(steps.every((step, i) => values[i] === Math.sin(step)));
  assert.match((await problemsOf(logs)).join(), /^damage points.parquet: column "value" is damaged in rows \d+ to \d+/);
  assert.match((await askerOf(logs)({ type: 'facts', runs: ['a'] }))[0].damage, /checksum/);
});

test('what cannot be read says why, and the other logs load', async (t) => {
  const folder = folderOf(t, { a: curve('loss', [1]) });
  write(folder, 'cut.parquet', readFileSync(written('duckdb/long.parquet')).subarray(0, -9));
  cpSync(written('pyarrow/brotli.parquet'), join(folder, 'brotli.parquet'));
  write(folder, 'no-steps.parquet', parquetOf({ label: [1, 2] }));
  write(folder, 'rollouts.parquet', parquetOf({ step: range(100, (i) => i % 2), reward: range(100) }));
  write(
    folder,
    'samples.parquet',
    parquetOf({ step: range(50), loss: range(50), text: range(50, (i) => `${i}`.repeat(999)) }),
  );
  const { runs, problems } = await load(folder);
  assert.deepEqual(Object.keys(runs), ['a']);
  const expected = [
    /^skipped brotli.parquet: .*BROTLI.*write it with Snappy/,
    /^damage cut.parquet: .*cut short/,
    /^skipped no-steps.parquet: .*no step column/,
    /^skipped rollouts.parquet: .*data set/,
    /^skipped samples.parquet: .*data set/,
  ];
  assert.equal(problems.length, expected.length);
  problems.forEach((problem, i) => assert.match(problem, expected[i]));
});
