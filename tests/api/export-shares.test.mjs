// An export goes through its logs some runs at a time.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, expectedRows, finished, logsOf, rowsIn, tensorpane } from './cli-support.mjs';
import { curve, EVENTS, folderOf, open, write } from './logs-support.mjs';

const env = { ...process.env, TENSORPANE_EXPORT_BYTES: '1' };
const runByRun = (...args) => finished(spawn(process.execPath, [CLI, 'export', ...args], { env }));

test('run by run, every format has the points that TensorBoard reads', async (t) => {
  const folder = folderOf(t);
  for (const name of ['a.csv', 'a.jsonl', 'a.parquet']) {
    const { code, stderr } = await runByRun(logsOf('tff-fedavg'), '-o', join(folder, name));
    assert.equal(code, 0, stderr);
    assert.deepEqual(await rowsIn(await open(t, join(folder, name))), expectedRows('tff-fedavg'));
  }
  assert.deepEqual(readdirSync(folder), ['a.csv', 'a.jsonl', 'a.parquet']);
});

test('a run or a tag may be in any share, or in none', async (t) => {
  const folder = folderOf(t, { a: curve('loss', [1]), b: curve('accuracy', [2]), c: curve('loss', [3]) });
  write(folder, 'd.csv', Buffer.from('step,accuracy\n0,4\n'));
  const values = async (...flags) =>
    (await runByRun(folder, ...flags)).stdout
      .trim()
      .split('\n')
      .map((row) => row.split(',')[4]);
  assert.deepEqual(await values('--tag', 'acc'), ['value', '2', '4']);
  assert.deepEqual(await values('--run', '^[ab]$', '--tag', 'loss'), ['value', '1']);
  assert.match((await runByRun(folder, '--run', 'x')).stderr, /no run matches "x"/);
  assert.match((await runByRun(folder, '--run', '^a', '--tag', 'acc')).stderr, /no tag of those runs matches "acc"/);
});

test('the event files of other runs are not read', async (t) => {
  const folder = folderOf(t, { a: curve('loss', [1]) });
  write(folder, `broken/${EVENTS}`, Buffer.alloc(100, 'x'));
  assert.match((await tensorpane('export', folder)).stderr, /broken/);
  const { code, stderr } = await tensorpane('export', folder, '--run', '^a');
  assert.deepEqual([code, stderr], [0, '']);
});
