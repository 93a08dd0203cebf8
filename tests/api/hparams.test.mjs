// Which hyperparameters a run gets from event files: its own, its children's and those of the folders above.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { casePath } from './cases-support.mjs';
import { embeddedIn, tensorpane } from './cli-support.mjs';
import { factByRun, result, session, table, text, writeRun } from './hparams-support.mjs';
import { curve, folderOf, header, open, openRuns, points, write } from './logs-support.mjs';

const training = (start) => curve('loss', [5, 4, 3, 2, 1], start);

test('a timestamp child gives its values to its parent, and is part of it', async (t) => {
  const names = ['1700000005.25', '1700000005', 'Dec26_10-15-29', 'Dec26_10-15-29_host', '20261226-101529'];
  for (const name of [...names, '2026-12-26_10-15-29', '2026-12-26 10:15:29.123456']) {
    const logs = await openRuns(t, { a: training(), [`a/${name}`]: result({ lr: 0.5 }), 'a/loss_val': training() });
    assert.deepEqual(await factByRun(logs, 'partOf'), { [`a/${name}`]: 'a' });
    for (const run of await logs.runs()) assert.deepEqual(await logs.hparams(run), { lr: 0.5 });
  }
  const top = await openRuns(t, { '.': training(), 1700000005.25: result({ lr: 0.5 }) });
  assert.deepEqual(await factByRun(top, 'partOf'), { 1700000005.25: '.' });
});

test('other children give nothing to their parent', async (t) => {
  const logs = await openRuns(t, {
    named: training(),
    'named/trial_1': result({ lr: 1 }),
    numbered: training(),
    'numbered/0.001': result({ lr: 1 }),
    trained: training(),
    'trained/1700000005.25': [session({ lr: 1 }), training()],
    nested: training(),
    'nested/20261226-101529': session({ lr: 1 }),
    'nested/20261226-101529/train': training(),
    'orphan/1700000005.25': result({ lr: 1 }),
    'orphan/sibling': training(),
  });
  assert.deepEqual(await factByRun(logs, 'partOf'), {});
  for (const run of ['named', 'numbered', 'trained', 'nested', 'orphan/sibling']) {
    assert.deepEqual(await logs.hparams(run), {});
  }
});

test('several children fold only if they have the same values', async (t) => {
  const logs = await openRuns(t, {
    same: training(),
    'same/1700000001.5': result({ lr: 1, opt: 'adam' }),
    'same/1700000002.5': result({ opt: 'adam', lr: 1 }),
    loop: [],
    'loop/1700000001.5': result({ lr: 1, opt: 'adam' }),
    'loop/1700000002.5': result({ lr: 2, opt: 'adam' }),
    own: [session({ lr: 3 }), training()],
    'own/1700000001.5': result({ lr: 1 }),
  });
  assert.deepEqual(await factByRun(logs, 'partOf'), { 'same/1700000001.5': 'same', 'same/1700000002.5': 'same' });
  assert.deepEqual(await logs.hparams('loop'), { opt: 'adam' });
  assert.deepEqual(await logs.hparams('loop/1700000001.5'), { lr: 1, opt: 'adam' });
  assert.deepEqual(await logs.hparams('own'), { lr: 3 });
});

test('trials of one writer give each repeat the values of its own child', async (t) => {
  const logs = await openRuns(t, {
    a: [training(1000), training(2000)],
    'a/1700000001.25': result({ lr: 1 }),
    'a/1700000001.5': result({ lr: 2 }),
  });
  assert.deepEqual(await factByRun(logs, 'repeatHparams'), { a: [{ lr: 1 }, { lr: 2 }] });
  assert.deepEqual(await logs.hparams('a'), { lr: 2 });
  assert.deepEqual(await factByRun(logs, 'partOf'), {});
});

test('each training in a folder has its own set, and the run has the last', async (t) => {
  const sets = [{ lr: 0.1, momentum: 0.9 }, { lr: 0.001 }];
  const real = await open(t, casePath('hparams/two-sessions/logs'));
  assert.deepEqual(await factByRun(real, 'repeatHparams'), { '.': sets });
  const logs = await openRuns(t, {
    before: [session(sets[0]), training(1000), session(sets[1]), training(2000)],
    after: [training(1000), session(sets[0]), training(2000), session(sets[1])],
    keras: sets.map(session),
    'keras/train': [training(1000), training(2000)],
    same: [session(sets[0]), training(1000), session(sets[0]), training(2000)],
    table: [table(sets[0]), training(1000), table(sets[1]), training(2000)],
  });
  const differing = { after: sets, before: sets, 'keras/train': sets, table: sets };
  assert.deepEqual(await factByRun(logs, 'repeatHparams'), differing);
  for (const run of Object.keys(differing)) assert.deepEqual(await logs.hparams(run), sets[1]);
});

test('a set belongs to the repeat of its file, also after a resumption', async (t) => {
  const folder = folderOf(t, { a: [session({ lr: 1 }), training(1000)] });
  write(folder, 'a/events.out.tfevents.2', header(), session({ lr: 2 }), points('loss', [[5, 0]], 2000));
  write(folder, 'a/events.out.tfevents.3', header(), session({ lr: 3 }), training(3000));
  assert.deepEqual(await factByRun(await open(t, folder), 'repeatHparams'), { a: [{ lr: 2 }, { lr: 3 }] });
});

test('calls of one training add up, and a resumption with other values replaces them', async (t) => {
  const folder = folderOf(t, {
    calls: [session({ depth: 4 }), session({ batch: 8 }), training(), session({})],
    files: [session({ depth: 4 }), training()],
    resumed: [session({ epochs: 5, warmup: 1 }), training()],
  });
  write(folder, 'files/events.out.tfevents.2', header(), session({ batch: 8 }));
  write(folder, 'resumed/events.out.tfevents.2', header(), session({ epochs: 9 }), points('loss', [[5, 0]], 2000));
  const logs = await open(t, folder);
  const expected = { calls: { depth: 4, batch: 8 }, files: { depth: 4, batch: 8 }, resumed: { epochs: 9 } };
  assert.deepEqual(await factByRun(logs, 'hparams'), expected);
  assert.deepEqual(await factByRun(logs, 'repeatHparams'), {});
});

test('the nearest folder above counts, within one source', async (t) => {
  const logs = await openRuns(t, {
    '.': session({ from: 'top', only: 'top' }),
    a: session({ from: 'a' }),
    'a/deep/train': training(),
    ab: training(),
  });
  await logs.add(folderOf(t, { other: training() }));
  assert.deepEqual(await logs.hparams('a/deep/train'), { from: 'a' });
  assert.deepEqual(await logs.hparams('ab'), { from: 'top', only: 'top' });
  assert.deepEqual(await logs.hparams('other'), {});
});

test("a text table's values are typed as Python printed them", async (t) => {
  const cells = {
    seed: ['2', 2],
    rate: ['0.0003', 0.0003],
    eps: ['1e-05', 0.00001],
    low: ['-1.5', -1.5],
    clip: ['inf', Infinity],
    cuda: ['True', true],
    track: ['False', false],
    entity: ['None', null],
    env: ['Hopper-v4', 'Hopper-v4'],
    fold: ['007', '007'],
    commit: ['12e45', '12e45'],
    id: ['12345678901234567890', '12345678901234567890'],
    pattern: ['a|b', 'a|b'],
    empty: ['', ''],
    constructor: ['toString', 'toString'],
  };
  const column = (i) => Object.fromEntries(Object.entries(cells).map(([name, pair]) => [name, pair[i]]));
  const logs = await openRuns(t, {
    cleanrl: table(column(0)),
    spaced: text('Hyperparameters', ['Settings\r\n\r\n| Name | Value |\r\n| :--- | ---: |\r\n| lr | 0.1 |\r\n\r\na|b']),
    matrix: text('hyperparameters', ['lr', '0.1'], [1, 2]),
    own: [table({ lr: 1, seed: 1 }), session({ lr: 0.1 })],
    prose: text('hyperparameters', ['lr | 0.1']),
    wide: text('hyperparameters', ['|a|b|c|\n|-|-|-|\n|1|2|3|']),
    results: text('results', ['|a|b|\n|-|-|\n|1|2|']),
  });
  const lr = { lr: 0.1 };
  const expected = { cleanrl: column(1), spaced: lr, matrix: lr, own: lr, prose: {}, wide: {}, results: {} };
  assert.deepEqual(await factByRun(logs, 'hparams'), expected);
});

test('a refresh follows children that come and go', async (t) => {
  const folder = folderOf(t, { a: training() });
  const logs = await open(t, folder);
  const refreshed = async () => {
    await logs.refresh();
    return [await logs.hparams('a'), await factByRun(logs, 'partOf')];
  };
  assert.deepEqual(await refreshed(), [{}, {}]);
  writeRun(folder, 'a/1700000001.5', result({ lr: 1 }));
  assert.deepEqual(await refreshed(), [{ lr: 1 }, { 'a/1700000001.5': 'a' }]);
  writeRun(folder, 'a/1700000002.5', result({ lr: 2 }));
  assert.deepEqual(await refreshed(), [{}, {}]);
  rmSync(join(folder, 'a/1700000001.5'), { recursive: true });
  assert.deepEqual(await refreshed(), [{ lr: 2 }, { 'a/1700000002.5': 'a' }]);
});

test("a caller's changes to the values reach no other call", async (t) => {
  const logs = await openRuns(t, { a: session({ lr: 1 }), 'a/train': training() });
  (await logs.hparams('a')).lr = 2;
  assert.deepEqual(await factByRun(logs, 'hparams'), { a: { lr: 1 }, 'a/train': { lr: 1 } });
});

test('a report keeps what its runs inherit and their parts, and names no other run', async (t) => {
  const folder = folderOf(t, {
    a: training(),
    'a/1700000001.5': result({ lr: 1 }),
    b: [session({ lr: 2 }), training(1000), session({ lr: 3 }), training(2000)],
    'a/private': [training(), Buffer.alloc(40, 1), training()],
  });
  async function report(run) {
    const path = join(folderOf(t), 'report.html');
    const { code, stderr } = await tensorpane('report', folder, '-o', path, '--run', run);
    assert.equal(code, 0, stderr);
    return open(t, embeddedIn(readFileSync(path, 'utf8')));
  }
  const parent = await report('^a$');
  assert.deepEqual(await factByRun(parent, 'hparams'), { a: { lr: 1 }, 'a/1700000001.5': { lr: 1 } });
  assert.deepEqual(await factByRun(parent, 'partOf'), { 'a/1700000001.5': 'a' });
  assert.deepEqual(await parent.problems(), []);
  assert.notDeepEqual(await (await report('private')).problems(), []);
  const others = await report('^b$|/17');
  assert.deepEqual(await others.runs(), ['a/1700000001.5', 'b']);
  assert.deepEqual(await factByRun(others, 'partOf'), {});
  assert.deepEqual(await factByRun(others, 'repeatHparams'), { b: [{ lr: 2 }, { lr: 3 }] });
});
