import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, expectedOf, finished, fixture, logsOf, tensorpane } from './cli-support.mjs';
import { curve, folderOf, write } from './logs-support.mjs';

const inspected = async (...args) => JSON.parse((await tensorpane('inspect', '--json', ...args)).stdout);

test('--help and --version', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
  assert.deepEqual(await tensorpane('--version'), { code: 0, stdout: `${version}\n`, stderr: '' });
  const help = await tensorpane('export', '-h');
  assert.equal(help.code, 0);
  const page = readFileSync(new URL('../../docs/command.md', import.meta.url), 'utf8');
  for (const flag of help.stdout.match(/--[\w-]+/g)) assert.ok(page.includes(flag), `${flag} is not documented`);
});

test('wrong usage exits with 2, and says what is wrong', async () => {
  const dir = logsOf('keras');
  const cases = [
    [[], /name a log directory/],
    [[dir, '--bogus'], /Unknown option '--bogus'/],
    [[dir, '--port', '70000'], /--port is "70000"; expected a number from 0 to 65535/],
    [[dir, '--reload_interval=-1'], /--reload_interval is "-1"/],
    [[dir, '--bind_all', '--host', 'localhost'], /either --host or --bind_all/],
    [[dir, '-o', 'report.html'], /--output is only for export, report/],
    [['report', dir], /report needs -o/],
    [['site', dir, '-o', dir], /-o names the logs themselves/],
    [['export', dir, '--format', 'xml'], /--format is "xml"; expected one of csv, jsonl, parquet/],
    [['export', dir, '-o', 'points.csv.gz'], /writes no \.gz file/],
    [['export', dir, '--tag', '('], /--tag: invalid regular expression/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await tensorpane(...args);
    assert.deepEqual([code, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
});

test('a missing directory and a file that is no log exit with 1, naming the path and the cause', async (t) => {
  const folder = folderOf(t);
  const notes = write(folder, 'notes.txt', Buffer.from('buy milk\n'));
  const output = ['-o', join(folder, 'out')];
  for (const command of [['--port=0'], ['inspect'], ['export'], ['report', ...output], ['site', ...output]]) {
    const wrong = await tensorpane(...command, notes);
    assert.equal(wrong.code, 1, command[0]);
    assert.match(wrong.stderr, /notes\.txt: not a log/);
    // The server waits for a directory.
    if (command[0] === '--port=0') continue;
    const missing = await tensorpane(...command, join(folder, 'absent'));
    assert.equal(missing.code, 1, command[0]);
    assert.match(missing.stderr, /absent: no such file or directory/);
  }
});

test('inspect lists the runs, tags and step ranges that TensorBoard reads', async () => {
  const { runs, problems } = await inspected(logsOf('tff-fedavg'));
  const found = runs.map(({ name, tags }) => [
    name,
    Object.fromEntries(tags.map(({ tag, points, minStep, maxStep }) => [tag, [points, minStep, maxStep]])),
  ]);
  const range = ([tag, { steps }]) => [tag, [steps.length, Math.min(...steps), Math.max(...steps)]];
  const expected = Object.entries(expectedOf('tff-fedavg')).map(([name, { scalars }]) => [
    name,
    Object.fromEntries(Object.entries(scalars).map(range)),
  ]);
  assert.deepEqual(Object.fromEntries(found), Object.fromEntries(expected));
  assert.deepEqual(problems, []);
});

test('inspect reports restarts, damage and an empty directory in words', async (t) => {
  const resumed = await tensorpane('--inspect', '--logdir', logsOf('edge-resumed'), '--tag', '^loss$');
  assert.match(resumed.stdout, /loss +scalar +38 points, steps 0 to 29, 8 superseded\n\n1 run, 1 tag/);
  const damaged = await tensorpane('inspect', logsOf('damage-payload'));
  const { damage } = JSON.parse(readFileSync(fixture('corpus/expected/damage-payload.json')));
  assert.equal(damaged.code, 0);
  for (const { file, recordOffset } of damage)
    assert.ok(damaged.stdout.includes(`damage: ${file} at byte ${recordOffset}`), damaged.stdout);
  assert.match((await tensorpane('inspect', folderOf(t))).stdout, /waiting for logs/);
});

test('inspect explains a pipeline snapshot', async () => {
  const snapshot = fixture('pipelines/slow_sequential_map.pb');
  assert.match((await tensorpane('inspect', snapshot)).stdout, /Map #4 is the bottleneck[^]*- Set num_parallel_calls/);
  assert.deepEqual((await inspected(snapshot)).bottleneck, { kind: 'node', nodeId: '4' });
});

test("inspect prints the lines to paste, and takes the size of a pipeline's thread pool", async () => {
  const snapshot = fixture('pipelines/default-pool/interleave_8_calls.pb');
  const { stdout } = await tensorpane('inspect', snapshot);
  assert.match(stdout, /^options\.threading\.private_threadpool_size = 16$[^]*--thread_pool_size N/m);
  assert.deepEqual((await inspected(snapshot, '--thread_pool_size', '16')).threadPool, { size: 16, source: 'given' });
  const refused = await tensorpane('inspect', snapshot, '--thread_pool_size', '1.5');
  assert.deepEqual([refused.code, /is "1.5"; expected a whole number/.test(refused.stderr)], [2, true]);
});

test('a name cannot steer the terminal', async (t) => {
  const { stdout } = await tensorpane('inspect', folderOf(t, { 'run\x1b[2J': curve('tag\x1b]0;x\x07', [1]) }));
  assert.match(stdout, /^run\\x1b\[2J\n {2}tag\\x1b\]0;x\\x07 /);
});

test("--logdir_spec names each directory, and TensorBoard's other flags get a notice", async (t) => {
  const [first, second] = [folderOf(t, { a: curve('x', [1]) }), folderOf(t, { b: curve('x', [2]) })];
  const flags = ['--samples_per_plugin', 'scalars=0', '--load-fast=false', '--reload_multifile', 'true'];
  const { stdout, stderr } = await tensorpane(
    ...flags,
    '--inspect',
    '--json',
    `--logdir_spec=old:${first},new:${second}`,
  );
  assert.deepEqual(
    JSON.parse(stdout).runs.map(({ name }) => name),
    ['new/b', 'old/a'],
  );
  assert.deepEqual(stderr.match(/--\w+(?= is ignored)/g), [
    '--samples_per_plugin',
    '--load_fast',
    '--reload_multifile',
  ]);
});

test('progress shows on a terminal, and nowhere else', async () => {
  const args = [CLI, 'inspect', logsOf('keras')];
  const asTerminal = ['--import', 'data:text/javascript,process.stderr.isTTY=true'];
  assert.match((await finished(spawn(process.execPath, [...asTerminal, ...args]))).stderr, /Reading \d of 2 files/);
  assert.equal((await finished(spawn(process.execPath, args))).stderr, '');
});
