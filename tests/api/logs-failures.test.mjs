// Whatever goes wrong, the logs stay usable and say what happened.
import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, mkdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as support from './logs-support.mjs';

const { contents, create, curve, event, EVENTS, folderOf, open, openRuns, random, range, value } = support;

const losses = async (logs, run) => [...(await logs.scalars(run, 'loss')).values];
const described = async (logs) => (await logs.problems()).map((p) => `${p.kind} ${p.file}: ${p.message}`).join('\n');

/** Runs `action` once, after the files are listed and before any is read. */
const beforeReading = (action) => {
  let done = false;
  return { onProgress: () => done || ((done = true), action()) };
};

/** The workers that start during a test, in order: the store's comes first. */
function watchWorkers(t) {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on('worker', note);
  t.after(() => process.off('worker', note));
  return workers;
}

test('at the memory limit loading stops with a message, and what is loaded stays usable', async (t) => {
  const numbers = range(2000, random(1));
  const folder = folderOf(t, Object.fromEntries(range(30, (i) => [`run${i}`, curve('loss', numbers)])));
  const logs = await open(t, folder, { memoryLimit: 100_000 });
  const loaded = [];
  for (const run of await logs.runs()) if ((await logs.tags(run)).length > 0) loaded.push(run);
  // Random doubles take seven or eight bytes each.
  assert.ok(loaded.length >= 5 && loaded.length <= 7, `${loaded.length} runs fit`);
  for (const run of loaded) assert.deepEqual(await losses(logs, run), numbers);
  const problems = await logs.problems();
  assert.equal(problems.length, 30 - loaded.length);
  assert.ok(problems.every(({ kind, message }) => kind === 'error' && /memory is full/.test(message)));

  for (const run of range(30, (i) => `run${i}`).slice(0, 27)) rmSync(join(folder, run), { recursive: true });
  await logs.refresh();
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
});

test('after the store crashes, the files are read again', async (t) => {
  const workers = watchWorkers(t);
  const logs = await openRuns(t, { run: curve('loss', [1, 2]) });
  await logs.append('live', 0, { loss: 3 });
  await workers[0].terminate();
  await logs.add([]);
  assert.deepEqual([await logs.runs(), await losses(logs, 'run')], [['run'], [1, 2]]);
  assert.match(await described(logs), /^error store: a worker crashed.*read again, but appended points are lost$/);
});

test('a store that crashes during a load leaves complete logs', async (t) => {
  const workers = watchWorkers(t);
  const folder = folderOf(t, Object.fromEntries(range(40, (i) => [`run${i}`, curve('loss', [i])])));
  const onProgress = ({ loadedFiles }) => loadedFiles === 3 && workers[0].terminate();
  const logs = await open(t, folder, { onProgress });
  assert.deepEqual((await contents(logs)).all, (await contents(await open(t, folder))).all);
  assert.match(await described(logs), /^error store: a worker crashed[^\n]*$/);
});

test('a parse worker that crashes is replaced, and a refresh reads what it missed', async (t) => {
  const workers = watchWorkers(t);
  const [logs, folder] = [await openRuns(t, { first: curve('loss', [1]) }), folderOf(t, { run: curve('loss', [2]) })];
  await logs.add(
    folder,
    beforeReading(() => workers[1].terminate()),
  );
  assert.match(await described(logs), /^error run\/events.*: a worker crashed/);
  await logs.refresh();
  assert.deepEqual([await losses(logs, 'run'), await logs.problems()], [[2], []]);
});

test('closing ends every worker', async (t) => {
  const workers = watchWorkers(t);
  const logs = await openRuns(t, { run: curve('loss', [1]) });
  const exits = workers.map((worker) => new Promise((resolve) => worker.once('exit', resolve)));
  await logs.close();
  assert.equal((await Promise.all(exits)).length, 2);
});

test('a file that may not be read', { skip: process.platform === 'win32' }, async (t) => {
  const folder = folderOf(t, { good: curve('loss', [1]), secret: curve('loss', [2]) });
  chmodSync(folder, 0o755);
  chmodSync(join(folder, 'secret', EVENTS), 0);
  // Root may read any file, so it steps down for the load.
  const user = process.geteuid();
  if (user === 0) process.seteuid(65534);
  const logs = await open(t, folder).finally(() => process.seteuid(user));
  assert.deepEqual(await losses(logs, 'good'), [1]);
  assert.match(await described(logs), /^error secret\/events.*: it cannot be read: permission denied$/);
});

test('a file that is deleted, or becomes unreadable, while loading', async (t) => {
  const folder = folderOf(t, { good: curve('loss', [1]), gone: curve('loss', [2]), odd: curve('loss', [3]) });
  const spoil = () => {
    ['gone', 'odd'].forEach((run) => rmSync(join(folder, run, EVENTS)));
    mkdirSync(join(folder, 'odd', EVENTS));
  };
  const logs = await open(t, folder, beforeReading(spoil));
  assert.deepEqual(await losses(logs, 'good'), [1]);
  assert.match(await described(logs), /^error gone\/.*cannot be read: no such file.*\nerror odd\/.*cannot be read.*$/);
  await logs.refresh();
  assert.deepEqual([await logs.runs(), await logs.problems()], [['good'], []]);
});

test('a file that is shortened while loading keeps what was read', async (t) => {
  const folder = folderOf(t, { run: curve('loss', range(100)) });
  const kept = support.header().length + curve('loss', range(10)).length;
  const logs = await open(
    t,
    folder,
    beforeReading(() => truncateSync(join(folder, 'run', EVENTS), kept + 5)),
  );
  assert.deepEqual(await losses(logs, 'run'), range(10));
  assert.match(await described(logs), /^error run\/.*became shorter while it was read[^\n]*$/);
  await logs.refresh();
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
});

test('links are followed, and loops are reported', async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1]) });
  symlinkSync(folderOf(t, { '.': curve('loss', [2]) }), join(folder, 'linked'));
  symlinkSync(folder, join(folder, 'run/up'));
  symlinkSync('self', join(folder, 'self'));
  const logs = await open(t, folder);
  assert.deepEqual(await logs.runs(), ['linked', 'run']);
  assert.match(await described(logs), /^skipped run\/up: it links to a folder above it\nerror self: .*back to itself$/);
});

test('a file past a limit keeps what came before, and the other files load', async (t) => {
  const tags = range(100, (i) => event(1, 1, ...range(1000, (j) => value.simple(`${i}/${j}`, 1))));
  const logs = await openRuns(t, { bad: [curve('loss', [1]), ...tags], good: curve('loss', [2]) });
  assert.deepEqual([await losses(logs, 'bad'), await losses(logs, 'good')], [[1], [2]]);
  assert.match(await described(logs), /^error bad\/.*more than 100000 tags$/);
});

test('the problems of a file that is damaged all over are not listed without end', async (t) => {
  const damaged = Buffer.concat(range(60, (step) => [event(step, 1, value.simple('loss', 1)), Buffer.alloc(3)]).flat());
  const folder = folderOf(t, { run: [] });
  const logs = await open(t, folder);
  for (let i = 0; i < 12; i++) {
    appendFileSync(join(folder, 'run', EVENTS), damaged);
    await logs.refresh();
  }
  const problems = await logs.problems();
  assert.equal((await losses(logs, 'run')).length, 720);
  assert.ok(problems.length < 505);
  assert.match(problems.at(-1).message, /after the first 500 are not listed/);
});

test('bad options are refused by name', async (t) => {
  assert.throws(() => create(t, { memoryLimit: -1 }), { name: 'ValueError', message: /memoryLimit is -1/ });
  const [logs, lines] = [create(t), [{ run: 'run', tag: 'loss' }]];
  const options = [{ smoothing: 1 }, { range: [2, 1] }, { range: [1] }, { pixels: 0 }, { x: 'time' }, { x: {} }];
  for (const option of [...options, { band: 'wide' }, { smoothing: '0.5' }]) {
    const message = new RegExp(`^${Object.keys(option)[0]} is `);
    await assert.rejects(logs.curves(lines, option), { name: 'ValueError', code: 'INVALID_OPTIONS', message });
  }
  for (const bad of ['loss', [{ tag: 'loss' }], [{ run: 'run' }], [{ run: { run: 'run', repeat: -1 }, tag: 'loss' }]])
    await assert.rejects(logs.curves(bad), { code: 'INVALID_OPTIONS', message: /^lines/ });
});
