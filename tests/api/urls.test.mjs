// Logs by URL, from hosts of every temper.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { contents, EVENTS, open } from './logs-support.mjs';
import { fixture, load, problemsOf, scalarsOf } from './tables-support.mjs';
import { HOSTS, LOGS, manifestOf, ranged, serve, SITE } from './urls-support.mjs';

const inMemory = (...paths) => paths.map((path) => ({ path, bytes: LOGS[path] }));

for (const [name, host] of Object.entries(HOSTS)) {
  test(`a manifest, a zip and a single file load from a host that ${name}`, async (t) => {
    const { url } = await serve(t, SITE, host);
    const expected = await contents(await open(t, inMemory(...Object.keys(LOGS))));
    assert.deepEqual(await contents(await open(t, url)), expected);
    assert.deepEqual(await contents(await open(t, new URL('logs.zip?token=1', url))), expected);
    assert.deepEqual(await load(`${url}big%20100%25.csv`), await load(inMemory('big 100%.csv')));
  });
}

test('a manifest of version 1 opens', async (t) => {
  const paths = ['manifest.json', 'logs/0.csv', 'logs/eval #1.jsonl'];
  const files = Object.fromEntries(
    paths.map((path) => [`a/b/${path}`, readFileSync(fixture(`manifests/version-1/${path}`))]),
  );
  const { url } = await serve(t, { ...files, latest: { redirect: '/a/b/manifest.json' } });
  const expected = {
    runs: {
      'base line/metrics.csv': {
        step: [
          [0, 10],
          [1, 20],
        ],
        loss: [
          [0, 0.5],
          [1, 0.25],
        ],
      },
      'logs/eval #1.jsonl': { acc: [[0, 0.75]] },
    },
    problems: ['skipped model.pt: not a log, by its name'],
  };
  assert.deepEqual(await load(`${url}a/b/`), expected);
  assert.deepEqual(await load(`${url}latest`), expected);
});

test('a URL that cannot be opened rejects with its address and the cause', async (t) => {
  const manifest = (rest) => Buffer.from(`{"format": "tensorpane-manifest", ${rest}`);
  const { url, close } = await serve(t, {
    cut: manifest('"files": ['),
    newer: manifest('"version": 3}'),
    sizeless: manifest('"files": [{"path": "a"}]}'),
    private: { status: 403 },
  });
  const cases = {
    missing: ['NOT_FOUND', 'the server answered 404 \\(not found\\)'],
    private: ['NETWORK', 'the server answered 403'],
    cut: ['BAD_MANIFEST', 'the manifest is not valid JSON'],
    newer: ['NEWER_FORMAT', 'the manifest has version 3'],
    sizeless: ['BAD_MANIFEST', 'the manifest needs a path and a size for file 1'],
  };
  for (const [path, [code, message]] of Object.entries(cases))
    await assert.rejects(load(url + path), { code, message: new RegExp(`^${url + path}: ${message}`) });
  await close();
  await assert.rejects(load(url), { code: 'NETWORK', message: /the server at .* is not answering/ });
  await assert.rejects(load('http://'), { name: 'TypeError', code: 'BAD_SOURCE' });
});

test("a host's fallback page is not taken for a log", async (t) => {
  const { url } = await serve(t, {
    'manifest.json': Buffer.from('<!DOCTYPE html><title>App</title>'),
    empty: Buffer.of(),
  });
  assert.deepEqual((await load(url)).problems, ['error manifest.json: not a log: it is a web page']);
  assert.deepEqual((await load(`${url}empty`)).problems, ['error empty: the file is empty']);
});

test('a listed file that is missing or shorter is a problem, and the others load', async (t) => {
  const { url } = await serve(t, {
    ...SITE,
    'big 100%.csv': undefined,
    [`run/${EVENTS}`]: LOGS[`run/${EVENTS}`].subarray(0, 5000),
  });
  const { runs, problems } = await load(url);
  assert.ok(runs.run.loss.length > 0 && runs.run.loss.every(([step, value]) => value === Math.sin(step)));
  assert.deepEqual(problems, [
    `error run/${EVENTS}: the manifest gives its size as ${LOGS[`run/${EVENTS}`].length} bytes, but the host has 5000`,
    'error big 100%.csv: the server answered 404 (not found)',
  ]);
});

test('a connection that keeps dropping keeps what came, and a refresh fetches the rest', async (t) => {
  let limit = 2_000_000;
  const { url } = await serve(t, SITE, (bytes, range) => ({
    ...ranged(bytes, range),
    dropAfter: Math.max(0, limit - (range?.[0] ?? 0)),
  }));
  const logs = await open(t, url);
  const { a } = (await scalarsOf(logs))['big 100%.csv'];
  assert.ok(a.length > 5000 && a.length < 15_000 && a.every(([step, value]) => value === Math.sin(step)));
  assert.match((await problemsOf(logs)).join(), /^error big 100%.csv: the connection dropped during the download$/);
  limit = Infinity;
  await logs.refresh();
  assert.deepEqual(await contents(logs), await contents(await open(t, url)));
});

test('a server that goes away leaves what was loaded, and is followed again when it returns', async (t) => {
  const publish = (text) => {
    const logs = { 't.csv': Buffer.from(text) };
    return { ...logs, 'manifest.json': manifestOf(logs) };
  };
  const files = publish('step,a\n1,5\n');
  const server = await serve(t, files);
  const logs = await open(t, server.url);
  const before = { 't.csv': { a: [[1, 5]] } };

  await server.close();
  await logs.refresh();
  assert.deepEqual(await scalarsOf(logs), before);
  assert.match((await problemsOf(logs)).join(), /^error http.*is not answering; showing what was loaded$/);

  // The manifest is back, and lists a change, before the file is.
  const grown = publish('step,a\n1,5\n2,6\n');
  Object.assign(files, grown, { 't.csv': { status: 500 } });
  await server.listen();
  await logs.refresh();
  assert.deepEqual(await scalarsOf(logs), before);
  assert.deepEqual(await problemsOf(logs), ['error t.csv: the server answered 500']);

  Object.assign(files, grown);
  await logs.refresh();
  assert.deepEqual(await scalarsOf(logs), {
    't.csv': {
      a: [
        [1, 5],
        [2, 6],
      ],
    },
  });
  assert.deepEqual(await problemsOf(logs), []);
});

test('a refresh of a single file fetches little more than what was appended', async (t) => {
  const files = { 't.csv': LOGS['big 100%.csv'] };
  const server = await serve(t, files);
  const logs = await open(t, `${server.url}t.csv`);
  files['t.csv'] = Buffer.concat([files['t.csv'], Buffer.from('15000,7,\n')]);
  server.sent = 0;
  await logs.refresh();
  assert.equal((await logs.scalars('t.csv', 'a')).values.at(-1), 7);
  assert.ok(server.sent < 100_000, `${server.sent} bytes`);
});
