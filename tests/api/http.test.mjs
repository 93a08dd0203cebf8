// HTTP as RFC 9110 has it: validators, pauses, stalls, and the addresses of manifests.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { createLogs as createInThisThread } from '../../dist/index.js';
import { createLogs } from '../../dist/node.js';
import { curve, EVENTS, header, open, range } from './logs-support.mjs';
import { load, problemsOf, scalarsOf } from './tables-support.mjs';
import { HOSTS, LOGS, manifestOf, scriptedHost, sendFile, serve } from './urls-support.mjs';

const TABLE = Buffer.from('step,a\n1,5\n');
const ONE_POINT = { 't.csv': { a: [[1, 5]] } };
const pathOf = ({ url }) => url.slice(1).split('?')[0];

/** Rows of one width, so that two tables of different values have the same size, and a splice parses. */
const table = (rows, value) =>
  Buffer.from(`step,a,note\n${range(rows, (i) => `${i},${value(i)},${'x'.repeat(500)}\n`).join('')}`);
const digests = new WeakMap();
const digest = (bytes) =>
  digests.get(bytes) ?? digests.set(bytes, createHash('md5').update(bytes).digest('hex')).get(bytes);
const VALIDATORS = {
  'strong tags': (bytes) => ({ ETag: `"${digest(bytes)}"` }),
  'one weak tag for all': () => ({ ETag: 'W/"same"' }),
  'old dates': (bytes) => ({ 'Last-Modified': new Date(1000 * parseInt(digest(bytes).slice(0, 7), 16)).toUTCString() }),
  'no validators': () => ({}),
};
/** Over a segment, so that workers share it. */
const ROWS = 18_000;
const [ONES, TWOS, MORE_TWOS, MORE_ONES] = [
  table(ROWS, () => 1),
  table(ROWS, () => 2),
  table(ROWS + 50, () => 2),
  table(ROWS + 50, () => 1),
];

/** Loads a table that becomes `after` at the first request for its middle. */
async function loadChanging(t, before, after, validators, { address = '', cap, interval } = {}) {
  let bytes = before;
  const manifest = JSON.stringify({ ...JSON.parse(manifestOf({ 't.csv': before })), interval });
  const host = await scriptedHost(t, (request, response) => {
    if (pathOf(request) === 'manifest.json') return response.end(manifest);
    const from = Number(request.headers.range?.match(/\d+/)[0]);
    if (from > 100_000 && from < before.length - 2000) bytes = after;
    sendFile(request, response, bytes, validators(bytes), cap);
  });
  const logs = await open(t, host.url + address);
  const { values } = await logs.scalars('t.csv', 'a');
  assert.equal(bytes, after);
  return { seen: [[...new Set(values)], values.length, await problemsOf(logs)], requests: host.requests };
}

for (const [name, validators] of Object.entries(VALIDATORS)) {
  test(`with ${name}, a replaced log is read again and one that grows goes on`, async (t) => {
    const cap = 3 << 20;
    const replaced = await loadChanging(t, ONES, TWOS, validators, { cap });
    assert.deepEqual(replaced.seen, [[2], ROWS, []]);
    const conditions = replaced.requests.flatMap(({ headers }) => headers['if-range'] ?? []);
    const isStrong = name === 'strong tags' || name === 'old dates';
    assert.deepEqual([...new Set(conditions)].slice(0, 1), isStrong ? Object.values(validators(ONES)) : []);

    const longer = await loadChanging(t, ONES, MORE_TWOS, validators, { cap, address: 't.csv' });
    assert.deepEqual(longer.seen, [[2], ROWS + 50, []]);
    const grown = await loadChanging(t, ONES, MORE_ONES, validators, { cap, interval: 5 });
    assert.deepEqual(grown.seen, [[1], ROWS, []]);

    const small = [1, 2].map((value) => table(1000, () => value));
    assert.deepEqual((await loadChanging(t, ...small, validators, { cap: 200_000 })).seen, [[2], 1000, []]);
  });
}

test('a strong tag shows a change that only the middle of a file has', async (t) => {
  const edited = table(ROWS, (i) => (i > 100 && i < ROWS - 100 ? 2 : 1));
  const { seen, requests } = await loadChanging(t, ONES, edited, VALIDATORS['strong tags'], { cap: 3 << 20 });
  assert.deepEqual(seen, [[1, 2], ROWS, []]);
  assert.ok(requests.some(({ headers }) => headers.range === 'bytes=0-'));
});

test('the segments of an event file are all of one file', async (t) => {
  const log = (value) =>
    Buffer.concat([
      header(),
      ...Array(9).fill(
        curve(
          'a'.repeat(900),
          range(1100, () => value),
        ),
      ),
    ]);
  const [before, after] = [log(1), log(2)];
  assert.ok(before.length > 8 << 20);
  let isReplaced = false;
  const { url } = await scriptedHost(t, (request, response) => {
    sendFile(request, response, isReplaced ? after : before);
    isReplaced ||= Number(request.headers.range.match(/\d+$/)) > 8 << 20 && request.headers.range.includes('=0-');
  });
  const logs = await open(t, url + EVENTS);
  const { values } = await logs.scalars(EVENTS, 'a'.repeat(900));
  assert.deepEqual([new Set(values), values.length], [new Set([2]), 9900]);
});

test('a host whose machines each have their own tags still gives a table and a zip', async (t) => {
  const files = { 't.csv': ONES, 'a.zip': zipSync({ 't.csv': table(300, () => 1) }, { level: 0 }) };
  const { url } = await scriptedHost(t, (request, response, count) =>
    sendFile(request, response, files[pathOf(request)], { ETag: `"${count}"` }, 3 << 20),
  );
  for (const [name, rows] of [
    ['t.csv', ROWS],
    ['a.zip', 300],
  ]) {
    const logs = await open(t, url + name);
    assert.deepEqual([(await logs.scalars('t.csv', 'a')).steps.length, await problemsOf(logs)], [rows, []]);
  }
});

test('a refresh notices a single file that was replaced by one of the same size', async (t) => {
  const files = { 't.csv': TABLE };
  const logs = await open(t, `${(await serve(t, files)).url}t.csv`);
  files['t.csv'] = Buffer.from('step,a\n1,6\n');
  await logs.refresh();
  assert.deepEqual(await scalarsOf(logs), { 't.csv': { a: [[1, 6]] } });
});

/** Refuses the first requests, one for each of `refusals`. */
const busyHost = (t, ...refusals) =>
  scriptedHost(t, (request, response, count) =>
    count <= refusals.length ? response.writeHead(...refusals[count - 1]).end() : sendFile(request, response, TABLE),
  );
const pausesOf = ({ requests }) => requests.slice(1).map(({ at }, i) => at - requests[i].at);

test('429 and 503 are tried again after growing pauses, or as late as Retry-After says', async (t) => {
  // The host's clock is years off, and only the difference counts.
  const dated = (time) => ({ Date: 'Sun, 06 Nov 1994 08:49:37 GMT', 'Retry-After': time });
  const hosts = await Promise.all([
    busyHost(t, [503], [429], [503, { 'Retry-After': 'soon' }]),
    busyHost(t, [429, { 'Retry-After': '1' }]),
    busyHost(t, [503, dated('Sun, 06 Nov 1994 08:49:38 GMT')]),
    busyHost(t, [503, dated('Sunday, 06-Nov-94 08:49:38 GMT')]),
    busyHost(t, [503, dated('Sun Nov  6 08:49:38 1994')]),
  ]);
  for (const { runs } of await Promise.all(hosts.map(({ url }) => load(`${url}t.csv`))))
    assert.deepEqual(runs, ONE_POINT);
  const [growing, ...asked] = hosts.map(pausesOf);
  assert.ok(
    [245, 495, 995].every((least, i) => growing[i] >= least),
    growing.join(),
  );
  for (const [pause] of asked) assert.ok(pause >= 995, String(pause));
});

test('a pause of over a minute is not waited for, and a refusal is not asked again', async (t) => {
  const busy = await busyHost(t, [429, { 'Retry-After': '3600' }]);
  await assert.rejects(load(`${busy.url}t.csv`), {
    message: /429 \(too many requests\), and asks for a pause of 3600 s$/,
  });
  const refusing = await busyHost(t, [403]);
  await assert.rejects(load(`${refusing.url}t.csv`), { message: /answered 403$/ });
  assert.deepEqual([busy.requests.length, refusing.requests.length], [1, 1]);
});

test('cancelling ends a pause, whoever is in it, and the next read starts at once', async (t) => {
  const files = { 'manifest.json': manifestOf({ 't.csv': TABLE }), 't.csv': TABLE };
  // The manifest and the table's head are fetched in the calling thread, and then the table by a worker.
  for (const busyAt of [1, 2, 3]) {
    const controller = new AbortController();
    const host = await scriptedHost(t, (request, response, count) => {
      if (count !== busyAt) return sendFile(request, response, files[pathOf(request)]);
      response.writeHead(503, { 'Retry-After': busyAt === 3 ? '1' : '50' }).end();
      setTimeout(() => controller.abort(), 100);
    });
    const logs = createLogs();
    t.after(() => logs.close());
    await assert.rejects(logs.add(host.url, { signal: controller.signal }), { name: 'AbortError' });
    if (busyAt === 3) await sleep(1200);
    assert.equal(host.requests.length, busyAt);
    await logs.add(host.url);
    assert.deepEqual(await scalarsOf(logs), ONE_POINT);
  }
});

test('a stalled host times out, a slow one does not, and a dead one is not waited for file by file', async (t) => {
  // Each second of the watchdog takes 10 ms. The main entry reads in this thread.
  const { setInterval: every } = globalThis;
  t.mock.method(globalThis, 'setInterval', (tick, ms) => every(tick, ms === 1000 ? 10 : ms));
  const slow = table(30, () => 1);
  const dead = Object.fromEntries(range(100, (i) => [`dead${i}/${EVENTS}`, TABLE]));
  const { url, requests } = await scriptedHost(t, async (request, response) => {
    const path = pathOf(request);
    if (path === 'manifest.json') return response.end(manifestOf(dead));
    if (path === 'half.csv') return response.write('step,a\n');
    if (path !== 'slow.csv') return;
    for (let at = 0; at < slow.length; at += 500) {
      response.write(slow.subarray(at, at + 500));
      await sleep(20);
    }
    response.end();
  });
  const logs = createInThisThread();
  t.after(() => logs.close());
  for (const name of ['silent.csv', 'half.csv']) {
    await assert.rejects(logs.add(url + name), { code: 'TIMEOUT', message: /sent nothing for 20 s$/ });
  }
  await logs.add(`${url}slow.csv`);
  assert.equal((await logs.scalars('slow.csv', 'a')).steps.length, 30);
  await logs.add(url);
  assert.equal((await logs.problems()).filter(({ message }) => /timed out/.test(message)).length, 100);
  assert.ok(requests.length < 50, `${requests.length} requests`);
});

test('a manifest with sorted keys is recognised, however long its list', async (t) => {
  const files = [{ path: 't.csv', size: TABLE.length, note: 'x'.repeat(100_000) }];
  const sorted = Buffer.from(JSON.stringify({ files, format: 'tensorpane-manifest', version: 1 }));
  for (const host of Object.values(HOSTS)) {
    const { url } = await serve(t, { 'list.json': sorted, 't.csv': TABLE }, host);
    assert.deepEqual(await load(`${url}list.json`), { runs: ONE_POINT, problems: [] });
  }
});

test('a file of another size than its manifest says is a problem, on any host, until the manifest is right', async (t) => {
  const listed = {
    'long.csv': TABLE,
    'short.csv': Buffer.alloc(20),
    [`a/${EVENTS}`]: Buffer.of(),
    'a/hparams.yaml': 'r: 1',
  };
  const real = {
    'long.csv': Buffer.from('step,a\n1,5\n2,6\n'),
    'short.csv': TABLE,
    [`a/${EVENTS}`]: Buffer.concat([header(), curve('a', [1])]),
    'a/hparams.yaml': Buffer.from('r: 10'),
  };
  for (const [name, host] of Object.entries(HOSTS)) {
    const files = { ...real, 'manifest.json': manifestOf(listed) };
    const logs = await open(t, (await serve(t, files, host)).url);
    for (let reads = 0; reads < 2; reads++) {
      const wrong = (await logs.problems()).filter(({ message }) => /^the manifest gives its size as/.test(message));
      assert.deepEqual(wrong.map(({ file }) => file).sort(), Object.keys(listed).sort(), name);
      await logs.refresh();
    }
    files['manifest.json'] = manifestOf(real);
    await logs.refresh();
    assert.deepEqual([await problemsOf(logs), await logs.hparams('a')], [[], { r: 10 }], name);
  }
});

test('a zip on a host that ignores Range is downloaded once, by itself or in a manifest', async (t) => {
  const zip = zipSync(LOGS);
  const server = await serve(
    t,
    { 'logs.zip': zip, 'manifest.json': manifestOf({ 'logs.zip': zip }) },
    HOSTS['ignores Range'],
  );
  for (const name of ['logs.zip', 'manifest.json']) {
    server.sent = 0;
    const logs = await open(t, server.url + name);
    if (name === 'manifest.json') await logs.refresh();
    assert.equal((await logs.runs()).length, 2);
    assert.ok(server.sent < zip.length + 1000, `${server.sent} bytes for ${zip.length}`);
  }
});

test('signed and redirected manifests find their files, or say why not, and never show the signature', async (t) => {
  const manifest = manifestOf({ 't.csv': TABLE });
  const answers = {
    // One signature for a folder.
    '/folder/manifest.json?sig=SECRET': manifest,
    '/folder/t.csv?sig=SECRET': TABLE,
    // A signature for the manifest alone, with public files and with private ones.
    '/public/manifest.json?sig=SECRET': manifest,
    '/public/t.csv': TABLE,
    '/private/manifest.json?sig=SECRET': manifest,
    '/latest': '/folder/manifest.json?sig=SECRET',
    // Each file is sent to a store.
    '/repo/manifest.json': '/blobs/1?sig=SECRET',
    '/repo/t.csv': '/blobs/2?sig=OTHER',
    '/blobs/1?sig=SECRET': manifest,
    '/blobs/2?sig=OTHER': TABLE,
    '/cut.json?sig=SECRET': Buffer.from('{"format": "tensorpane-manifest", "files": [{"url": "a?sig=SECRET"},]}'),
    // A site, by its page or its folder.
    '/site': '/site/',
    '/site/': Buffer.from('<!doctype html><title>Site</title>'),
    '/site/index.html': Buffer.from('<!doctype html><title>Site</title>'),
    '/site/manifest.json': manifest,
    '/site/t.csv': TABLE,
    '/bucket/manifest.json': manifest,
    '/bucket/t.csv': TABLE,
  };
  const { url } = await scriptedHost(t, (request, response) => {
    const answer = answers[request.url];
    if (typeof answer === 'string') response.writeHead(302, { Location: answer }).end();
    else if (answer) sendFile(request, response, answer);
    else response.writeHead(403).end();
  });
  const working = ['folder/?sig=SECRET', 'public/?sig=SECRET', 'latest', 'repo/', 'site', 'site/index.html', 'bucket'];
  for (const path of working) assert.deepEqual(await load(url + path), { runs: ONE_POINT, problems: [] }, path);

  const logs = await open(t, [`${url}private/?sig=SECRET`, `${url}gone.csv?sig=SECRET`, `${url}cut.json?sig=SECRET`]);
  await logs.refresh();
  const problems = await problemsOf(logs);
  assert.equal(problems.length, 3);
  assert.match(problems.join('\n'), /t\.csv: the server answered 403; the manifest's address is signed/);
  assert.doesNotMatch(JSON.stringify([problems, await logs.sources()]), /SECRET/);
  for (const address of [url.replace('//', '//me:SECRET@'), 'http://?sig=SECRET']) {
    await assert.rejects(load(address), (error) => error.code === 'BAD_SOURCE' && !/SECRET/.test(error.stack));
  }
});
