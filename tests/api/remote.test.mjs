// What the backend over HTTP does beyond the contract: few round trips and bytes, outages, fairness and limits.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { deflateSync, inflateSync } from 'node:zlib';
import { logsOf } from './cli-support.mjs';
import { curve, open, openRuns, random, range } from './logs-support.mjs';
import { bufferingProxy } from './proxy-support.mjs';
import { BUILD, overHttp, post, remote, tabOn } from './remote-support.mjs';

const { connectionOf, encodeValue, MEDIA_TYPE } = remote;
const { signal } = new AbortController();
const ofTag = (tag, type = 'text') => ({ type, run: 'a', tag });
const bodyOf = (call, tab = 'a') => deflateSync(encodeValue({ build: BUILD, tab, call }));

async function until(holds) {
  while (!holds()) await sleep(5);
}

/** A backend that answers a query with its tag, when the test says so. */
function gated() {
  const started = [];
  const waiting = [];
  const query = ({ tag }) => new Promise((resolve) => (started.push(tag), waiting.push(() => resolve(tag))));
  async function finishAll(replies) {
    const timer = setInterval(() => waiting.shift()?.(), 1);
    return Promise.all(replies).finally(() => clearInterval(timer));
  }
  return { query, started, waiting, finishAll };
}

/** A backend whose one state and whose every reply is this word. */
const saying = (word) => ({
  query: async () => word,
  async *watch(until) {
    yield { word };
    await once(until, 'abort');
  },
});

test('a screen of charts is one request, and what has not changed is neither sent nor worked out again', async (t) => {
  const next = random(1);
  const tags = range(12, (i) => `tag${i}`);
  const logs = await openRuns(t, { a: tags.map((tag) => curve(tag, range(1000, next))) });
  const { backend } = connectionOf(logs);
  const counted = t.mock.method(backend, 'query');
  let revision = 0;
  const { port } = await overHttp(t, backend, { revisionOf: () => revision });
  const proxy = await bufferingProxy(t, port);
  const stored = new Map();
  const shelf = { get: async (key) => stored.get(key), set: (key, reply) => stored.set(key, reply) };
  async function visit() {
    const tab = tabOn(t, { url: proxy.url, build: BUILD, shelf });
    const replies = await Promise.all(
      tags.map((tag) => tab.query({ type: 'curves', lines: [{ run: 'a', tag }] }, signal)),
    );
    for (const [i, tag] of tags.entries()) assert.deepEqual(replies[i], await logs.curves([{ run: 'a', tag }]));
    const [only, ...others] = proxy.exchanges.splice(0);
    assert.deepEqual(others, []);
    return only.bytes;
  }
  const first = await visit();
  assert.ok((await visit()) < first / 20);
  assert.equal(counted.mock.callCount(), 12);
  await logs.append('a', 1000, { tag3: 7 });
  revision++;
  const afterOneChanged = await visit();
  assert.ok(afterOneChanged > first / 20 && afterOneChanged < first / 6, `${afterOneChanged} of ${first}`);
});

test('only curves that ask for it, and are large, come rounded', async (t) => {
  const logs = await openRuns(t, { a: [curve('long', range(5000, Math.sin)), curve('short', [0.1, 0.2, 0.3])] });
  const tab = (await overHttp(t, connectionOf(logs).backend)).connect();
  const ask = (tag, sketch) => tab.query({ type: 'curves', lines: [{ run: 'a', tag }], sketch }, signal);
  const picture = { columns: 100, rows: 100 };
  assert.ok((await ask('long', picture)).sketch);
  assert.deepEqual([...(await ask('long')).curves[0].y], range(5000, Math.sin));
  const short = await ask('short', picture);
  assert.deepEqual([short.sketch, [...short.curves[0].y]], [undefined, [0.1, 0.2, 0.3]]);
});

test("a report's images are not sent back to the command", async (t) => {
  const logs = await open(t, logsOf('tf2-summary'));
  const { backend } = connectionOf(logs);
  const [run] = await logs.runs();
  const { tag } = (await logs.tags(run)).find(({ kind }) => kind === 'image');
  const pack = (sample) => ({ type: 'packSeries', series: [{ run, tag, kind: 'image', media: [[sample]] }] });
  const tab = (await overHttp(t, backend)).connect();
  const sample = await tab.query({ type: 'media', kind: 'image', run, tag, index: 0, sample: 0 }, signal);
  const wanted = await backend.query(pack(sample.slice()), signal);
  sample.fill(0);
  assert.deepEqual(await tab.query(pack(sample), signal), wanted);
});

test('a lost connection is told of, and a command that starts again is waited for until it has read its logs', async (t) => {
  const first = await overHttp(t, saying('before'));
  const troubles = [];
  const tab = first.connect({ onTrouble: (message) => troubles.push(message) });
  const changes = tab.watch(signal);
  assert.deepEqual((await changes.next()).value, { word: 'before' });
  first.stop();
  const answers = Promise.all([tab.query(ofTag('a'), signal), changes.next()]);
  await until(() => troubles.length > 0);
  assert.match(troubles[0], /connection .* is lost/);

  let finishReading;
  const reading = new Promise((resolve) => (finishReading = resolve));
  let word = 'half read';
  const backend = { query: () => saying(word).query(), watch: (until) => saying(word).watch(until) };
  const second = await overHttp(t, backend, { port: first.port, read: () => reading });
  await until(() => /started again/.test(troubles.at(-1)));
  assert.equal(await second.connect().query(ofTag('a'), signal), 'half read', 'a new tab sees the load');
  word = 'after';
  finishReading();
  assert.deepEqual(await answers, ['after', { done: false, value: { word: 'after' } }]);
  assert.equal(troubles.at(-1), undefined);
});

test('a link that goes silent is noticed, and a slow query is not taken for one', async (t) => {
  const backend = gated();
  const proxy = await bufferingProxy(t, (await overHttp(t, backend)).port);
  const troubles = [];
  const tab = tabOn(t, { url: proxy.url, build: BUILD, patienceMs: 500, onTrouble: (text) => troubles.push(text) });
  const reply = tab.query(ofTag('slow'), signal);
  await until(() => proxy.exchanges.length >= 2);
  assert.deepEqual([backend.started, troubles], [['slow'], []]);
  proxy.isSilent = true;
  await until(() => troubles.length > 0);
  proxy.isSilent = false;
  assert.deepEqual(await backend.finishAll([reply]), ['slow']);
  assert.equal(troubles.at(-1), undefined);
});

test('a request that a proxy always cuts off fails with the cause, and a page of another build is told to reload', async (t) => {
  const served = await overHttp(t, saying('x'));
  const proxy = await bufferingProxy(t, served.port, { maxBytes: 300 });
  const next = random(1);
  const long = ofTag(range(100, next).join());
  await assert.rejects(tabOn(t, { url: proxy.url, build: BUILD }).query(long, signal), /failed: .*status 502/);
  const told = await new Promise((onTrouble) => {
    assert.rejects(served.connect({ build: 'older', onTrouble }).query(ofTag('a'), signal), { code: 'CLOSED' });
  });
  assert.match(told, /Reload this page/);
});

test('a change whose answer was lost is sent again', async (t) => {
  async function* watch() {
    yield* range(9, (count) => ({ count }));
  }
  const { url } = await overHttp(t, { watch });
  async function after(seen) {
    const { answers } = await post(url, bodyOf({ action: 'changes', watch: 0, seen }));
    return remote.decodeValue(inflateSync(answers[0].body)).change.count;
  }
  assert.deepEqual([await after(0), await after(0), await after(1)], [0, 0, 1]);
});

test('tabs share their reads, and while no one looks there are none', async (t) => {
  let reads = 0;
  const read = async () => void (reads++, await sleep(300));
  const { connect } = await overHttp(t, saying('x'), { read });
  const tabs = range(8, () => connect({ isFollowed: () => false }));
  await tabs[0].refresh(signal);
  reads = 0;
  await Promise.all(tabs.map((tab) => tab.refresh(signal)));
  assert.ok(reads >= 1 && reads < 8, `${reads} reads`);
  reads = 0;
  await sleep(600);
  assert.equal(reads, 0);
});

test('a tab with much to ask does not hold up another', async (t) => {
  const backend = gated();
  const { connect, server } = await overHttp(t, backend);
  const [greedy, modest] = [connect(), connect()];
  const replies = range(640, (i) => greedy.query(ofTag(`greedy ${i}`), signal));
  await until(() => backend.started.length > 0);
  await sleep(300);
  replies.push(modest.query(ofTag('modest'), signal));
  await once(server, 'request');
  await sleep(300);
  const before = backend.started.length;
  await backend.finishAll(replies);
  assert.ok(before <= 3, `${before} ran at once`);
  assert.ok(backend.started.indexOf('modest') < 12, `it was number ${backend.started.indexOf('modest')}`);
});

test('what waits for a client that has gone is never run', async (t) => {
  const backend = gated();
  const { connect, server } = await overHttp(t, backend);
  const stop = new AbortController();
  const tab = connect();
  const replies = Promise.allSettled(range(50, (i) => tab.query(ofTag(`gone ${i}`), stop.signal)));
  const [, response] = await once(server, 'request');
  await until(() => backend.started.length === 3);
  stop.abort();
  await Promise.all([replies, once(response, 'close')]);
  await backend.finishAll([tab.query(ofTag('wanted'), signal)]);
  assert.deepEqual(backend.started.slice(3), ['wanted']);
});

test('calls are bounded in size and number, and a query in its work', async (t) => {
  const backend = gated();
  const { url, connect } = await overHttp(t, backend);
  const statusOf = async (...args) => (await post(url, ...args)).status;
  const asking = (count) => ({ action: 'queries', queries: range(count, (i) => ({ request: ofTag(`${i}`) })) });
  assert.equal(await statusOf(bodyOf({ action: 'ping' }), { 'Content-Type': 'text/plain' }), 415);
  assert.equal(await statusOf('not deflated'), 400);
  assert.equal(await statusOf(deflateSync(Buffer.alloc(17 << 20))), 413);
  assert.equal(await statusOf(bodyOf(asking(65))), 400);
  const announced = request(url, {
    method: 'POST',
    headers: { 'Content-Type': MEDIA_TYPE, 'Content-Length': 3 << 20 },
  });
  announced.flushHeaders();
  assert.equal((await once(announced, 'response'))[0].statusCode, 413);
  announced.destroy();

  const tab = connect();
  const lines = (count, run = (i) => `run ${i}`) => range(count, (i) => ({ run: run(i), tag: 'a' }));
  for (const [request, message] of [
    [{ type: 'summarize', lines: lines(9, () => 'a') }, /8 uses of one series/],
    [{ type: 'summarize', lines: range(65, (i) => ({ run: 'a', expression: `"loss" + ${i}` })) }, /64 expressions/],
    [{ type: 'curves', lines: lines(65) }, /64 lines/],
    [{ type: 'curves', lines: lines(11), options: { pixels: 100_000 } }, /lines times pixels/],
  ]) {
    await assert.rejects(tab.query(request, signal), { code: 'LIMIT', message });
  }

  const statuses = range(17, () => statusOf(bodyOf(asking(1))));
  assert.equal(await Promise.race(statuses), 429);
  assert.equal(await statusOf(bodyOf({ action: 'ping' }, 'another tab')), 200);
  assert.equal((await backend.finishAll(statuses)).filter((status) => status === 200).length, 16);
});
