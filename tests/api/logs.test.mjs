// The life of a `Logs`: adding, appending, following and closing.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openLogs, tensor } from '../../dist/node.js';
import * as support from './logs-support.mjs';

const { contents, corpus, create, curve, event, EVENTS, folderOf, header, open, openRuns, points } = support;
const { range, restart, value, write } = support;

test('runs and tags are in natural order, and unknown ones are a KeyError', async (t) => {
  const logs = await openRuns(t, { seed10: curve('l10', [1]), seed2: [curve('l10', [1]), curve('l9', [1])] });
  assert.deepEqual(await logs.runs(), ['seed2', 'seed10']);
  const scalar = (tag) => ({ tag, kind: 'scalar', plugin: 'scalars' });
  assert.deepEqual(await logs.tags(), [scalar('l9'), scalar('l10')]);
  assert.deepEqual(await logs.tags('seed10'), [scalar('l10')]);
  await assert.rejects(logs.tags('seed3'), { name: 'KeyError', code: 'UNKNOWN_RUN' });
  await assert.rejects(logs.hparams('seed3'), { name: 'KeyError', code: 'UNKNOWN_RUN' });
  await assert.rejects(logs.scalars('seed10', 'l9'), { name: 'KeyError', code: 'UNKNOWN_TAG', message: /seed10.*l9/ });
  await assert.rejects(logs.histograms('seed2', 'l9'), { code: 'UNKNOWN_TAG' });
  await assert.rejects(logs.scalars('seed2'), { name: 'TypeError' });
});

test('one tag may hold two kinds', async (t) => {
  const logs = await openRuns(t, { run: event(3, 9, value.simple('w', 2), value.histogram('w', [[0, 1, 5]])) });
  assert.deepEqual((await logs.tags()).map(({ kind }) => kind).sort(), ['histogram', 'scalar']);
  assert.deepEqual([...(await logs.scalars('run', 'w')).values], [2]);
  assert.deepEqual([...(await logs.histograms('run', 'w')).values[0]], [0, 1, 5]);
});

test('a missing folder rejects, an empty one has no runs, and a file that is no log is an error', async (t) => {
  const folder = folderOf(t);
  await assert.rejects(openLogs(join(folder, 'nowhere')), { code: 'NOT_FOUND', message: /nowhere: no such file/ });
  await assert.rejects(openLogs(42), { name: 'TypeError', code: 'BAD_SOURCE' });
  assert.deepEqual(await contents(await open(t, folder)), { all: [], problems: [] });
  const [problem] = await (await open(t, write(folder, 'model.bin', Buffer.alloc(99)))).problems();
  assert.deepEqual([problem.kind, problem.file], ['error', 'model.bin']);
  assert.match(problem.message, /not a log/);
});

test('a lone file is named by its file name, and folders by theirs', async (t) => {
  const folder = folderOf(t, { 'a/run': curve('loss', [1]), 'b/run': curve('loss', [2]) });
  assert.deepEqual(await (await open(t, join(folder, 'a/run', EVENTS))).runs(), [EVENTS]);
  assert.deepEqual(await (await open(t, [join(folder, 'a'), join(folder, 'b')])).runs(), ['a/run', 'b/run']);
  const logs = await open(t, join(folder, 'a'));
  await logs.add(join(folder, 'b'));
  await logs.add(join(folder, 'a'));
  assert.deepEqual(await logs.runs(), ['b/run', 'run']);
  assert.deepEqual([...(await logs.scalars('run', 'loss')).values], [1]);
});

test('bytes in memory read as the same file on disk does', async (t) => {
  const path = 'run/events.out.tfevents.1798195793.host.27962.0';
  const bytes = readFileSync(corpus(`logs/pytorch/${path}`));
  const folder = folderOf(t);
  write(folder, path, bytes);
  assert.deepEqual(await contents(await open(t, { path, bytes })), await contents(await open(t, folder)));
});

const flags = async (logs, tag = 'loss') => (await logs.scalars('run', tag)).superseded.join('');
const at = (steps, start, tag = 'loss') =>
  points(
    tag,
    steps.map((step) => [step, step]),
    start,
  );

test('steps that are done again supersede their own tag, and a confirmed restart marker every tag', async (t) => {
  const back = await openRuns(t, { run: [at([0, 1, 2, 3], 10, 'other'), at([0, 1, 2, 3, 2, 2, 3])] });
  assert.deepEqual([await flags(back), await flags(back, 'other')], ['0011000', '0000']);
  const marked = await openRuns(t, { run: [at([0, 1, 2, 3], 10, 'other'), at([0, 1, 2]), restart(2, 2000), at([2])] });
  assert.deepEqual([await flags(marked), await flags(marked, 'other')], ['0010', '0011']);
});

test('files that overlap in wall time are merged by step, and supersede nothing', async (t) => {
  const folder = folderOf(t, { run: at([0, 2, 4], 1000) });
  const second = (start) => write(folder, `run/${EVENTS}b`, header(), at([1, 3], start));
  second(1001);
  const concurrent = await open(t, folder);
  assert.equal(await flags(concurrent), '00000');
  assert.deepEqual([...(await concurrent.curves([{ run: 'run', tag: 'loss' }])).curves[0].x], [0, 1, 2, 3, 4]);
  second(1003);
  assert.equal(await flags(await open(t, folder)), '00000');
  write(folder, `run/${EVENTS}b`, header(), at([2, 4], 1001));
  assert.equal(await flags(await open(t, folder)), '00000');
  write(folder, `run/${EVENTS}b`, header(), at([2, 4], 1003));
  assert.equal(await flags(await open(t, folder)), '01100');
});

test('values whose only metadata is lost are reported, and not guessed at', async (t) => {
  const first = event(0, 1, value.double('loss', 1));
  const rest = event(1, 2, value.double('loss', 2, ''));
  assert.deepEqual([...(await (await openRuns(t, { run: [first, rest] })).scalars('run', 'loss')).values], [1, 2]);
  first[20] ^= 1;
  const logs = await openRuns(t, { run: [first, rest] });
  assert.deepEqual(await logs.tags(), [{ tag: 'loss', kind: 'other', plugin: '' }]);
  assert.match((await logs.problems()).map(({ message }) => message).join(), /"loss".*metadata/);
});

test('append stores every single number of a nested structure', async (t) => {
  const logs = create(t);
  const before = Date.now() / 1000;
  const metrics = { work: { train: { loss: 0.1, n: 7n } }, ok: true, half: tensor(1.5, { dtype: 'float16' }) };
  await logs.append('live', 1, { ...metrics, empty: [], none: null, list: [1, 2] }, { rewrap: ['work', 'train'] });
  await logs.append('live', 2n, { model_metrics: { loss: NaN } });
  const found = {};
  for (const { tag } of await logs.tags('live')) found[tag] = [...(await logs.scalars('live', tag)).values];
  assert.deepEqual(found, { half: [1.5], 'model_metrics/loss': [0.1, NaN], 'model_metrics/n': [7], ok: [1] });
  const { steps, wallTimes } = await logs.scalars('live', 'model_metrics/loss');
  assert.deepEqual([...steps], [1, 2]);
  assert.ok(wallTimes.every((time) => time >= before && time <= Date.now() / 1000));
  const problems = await logs.problems();
  assert.equal(problems.length, 1);
  assert.match(problems[0].message, /"list" is not a single number/);
  await assert.rejects(logs.append('live', NaN, {}), { name: 'ValueError' });
  await assert.rejects(logs.append('live', 3, {}, { rewrap: ['work'] }), { name: 'KeyError' });
});

test('appends keep their order without being awaited, and survive a refresh', async (t) => {
  const logs = await openRuns(t, { run: at([0, 1]) });
  await Promise.all(range(600, (i) => logs.append('run', i + 2, { loss: i + 2 })));
  await logs.refresh();
  assert.deepEqual([...(await logs.scalars('run', 'loss')).values], range(602));
});

test('subscribers hear of changes, and of nothing else, until they leave', async (t) => {
  const logs = create(t);
  let calls = 0;
  const leave = logs.subscribe(() => calls++);
  const heard = async (work) => {
    const before = calls;
    await work();
    await logs.runs();
    return calls > before;
  };
  assert.equal(await heard(() => logs.add(corpus('logs/keras'))), true);
  assert.equal(await heard(() => logs.refresh()), false);
  assert.equal(await heard(() => logs.append('live', 0, { loss: 1 })), true);
  leave();
  assert.equal(await heard(() => logs.append('live', 1, { loss: 1 })), false);
});

test('progress rises from nothing to every byte and file', async (t) => {
  const folder = folderOf(t, { a: curve('loss', range(50)), b: curve('loss', range(70)) });
  const seen = [];
  await open(t, folder, { onProgress: (progress) => seen.push(progress) });
  const totalBytes = statSync(join(folder, 'a', EVENTS)).size + statSync(join(folder, 'b', EVENTS)).size;
  assert.deepEqual(seen[0], { loadedBytes: 0, totalBytes, loadedFiles: 0, totalFiles: 2 });
  assert.deepEqual(seen.at(-1), { loadedBytes: totalBytes, totalBytes, loadedFiles: 2, totalFiles: 2 });
  assert.ok(seen.every(({ loadedBytes }, i) => i === 0 || loadedBytes >= seen[i - 1].loadedBytes));
});

test('a cancelled load rejects with the reason, says what is missing, and can be finished', async (t) => {
  const folder = folderOf(t, Object.fromEntries(range(40, (i) => [`run${i}`, curve('loss', [i])])));
  await assert.rejects(openLogs(folder, { signal: AbortSignal.abort() }), { name: 'AbortError' });

  const [logs, controller, reason] = [create(t), new AbortController(), new Error('enough')];
  const onProgress = ({ loadedFiles }) => loadedFiles > 0 && controller.abort(reason);
  await assert.rejects(logs.add(folder, { signal: controller.signal, onProgress }), reason);
  // Reads take turns, so after this one the cancelled one has wound down.
  await logs.add([]);
  const [runs, problems] = [await logs.runs(), await logs.problems()];
  assert.ok(runs.length > 0 && runs.length < 40);
  assert.equal(problems.length, 40 - runs.length);
  assert.match(problems[0].message, /cancelled/);
  await logs.refresh();
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
});

test('closing rejects what is running and what comes after', async (t) => {
  const logs = create(t);
  const running = [logs.add(corpus('logs/keras')), logs.runs()].map((call) => assert.rejects(call, { code: 'CLOSED' }));
  await logs.close();
  await Promise.all(running);
  for (const call of ['runs', 'problems', 'refresh']) await assert.rejects(logs[call](), { code: 'CLOSED' });
  await assert.rejects(logs.scalars('run', 'loss'), { code: 'CLOSED' });
  await assert.rejects(logs.append('run', 0, {}), { code: 'CLOSED' });
  await logs.close();
});

test('a process exits by itself, whether or not it closes its logs', () => {
  for (const ending of ['await logs.close()', '']) {
    const program = `
      import { openLogs } from ${JSON.stringify(new URL('../../dist/node.js', import.meta.url))};
      const logs = await openLogs(${JSON.stringify(corpus('logs/keras'))});
      console.log(String(await logs.runs()));
      ${ending}`;
    const options = { encoding: 'utf8', timeout: 60_000 };
    assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', program], options), 'train,validation\n');
  }
});
