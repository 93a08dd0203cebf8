// Several sources in one Logs: their names, telling one from its namesake, and removing one.
import assert from 'node:assert/strict';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { fixture } from './cli-support.mjs';
import { contents, create, curve, EVENTS, folderOf, header, open, range, write } from './logs-support.mjs';
import { serve } from './urls-support.mjs';

const events = (...losses) => Buffer.concat([header(), curve('loss', losses)]);
const table = (...losses) => Buffer.from(`step,loss\n${losses.map((loss, step) => `${step},${loss}\n`).join('')}`);

/** As a folder input gives them. Their sizes and times tell nothing apart. */
function picked(folder, files) {
  return Object.entries(files).map(([path, bytes]) => {
    const file = new File([bytes], path.split('/').at(-1), { lastModified: 1 });
    return Object.assign(file, { webkitRelativePath: folder ? `${folder}/${path}` : '' });
  });
}

async function losses(logs) {
  const byRun = {};
  for (const run of await logs.runs()) byRun[run] = [...(await logs.scalars(run, 'loss')).values];
  return byRun;
}

async function added(t, ...sources) {
  const logs = create(t);
  for (const source of sources) await logs.add(source);
  return logs;
}

const WAYS = {
  'picked folders': (files) => picked('runs', files),
  'picked zips': (files) => picked('', { 'runs.zip': zipSync(files) }),
};

for (const [way, give] of Object.entries(WAYS)) {
  const [first, second] = way.endsWith('zips') ? ['runs.zip', 'runs.zip (2)'] : ['runs', 'runs (2)'];

  test(`${way} of one name are both kept, and each is updated in place when it comes again`, async (t) => {
    const logs = await added(t, give({ [`a/${EVENTS}`]: events(1, 2) }), give({ [`a/${EVENTS}`]: events(3, 4) }));
    assert.deepEqual(await losses(logs), { a: [1, 2], [`${second}/a`]: [3, 4] });
    await logs.add(give({ [`a/${EVENTS}`]: events(3, 4, 5), [`b/${EVENTS}`]: events(6) }));
    await logs.add(give({ [`a/${EVENTS}`]: events(1, 2, 0) }));
    assert.deepEqual(await logs.sources(), [first, second]);
    assert.deepEqual(await losses(logs), { a: [1, 2, 0], [`${second}/a`]: [3, 4, 5], [`${second}/b`]: [6] });
  });

  test(`${way} that share only a baseline are not the same`, async (t) => {
    const baseline = { [`baseline/${EVENTS}`]: events(9) };
    const logs = await added(t, give({ ...baseline, 'x/m.csv': table(1) }), give({ ...baseline, 'x/m.csv': table(2) }));
    await logs.add(give(baseline));
    assert.equal((await logs.sources()).length, 3);
    assert.deepEqual(
      Object.values(await losses(logs))
        .flat()
        .sort(),
      [1, 2, 9, 9, 9],
    );
  });

  test(`${way} are the same if a table was rewritten beside an event file that went on`, async (t) => {
    const before = { [`a/${EVENTS}`]: events(1), 'a/m.csv': table(1) };
    const logs = await added(t, give(before), give({ [`a/${EVENTS}`]: events(1, 2), 'a/m.csv': table(7, 8) }));
    assert.deepEqual(await losses(logs), { a: [1, 2], 'a/m.csv': [7, 8] });
  });
}

test('picked files are updated one by one, and settings stay with the logs that they came with', async (t) => {
  const config = Buffer.from('{"lr": 0.5}');
  const logs = await added(
    t,
    picked('', { 'm.csv': table(1) }),
    picked('', { 'm.csv': table(1, 2), 'config.json': config }),
  );
  await logs.add(picked('', { 'm.csv': table(1, 2, 3), 'config.json': config }));
  assert.deepEqual(await logs.sources(), ['m.csv', 'config.json']);
  await logs.add(picked('', { 'm.csv': table(5), 'config.json': config }));
  const other = 'm.csv (2) and config.json (2)/m.csv';
  assert.deepEqual(await losses(logs), { 'm.csv': [1, 2, 3], [other]: [5] });
  assert.deepEqual([await logs.hparams('m.csv'), await logs.hparams(other)], [{ lr: 0.5 }, { lr: 0.5 }]);
  assert.deepEqual(await logs.problems(), []);
});

test('a path is the same source however it is reached, and a copy is another', async (t) => {
  const top = folderOf(t, { 'x/runs/a': curve('loss', [1]), 'y/runs/a': curve('loss', [1]) });
  symlinkSync(join(top, 'x/runs'), join(top, 'latest'));
  const [x, y] = [join(top, 'x/runs'), join(top, 'y/runs')];
  const logs = await added(t, x, y, `${x}/../runs/`, join(top, 'latest'), [x, y]);
  assert.deepEqual(
    [await logs.sources(), await logs.runs()],
    [
      ['runs', 'runs (2)'],
      ['a', 'runs (2)/a'],
    ],
  );
});

test('a URL is the same source only at the same address, and a prefix is the name of its source', async (t) => {
  const zip = (loss) => zipSync({ [`a/${EVENTS}`]: events(loss) });
  const { url } = await serve(t, { 'x/logs.zip': zip(1), 'y/logs.zip': zip(2), 'other.zip': zip(3) });
  const logs = await added(t, ...['x/logs.zip', 'y/logs.zip', 'other.zip', 'x/logs.zip'].map((path) => url + path));
  assert.deepEqual(await logs.sources(), ['logs.zip', 'logs.zip (2)', 'other.zip']);
  assert.deepEqual(await losses(logs), { a: [1], 'logs.zip (2)/a': [2], 'other.zip/a': [3] });
});

test('bytes replace the file of their path, and do not merge with the run of another source', async (t) => {
  const bytes = (path, ...numbers) => ({ path, bytes: events(...numbers) });
  const logs = await added(t, folderOf(t, { a: curve('loss', [1]) }), bytes(`b/${EVENTS}`, 2), bytes(`a/${EVENTS}`, 3));
  await logs.add([bytes(`a/${EVENTS}`, 4), bytes(`b/${EVENTS}`, 5)]);
  assert.deepEqual((await logs.sources()).slice(1), ['b', 'a']);
  assert.deepEqual(await losses(logs), { a: [1], 'a/a': [4], b: [5] });
  await logs.remove('b');
  await logs.add(bytes(`b/${EVENTS}b`, 6));
  assert.deepEqual((await losses(logs)).b, [6]);
});

test('a folder and its zip, opened together, stay apart', async (t) => {
  const top = folderOf(t, { 'runs/a': curve('loss', [1]) });
  const zip = write(top, 'runs.zip', zipSync({ [`a/${EVENTS}`]: events(2) }));
  assert.deepEqual(await losses(await open(t, [zip, join(top, 'runs')])), { 'runs/a': [1], 'runs.zip/runs/a': [2] });
});

test('runs that a file names, or that appear later, do not merge with those of another source', async (t) => {
  const top = folderOf(t, { 'x/run': curve('loss', [1]), 'y/b': curve('loss', [2]) });
  const logs = await added(t, join(top, 'x'), join(top, 'y'), fixture('releases/77ebac0/export.csv'));
  assert.deepEqual(await logs.runs(), ['b', 'export.csv/run', 'run']);
  await logs.remove('export.csv');
  write(top, `x/b/${EVENTS}`, events(3));
  await logs.refresh();
  assert.deepEqual(await losses(logs), { b: [3], run: [1], 'y/b': [2] });
});

test('removing one of several that were opened together leaves the rest as they were', async (t) => {
  const top = folderOf(t, { 'x/a': curve('loss', [1]) });
  const zips = ['p', 'q'].map((name) => write(top, `${name}.zip`, zipSync({ [`a/${EVENTS}`]: events(2) })));
  const logs = await open(t, [join(top, 'x'), ...zips, join(top, 'missing')]);
  assert.deepEqual(await logs.sources(), ['x', 'p.zip', 'q.zip', 'missing']);
  for (const source of ['x', 'p.zip', 'missing']) await logs.remove(source);
  write(top, 'q.zip', zipSync({ [`a/${EVENTS}`]: events(2, 3) }));
  await logs.refresh();
  assert.deepEqual([await losses(logs), await logs.problems()], [{ 'q/a': [2, 3] }, []]);
});

test('removal tells subscribers, keeps appended points, and refuses an unknown name', async (t) => {
  const logs = await added(t, picked('runs', { [`a/${EVENTS}`]: events(1) }));
  await logs.append('live', 0, { loss: 2 });
  let heard = 0;
  logs.subscribe(() => heard++);
  await logs.remove('runs');
  assert.ok(heard > 0);
  assert.deepEqual([await logs.sources(), await losses(logs)], [[], { live: [2] }]);
  await assert.rejects(logs.remove('runs'), { name: 'KeyError', code: 'UNKNOWN_SOURCE', message: /"runs"/ });
  await logs.close();
  await assert.rejects(logs.remove('runs'), { code: 'CLOSED' });
  await assert.rejects(logs.sources(), { code: 'CLOSED' });
});

test('removal makes room for other logs', async (t) => {
  const top = folderOf(t, { 'x/a': curve('loss', range(20_000, Math.sin)) });
  cpSync(join(top, 'x'), join(top, 'y'), { recursive: true });
  const logs = create(t, { memoryLimit: 400_000 });
  for (const name of ['x', 'y', 'x', 'y', 'x']) {
    for (const source of await logs.sources()) await logs.remove(source);
    await logs.add(join(top, name));
  }
  assert.deepEqual(await contents(logs), await contents(await open(t, join(top, 'x'))));
  for (const name of ['p', 'q', 'r', 's'])
    await logs.add(picked(name, { [EVENTS]: events(...range(20_000, Math.sin)) }));
  assert.match(JSON.stringify(await logs.problems()), /memory/);
});
