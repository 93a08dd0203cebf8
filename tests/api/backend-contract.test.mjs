// What every Backend must do. Expected values are the numbers that were logged, and arithmetic on them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createLogs } from '../../dist/node.js';
import { expectedOf, fixture, logsOf } from './cli-support.mjs';
import { curve, EVENTS, folderOf, open, points, range, write } from './logs-support.mjs';
import { overHttp } from './remote-support.mjs';
import { importSource } from './source-support.mjs';

const source = await importSource('lib/logs/connection', 'remote/channel', 'remote/serve', 'tasks/with-tasks');
const { ChannelBackend, connectionOf, serveBackend, withTasks } = source;

/** Aborts when the test ends. */
function lifetimeOf(t) {
  const controller = new AbortController();
  t.after(() => controller.abort());
  return controller.signal;
}

function behindChannel(t, backend) {
  const { port1, port2 } = new MessageChannel();
  serveBackend(backend, port1, lifetimeOf(t));
  return new ChannelBackend(port2);
}

const kept = new Float64Array(20_000).fill(1);
const tasks = {
  describe: async (context, path) => ({ size: (await context.read(path)).length, version: context.version(path) }),
  kept: () => kept,
};

function withTestTasks(t, backend) {
  const loadWorker = async () => ({ spawn: () => undefined, prepare: async () => undefined });
  return withTasks(backend, { panels: [{ id: 'test', tasks: async () => tasks }], loadWorker }, lifetimeOf(t));
}

const BACKENDS = {
  'the local backend': (t, local) => withTestTasks(t, local),
  'a backend behind a message channel': (t, local) => behindChannel(t, withTestTasks(t, local)),
  'a backend behind HTTP': async (t, local) => (await overHttp(t, withTestTasks(t, local))).connect(),
};

const ARRAY = fixture('vectors/samples/digits-labels.npy');
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

for (const [name, connect] of Object.entries(BACKENDS)) {
  async function start(t, folder) {
    const logs = createLogs();
    t.after(() => logs.close());
    await logs.add(folder);
    const backend = await connect(t, connectionOf(logs).backend);
    const signal = lifetimeOf(t);
    const watch = (until = signal) => backend.watch(until)[Symbol.asyncIterator]();
    return { logs, backend, watch, ask: (request) => backend.query(request, signal) };
  }
  const twoRuns = (t) => folderOf(t, { a: curve('loss', [4, 2, 3]), b: curve('loss', [6, 4, 1]) });

  describe(name, () => {
    test('a watch starts with the whole state', async (t) => {
      const folder = twoRuns(t);
      write(folder, 'a/hparams.yaml', Buffer.from('lr: 0.5\n'));
      write(folder, 'notes.py', Buffer.from('pass\n'));
      cpSync(ARRAY, join(folder, 'labels.npy'));
      const { watch, ask } = await start(t, folder);
      const { value: state } = await watch().next();
      assert.deepEqual(
        state.catalog.runs.map(({ name, tags }) => [name, tags.map((index) => state.catalog.tags[index].tag)]),
        [
          ['a', ['loss']],
          ['b', ['loss']],
        ],
      );
      assert.deepEqual(
        state.facts.map(({ hparams }) => hparams),
        [{ lr: 0.5 }, {}],
      );
      assert.deepEqual(
        state.problems.map(({ kind, file }) => [kind, file]),
        [['skipped', 'notes.py']],
      );
      assert.deepEqual(
        state.attachments.map(({ path, kind }) => [path, kind]),
        [['labels.npy', 'npy']],
      );
      assert.deepEqual(
        [state.status.sources.length, state.status.progress, state.status.hasTables],
        [1, undefined, false],
      );
      for (const type of ['catalog', 'problems', 'attachments']) assert.deepEqual(await ask({ type }), state[type]);
      assert.deepEqual(await ask({ type: 'facts', runs: ['a', 'b'] }), state.facts);
    });

    test('then it gives only what changed, and merges changes that were not taken', async (t) => {
      const folder = twoRuns(t);
      const { logs, watch, ask } = await start(t, folder);
      const changes = watch();
      await changes.next();
      appendFileSync(join(folder, 'a', EVENTS), points('loss', [[3, 9]]));
      await logs.refresh();
      const { revisions, ...parts } = (await changes.next()).value;
      assert.deepEqual(parts, {});
      assert.deepEqual(
        revisions.map(({ run, tags }) => [run, tags.map(([tag]) => tag)]),
        [['a', ['loss']]],
      );
      assert.deepEqual([...(await ask({ type: 'scalars', run: 'a', tag: 'loss' })).values], [4, 2, 3, 9]);

      await logs.append('c', 0, { loss: 1 });
      rmSync(join(folder, 'b'), { recursive: true });
      await logs.refresh();
      const { value: change } = await changes.next();
      assert.deepEqual(Object.keys(change), ['catalog', 'revisions']);
      assert.deepEqual(
        change.catalog.runs.map(({ name }) => name),
        ['a', 'c'],
      );
    });

    test('a source that is removed takes all that is its own along', async (t) => {
      const { logs, watch, ask } = await start(t, twoRuns(t));
      const { value: before } = await watch().next();
      const other = join(folderOf(t, { 'more/a': curve('other', [1]) }), 'more');
      write(other, 'a/hparams.yaml', Buffer.from('lr: 0.5\n'));
      write(other, 'notes.py', Buffer.from('pass\n'));
      cpSync(ARRAY, join(other, 'labels.npy'));
      await logs.add(other);
      assert.deepEqual(await ask({ type: 'sources' }), [...before.status.sources, 'more']);
      const changes = watch();
      await changes.next();
      await logs.remove('more');
      assert.deepEqual({ ...(await changes.next()).value, revisions: [] }, { ...before, revisions: [] });
      await assert.rejects(ask({ type: 'attachment', path: 'more/labels.npy' }), { code: 'NOT_FOUND' });
    });

    test('a watch ends when it is aborted, and the others go on until the logs close', async (t) => {
      const { logs, watch, ask } = await start(t, twoRuns(t));
      const stop = new AbortController();
      const aborted = watch(stop.signal);
      const other = watch();
      await Promise.all([aborted.next(), other.next()]);
      const waiting = aborted.next();
      stop.abort();
      assert.equal((await waiting).done, true);
      await logs.append('c', 0, { loss: 1 });
      assert.equal((await other.next()).value.catalog.runs.length, 3);
      const last = other.next();
      await logs.close();
      assert.equal((await last).done, true);
      await assert.rejects(ask({ type: 'catalog' }), { code: 'CLOSED' });
      await assert.rejects(watch().next(), { code: 'CLOSED' });
    });

    test('curves and summaries', async (t) => {
      const { ask } = await start(t, twoRuns(t));
      const lines = [{ runs: ['a', 'b'], tag: 'loss' }];
      const { curves, xRange } = await ask({ type: 'curves', lines, options: { band: 'minmax' } });
      const { y, low, high } = curves[0];
      assert.deepEqual(
        [[...y], [...low], [...high], xRange],
        [
          [5, 3, 2],
          [4, 2, 1],
          [6, 4, 3],
          [0, 2],
        ],
      );
      const [{ min, max }] = await ask({ type: 'summarize', lines });
      assert.deepEqual(
        [min, max],
        [
          { step: 2, value: 2, runs: 2 },
          { step: 0, value: 5, runs: 2 },
        ],
      );
      const [score] = await ask({ type: 'scores', lines, options: { of: 'max' } });
      assert.deepEqual([score.value, score.runs.map(({ step }) => step)], [5, [0, 0]]);

      const [{ runs, tag }] = lines;
      const [doubled] = (await ask({ type: 'curves', lines: [{ runs, expression: `2 * "${tag}"` }] })).curves;
      assert.deepEqual([...doubled.y], [10, 6, 4]);
      assert.deepEqual(
        [...(await ask({ type: 'derive', run: runs[0], expression: `"${tag}" * 0` })).values],
        [0, 0, 0],
      );
      assert.deepEqual(await ask({ type: 'explain', run: runs[0], tag, step: 1 }), []);
      assert.equal((await ask({ type: 'spans', runs }))[0].lastStep, 2);
      const each = runs.map((run) => ({ run, tag }));
      assert.equal((await ask({ type: 'importance', lines: each, options: { of: 'last' } })).enough, false);
    });

    test("every kind of record, as TensorBoard's loader reads it", async (t) => {
      const { ask } = await start(t, logsOf('tf2-summary'));
      const seen = new Set();
      for (const [run, kinds] of Object.entries(expectedOf('tf2-summary'))) {
        for (const type of ['scalars', 'histograms', 'text', 'images', 'audio', 'prCurves']) {
          for (const [tag, { steps, values }] of Object.entries(kinds[type] ?? {})) {
            seen.add(type);
            const records = await ask({ type, run, tag });
            assert.deepEqual([...records.steps], steps);
            if (type === 'text') assert.deepEqual(records.values, values);
            if (type === 'histograms') {
              const { shares } = await ask({ type: 'distribution', run, tag, bins: 7 });
              assert.equal(shares.length, 7 * steps.length);
            }
            if (values[0]?.sha256?.length) {
              const kind = type === 'images' ? 'image' : 'audio';
              const bytes = await ask({ type: 'media', run, tag, kind, index: 0, sample: 0 });
              assert.equal(sha256(bytes), values[0].sha256[0]);
            }
          }
        }
      }
      assert.ok(['scalars', 'histograms', 'text', 'images', 'audio'].every((type) => seen.has(type)));
    });

    test('a pack made in several requests opens as the same points', async (t) => {
      const { ask } = await start(t, twoRuns(t));
      const pieces = [await ask({ type: 'packStart', runs: ['a', 'b'] })];
      for (const run of ['a', 'b']) {
        const { bytes, count } = await ask({
          type: 'packSeries',
          series: [{ run, tag: 'loss', kind: 'scalar', media: [] }],
        });
        assert.equal(count, 1);
        pieces.push(bytes);
      }
      pieces.push(await ask({ type: 'packEnd', note: '{}' }));
      const again = await open(t, { path: 'report.tensorpane', bytes: Buffer.concat(pieces) });
      const { steps, values } = await again.scalars('b', 'loss');
      assert.deepEqual(
        [await again.runs(), [...steps], [...values]],
        [
          ['a', 'b'],
          [0, 1, 2],
          [6, 4, 1],
        ],
      );
    });

    test('attachments, and tasks that read them', async (t) => {
      const folder = twoRuns(t);
      cpSync(ARRAY, join(folder, 'labels.npy'));
      const { ask } = await start(t, folder);
      const file = readFileSync(ARRAY);
      assert.deepEqual(Buffer.from(await ask({ type: 'attachment', path: 'labels.npy' })), file);
      const [{ version }] = await ask({ type: 'attachments' });
      const task = { type: 'task', panel: 'test', name: 'describe' };
      assert.deepEqual(await ask({ ...task, args: ['labels.npy'] }), { size: file.length, version });
      await assert.rejects(ask({ ...task, args: [`a/${EVENTS}`] }), { code: 'NOT_FOUND' });
      await assert.rejects(ask({ ...task, name: 'constructor', args: [] }), { code: 'UNKNOWN_TASK' });
    });

    test("a reply's arrays are the caller's own", async (t) => {
      const { ask } = await start(
        t,
        folderOf(t, {
          a: curve(
            'loss',
            range(20_000, () => 1),
          ),
        }),
      );
      const scalars = async () => (await ask({ type: 'scalars', run: 'a', tag: 'loss' })).values;
      for (const fetch of [scalars, () => ask({ type: 'task', panel: 'test', name: 'kept', args: [] })]) {
        (await fetch()).fill(0);
        assert.deepEqual(await fetch(), new Float64Array(20_000).fill(1));
      }
    });

    test('errors keep their name, code and message', async (t) => {
      const { ask } = await start(t, twoRuns(t));
      await assert.rejects(ask({ type: 'scalars', run: 'c', tag: 'loss' }), {
        name: 'KeyError',
        code: 'UNKNOWN_RUN',
        message: /"c"/,
      });
      await assert.rejects(ask({ type: 'text', run: 7, tag: 'loss' }), TypeError);
      await assert.rejects(ask({ type: 'curves', lines: [], options: { smoothing: 2 } }), { code: 'INVALID_OPTIONS' });
      await assert.rejects(ask({ type: 'constructor' }), { code: 'UNKNOWN_QUERY' });
    });

    test('every query can be cancelled, before it starts and while it waits', async (t) => {
      const { backend, ask } = await start(t, twoRuns(t));
      const reason = new Error('no longer wanted');
      const ofTag = { run: 'a', tag: 'loss', kind: 'image', index: 0, sample: 0 };
      const others = { runs: [], lines: [], series: [], note: '', path: '', panel: 'test', name: 'kept', args: [] };
      const declared = readFileSync(new URL('../../www/protocol/queries.ts', import.meta.url), 'utf8');
      const types = Array.from(declared.matchAll(/^ {2}(\w+): \{\s+takes:/gm), ([, type]) => type);
      assert.ok(types.length >= 20);
      for (const type of types) {
        const request = { ...ofTag, ...others, type };
        await assert.rejects(backend.query(request, AbortSignal.abort(reason)), reason, type);
        const stop = new AbortController();
        const reply = backend.query(request, stop.signal);
        stop.abort(reason);
        await assert.rejects(reply, reason, type);
      }
      assert.deepEqual([...(await ask({ type: 'scalars', run: 'b', tag: 'loss' })).values], [6, 4, 1]);
    });
  });
}

test('queries that are cancelled while they wait never reach the worker', async (t) => {
  const posted = [];
  process.once('worker', (worker) => {
    const post = worker.postMessage.bind(worker);
    worker.postMessage = (message, transfer) => {
      posted.push(message.method);
      post(message, transfer);
    };
  });
  const { backend } = connectionOf(await open(t, folderOf(t, { a: curve('loss', [1]) })));
  const stop = new AbortController();
  const request = { type: 'scalars', run: 'a', tag: 'loss' };
  const replies = range(1000, () => backend.query(request, stop.signal));
  stop.abort();
  await Promise.allSettled(replies);
  await backend.query(request, lifetimeOf(t));
  const sent = posted.filter((method) => method === 'scalars').length;
  assert.ok(sent >= 1 && sent < 50, `${sent} were sent`);
});

test('a cancelled query is cancelled on the other side of the channel too', async (t) => {
  const stop = new AbortController();
  const cancelled = new Promise((resolve) => {
    function query(request, signal) {
      signal.addEventListener('abort', () => resolve(request));
      stop.abort();
      return new Promise(() => {});
    }
    assert.rejects(behindChannel(t, { query }).query({ type: 'catalog' }, stop.signal), { name: 'AbortError' });
  });
  assert.deepEqual(await cancelled, { type: 'catalog' });
});

test('however many calls of Logs are open, each reads its arguments at once and keeps its place', async (t) => {
  const logs = await open(t, folderOf(t, { a: range(40, (i) => curve(`tag${i}`, [i])) }));
  const line = { run: 'a' };
  const summaries = range(40, (i) => logs.summarize([Object.assign(line, { tag: `tag${i}` })]));
  const runs = logs.runs();
  await logs.append('later', 0, { loss: 1 });
  assert.deepEqual(
    (await Promise.all(summaries)).map(([{ last }]) => last.value),
    range(40),
  );
  assert.deepEqual(await runs, ['a']);
});

test('reads of files that stall do not hold up the charts', async (t) => {
  const files = { 'a.csv': Buffer.from('step,loss\n0,4\n'), 'labels.npy': readFileSync(ARRAY) };
  const manifest = {
    format: 'tensorpane-manifest',
    version: 1,
    files: Object.entries(files).map(([path, { length }]) => ({ path, size: length })),
  };
  const server = createServer(({ url }, response) => {
    if (url !== '/labels.npy') response.end(files[url.slice(1)] ?? JSON.stringify(manifest));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const { backend } = connectionOf(await open(t, `http://127.0.0.1:${server.address().port}/manifest.json`));
  const stop = new AbortController();
  const stalled = range(40, () => backend.query({ type: 'attachment', path: 'labels.npy' }, stop.signal));
  const { values } = await backend.query({ type: 'scalars', run: 'a.csv', tag: 'loss' }, lifetimeOf(t));
  stop.abort();
  assert.ok((await Promise.allSettled(stalled)).every(({ reason }) => reason.name === 'AbortError'));
  assert.deepEqual([...values], [4]);
});
