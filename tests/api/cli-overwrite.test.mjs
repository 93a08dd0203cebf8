import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { CLI, fixture, finished, tensorpane } from './cli-support.mjs';
import { curve, EVENTS, folderOf, range, write } from './logs-support.mjs';

const posix = { skip: process.platform === 'win32' };

function logs(t) {
  const dir = folderOf(t, { a: curve('loss', [3, 2, 1]) });
  write(dir, 'run/m.csv', Buffer.from('step,loss\n0,1\n1,0.5\n'));
  write(dir, 'run/config.json', Buffer.from('{"lr": 0.1}'));
  return dir;
}

const filesIn = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .filter((path) => fs.statSync(join(dir, path)).isFile())
    .sort()
    .map((path) => [path, fs.readFileSync(join(dir, path), 'latin1')]);

async function refused(dir, message, ...args) {
  const before = filesIn(dir);
  const { code, stderr } = await tensorpane(...args);
  assert.match(stderr, message, args.join(' '));
  assert.deepEqual([code, filesIn(dir)], [2, before]);
}

const IS_READ = /is one of the files that are read/;

test('no output replaces a log, by whatever name', posix, async (t) => {
  const dir = logs(t);
  const other = folderOf(t);
  const log = join(dir, 'run/m.csv');
  fs.symlinkSync(log, join(other, 'soft.csv'));
  fs.linkSync(log, join(other, 'hard.csv'));
  fs.symlinkSync(dir, join(other, 'logs'));
  const names = ['soft.csv', 'hard.csv', 'logs/run/m.csv'].map((name) => join(other, name));
  for (const output of [log, relative('.', log), join(dir, 'run/config.json'), ...names])
    await refused(dir, IS_READ, 'export', dir, '-o', output);
  await refused(dir, IS_READ, 'report', dir, '--run=a', '-o', join(dir, 'a', EVENTS));
  await refused(dir, IS_READ, 'report', join(other, 'soft.csv'), '-o', log);
  await refused(dir, IS_READ, 'export', other, '-o', log);
});

test('nor an archive that was the input, nor a log with the name of a page', posix, async (t) => {
  const dir = logs(t);
  const zip = write(dir, 'logs.zip', fs.readFileSync(fixture('archives/edge-resumed.zip')));
  fs.symlinkSync(zip, join(dir, 'out.html'));
  await refused(dir, IS_READ, 'report', zip, '-o', join(dir, 'out.html'));
  const odd = write(dir, 'b/events.out.tfevents.1.html', fs.readFileSync(join(dir, 'a', EVENTS)));
  await refused(dir, IS_READ, 'report', dir, '-o', odd);
});

test('nor is an export appended to a log', posix, async (t) => {
  const dir = logs(t);
  const before = filesIn(dir);
  const output = fs.openSync(join(dir, 'run/m.csv'), 'a');
  t.after(() => fs.closeSync(output));
  const [code] = await once(spawn(process.execPath, [CLI, 'export', dir], { stdio: [0, output, 'ignore'] }), 'close');
  assert.deepEqual([code, filesIn(dir)], [2, before]);
});

test('an earlier export among the logs is named as one, and what is never read is replaced', async (t) => {
  const dir = logs(t);
  const first = await tensorpane('export', dir, '-o', join(dir, 'points.csv'));
  assert.equal(first.code, 0);
  assert.match(first.stderr, /points\.csv lies among the logs/);
  await refused(dir, /earlier export.*delete it/, 'export', dir, '-o', join(dir, 'points.csv'));
  for (const [command, name] of Object.entries({ export: 'points.parquet', report: 'report.html' }))
    for (const time of ['first', 'second'])
      assert.equal((await tensorpane(command, dir, '-o', join(dir, name))).code, 0, `${name}, ${time} time`);
  const { stdout } = await tensorpane('inspect', dir);
  assert.match(stdout, /points\.parquet: an export/);
  const alone = folderOf(t);
  fs.cpSync(join(dir, 'points.parquet'), join(alone, 'points.parquet'));
  await refused(alone, IS_READ, 'export', alone, '-o', join(alone, 'points.parquet'));
});

test('output goes through a link to a file that is no log', posix, async (t) => {
  const folder = folderOf(t);
  const target = write(folder, 'kept.csv', Buffer.from('earlier'));
  fs.symlinkSync(target, join(folder, 'link.csv'));
  assert.equal((await tensorpane('export', logs(t), '-o', join(folder, 'link.csv'))).code, 0);
  assert.match(fs.readFileSync(target, 'utf8'), /^run,tag/);
});

test('a site is not written around its logs, and removes none of them', posix, async (t) => {
  const dir = logs(t);
  const other = folderOf(t);
  fs.symlinkSync(dir, join(other, 'link'));
  for (const output of [join(dir, 'run'), join(other, 'link')])
    await refused(dir, /holds logs that the site is made from/, 'site', dir, '-o', output);

  const site = join(other, 'site');
  assert.equal((await tensorpane('site', join(dir, 'a'), '-o', site, '--copy-logs')).code, 0);
  await refused(site, /holds logs/, 'site', join(site, 'logs'), dir, '-o', site);
  fs.symlinkSync(join(site, 'logs', fs.readdirSync(join(site, 'logs'))[0]), join(dir, 'run', EVENTS));
  await refused(site, /holds logs/, 'site', dir, '-o', site);
});

test('no signal leaves a partial file', posix, async (t) => {
  const dir = folderOf(t);
  write(dir, 'm.csv', Buffer.from(`step,a,b,c\n${range(200_000, (i) => `${i},1,2,3\n`).join('')}`));
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGQUIT: 131, SIGTERM: 143 })) {
    const folder = folderOf(t);
    const watcher = fs.watch(folder);
    t.after(() => watcher.close());
    const child = spawn(process.execPath, [CLI, 'export', dir, '-o', join(folder, 'a.csv')]);
    await once(watcher, 'change');
    child.kill(signal);
    const { code } = await finished(child);
    // The signal can arrive after the last byte, and then the file is whole.
    const left = fs.readdirSync(folder);
    if (left.length === 0) assert.equal(code, status);
    else
      assert.deepEqual([left, fs.readFileSync(join(folder, 'a.csv'), 'utf8').split('\n').length], [['a.csv'], 600_002]);
  }
});

test('nor does a closed pipe', async (t) => {
  const folder = folderOf(t);
  const child = spawn(process.execPath, [CLI, 'report', logs(t), '-o', join(folder, 'a.html')]);
  child.stdout.destroy();
  child.stderr.destroy();
  assert.deepEqual([await once(child, 'exit'), fs.readdirSync(folder)], [[0, null], ['a.html']]);
});
