// What a poll looks at, how soon it finds each kind of change, and folders that hold data sets.
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as support from './logs-support.mjs';

const { contents, curve, EVENTS, folderOf, header, open, points, random, range, write } = support;
const loadingOf = (logs) => logs[Symbol.for('tensorpane.connection.1')]().loading;
const losses = async (logs, run) => [...(await logs.scalars(run, 'loss')).values];

/** Gives a function that lets so many seconds pass, with a poll after every five. */
function poller(t, logs) {
  const now = performance.now.bind(performance);
  let ahead = 0;
  performance.now = () => now() + ahead;
  t.after(() => delete performance.now);
  return async (seconds) => {
    for (let passed = 0; passed < seconds; passed += 5) {
      ahead += 5000;
      await loadingOf(logs).poll();
    }
  };
}

/** A stand-in for a directory handle. Like a mounted bucket, it has no folder times. `calls` lists what was asked. */
function handleOf(name, node, calls) {
  if (node.bytes) {
    const getFile = async () => (calls.push(name), new File([node.bytes], name, { lastModified: 1 }));
    return { kind: 'file', name, getFile };
  }
  async function* values() {
    calls.push(`${name}/`);
    for (const [child, below] of Object.entries(node)) yield handleOf(child, below, calls);
  }
  return { kind: 'directory', name, values };
}

const runOf = (...numbers) => ({ [EVENTS]: { bytes: Buffer.concat([header(), curve('loss', numbers)]) } });
const empty = { bytes: Buffer.alloc(0) };
const filesOf = (count, extension) => Object.fromEntries(range(count, (i) => [`${i}.${extension}`, empty]));

test('a poll looks at what is live and at a share of the rest, and a refresh at everything', async (t) => {
  const [runs, calls] = [Object.fromEntries(range(300, (i) => [`run${i}`, runOf(1)])), []];
  const logs = await open(t, handleOf('logs', runs, calls));
  const wait = poller(t, logs);
  await wait(5);
  const looked = calls.splice(0).length;
  await wait(5);
  // 600 files and folders, once in 30 seconds.
  assert.ok(looked > 600 && Math.abs(calls.length - 100) < 10, `${calls.length}`);

  for (const run of Object.values(runs).slice(0, 20)) run[EVENTS].bytes = runOf(1, 2)[EVENTS].bytes;
  await wait(30);
  for (let i = 0; i < 20; i++) assert.deepEqual(await losses(logs, `run${i}`), [1, 2]);
  for (const numbers of [range(3, (i) => i + 1), range(4, (i) => i + 1)]) {
    runs.run7[EVENTS].bytes = runOf(...numbers)[EVENTS].bytes;
    await wait(5);
    assert.deepEqual(await losses(logs, 'run7'), numbers, 'a run that is live shows on the next poll');
  }
  runs.fresh = runOf(9);
  await wait(5);
  assert.deepEqual(await losses(logs, 'fresh'), [9]);

  for (const run of Object.values(runs)) run.nested = runOf(5);
  await logs.refresh();
  assert.equal((await logs.runs()).length, 602);
});

test('a folder of images is counted, seldom read again, and its first log is found', async (t) => {
  const [top, calls] = [{ run: runOf(1), images: filesOf(3000, 'png'), few: filesOf(2, 'png') }, []];
  const logs = await open(t, handleOf('logs', top, calls));
  assert.equal(calls.filter((name) => name.endsWith('.png')).length, 2);
  assert.deepEqual(
    (await logs.problems()).map(({ file, message }) => `${file}: ${message}`),
    ['images/*: 3000 files are no logs, by their names', ...range(2, (i) => `few/${i}.png: not a log, by its name`)],
  );
  const wait = poller(t, logs);
  calls.length = 0;
  await wait(40);
  assert.ok(!calls.includes('images/'));
  Object.assign(top.images, runOf(3));
  await wait(10);
  assert.deepEqual(await logs.runs(), ['images', 'run']);

  for (const name of Object.keys(filesOf(2990, 'png'))) delete top.images[name];
  await logs.refresh();
  assert.equal((await logs.problems()).length, 12, 'few enough to be listed again');
});

test('a data set of arrays is counted, and the arrays beside it stay', async (t) => {
  const picked = (path, bytes = []) =>
    Object.assign(new File(bytes, path.split('/').at(-1)), { webkitRelativePath: path });
  // These throw if anything but their paths is asked for.
  const sample = (i) => Object.create(File.prototype, { webkitRelativePath: { value: `logs/data/${i % 3}/${i}.npy` } });
  const files = [picked(`logs/run/${EVENTS}`, [runOf(4)[EVENTS].bytes]), picked('logs/out/a.npy')];
  const logs = await open(t, files.concat(range(100_002, sample)));
  assert.deepEqual(await losses(logs, 'run'), [4]);
  const attachments = await loadingOf(logs).queryNow({ type: 'attachments' });
  assert.deepEqual(
    attachments.map(({ path }) => path),
    ['out/a.npy'],
  );
  const problems = await logs.problems();
  assert.deepEqual(
    problems.map(({ file }) => file),
    range(3, (i) => `data/${i}/*.np[yz]`),
  );
  assert.match(problems[0].message, /over 100,000 arrays .* the 33334 here are not listed/);
});

test('on disk, a quiet run that resumes and a run in a quiet folder show within 30 seconds', async (t) => {
  const folder = folderOf(t, Object.fromEntries(range(120, (i) => [`group/run${i}`, curve('loss', [1])])));
  for (let i = 0; i < 120; i++) utimesSync(join(folder, `group/run${i}`, EVENTS), 1, 1);
  const logs = await open(t, folder);
  const wait = poller(t, logs);
  appendFileSync(join(folder, 'group/run5', EVENTS), points('loss', [[1, 2]], 2000));
  write(folder, `group/run9/eval/${EVENTS}`, header(), curve('loss', [3]));
  await wait(30);
  assert.deepEqual([await losses(logs, 'group/run5'), await losses(logs, 'group/run9/eval')], [[1, 2], [3]]);
});

test('after any changes on disk, following equals a fresh load', async (t) => {
  const [folder, outside, next] = [
    folderOf(t),
    folderOf(t, { a: curve('loss', [7]), b: curve('loss', [8]) }),
    random(3),
  ];
  const pick = (list) => list[Math.floor(next() * list.length)];
  const logs = await open(t, folder);
  let step = 0;
  const append = (path, bytes) => appendFileSync(join(folder, path), bytes);
  const remove = (path) => rmSync(join(folder, path), { recursive: true, force: true });
  const changes = [
    (run) => append(`${run}/${EVENTS}`, points('loss', [[step, step]], step)),
    (run) => append(`${run}/${EVENTS}`, points('other', [[step, step]], step).subarray(0, 30)),
    (run) => append(`${run}/metrics.csv`, pick(['step,loss\n', `${step},1\n`, `${step},2`])),
    (run) => append(`${run}/metrics.csv.bak`, 'step,loss\n1,1\n'),
    (run) => append(`${run}/out.log`, 'training\n'),
    (run) => write(folder, `${run}/${pick(['hparams', 'config'])}.yaml`, Buffer.from(`lr: ${'1'.repeat(step)}`)),
    (run) => remove(`${run}/${pick([EVENTS, 'metrics.csv', 'hparams.yaml', ''])}`),
    (run) => (remove('moved'), renameSync(join(folder, run), join(folder, 'moved'))),
    () => (remove('latest'), symlinkSync(join(outside, pick(['a', 'b', 'none'])), join(folder, 'latest'))),
  ];
  while (step < 160) {
    step += 1;
    const run = pick(['x', 'y', 'x/z']);
    mkdirSync(join(folder, run), { recursive: true });
    pick(changes)(run);
    await logs.refresh();
    if (step % 20 !== 0) continue;
    const fresh = await open(t, folder);
    assert.deepEqual(await contents(logs), await contents(fresh), `after ${step} changes`);
    await fresh.close();
  }
});
