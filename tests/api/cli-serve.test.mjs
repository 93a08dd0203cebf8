import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import {
  ask,
  CLI,
  configOf,
  expectedOf,
  expectedRows,
  logsOf,
  rowsIn,
  serve,
  serving,
  tensorpane,
} from './cli-support.mjs';
import { contents, curve, EVENTS, folderOf, header, open, points, range, write } from './logs-support.mjs';

const manifestOf = async (server, prefix = '') => JSON.parse((await ask(server, `${prefix}/manifest.json`)).body);
const oneRun = (t) => folderOf(t, { run: curve('loss', [3, 2, 1]) });

/** Holds a port until the test ends. Resolves to it, or to nothing if it is taken. */
async function hold(t, port, host = '127.0.0.1') {
  const holder = createServer();
  t.after(() => holder.close());
  return once(holder.listen(port, host), 'listening').then(
    () => holder.address().port,
    () => undefined,
  );
}

/** A server that only says where it would listen, and finds the default port taken. */
async function serveWatched(t, ...args) {
  const env = { ...process.env, TAKEN_PORT: await hold(t, 0) };
  const preload = ['--import', new URL('watch-listen.mjs', import.meta.url).href];
  return serving(t, spawn(process.execPath, [...preload, CLI, '--no-open', ...args], { env }));
}

for (const name of ['tff-fedavg', 'edge-tags', 'lightning-csv']) {
  test(`${name} is served whole`, async (t) => {
    const server = await serve(t, '--logdir', logsOf(name), '--port', '0');
    assert.deepEqual(await rowsIn(await open(t, server.url)), expectedRows(name));
    assert.deepEqual(await server.stop(), { code: 0, stderr: '' });
  });
}

test('ranges follow RFC 9110', async (t) => {
  const folder = oneRun(t);
  const server = await serve(t, folder, '--port=0');
  const bytes = readFileSync(join(folder, 'run', EVENTS));
  const size = bytes.length;
  const cases = [
    ['bytes=0-9', 206, `bytes 0-9/${size}`, bytes.subarray(0, 10)],
    ['bytes=10-', 206, `bytes 10-${size - 1}/${size}`, bytes.subarray(10)],
    ['bytes=-5', 206, `bytes ${size - 5}-${size - 1}/${size}`, bytes.subarray(-5)],
    ['bytes=5-999999', 206, `bytes 5-${size - 1}/${size}`, bytes.subarray(5)],
    ['bytes=9-0', 200, undefined, bytes],
    ['bytes=0-1,5-6', 200, undefined, bytes],
    [`bytes=${size}-`, 416, `bytes */${size}`],
  ];
  for (const [range, status, contentRange, body] of cases) {
    const answer = await ask(server, `/logs/run/${EVENTS}`, { headers: { range } });
    assert.deepEqual([answer.status, answer.headers['content-range']], [status, contentRange], range);
    if (body) assert.deepEqual(answer.body, body);
  }
  const head = await ask(server, `/logs/run/${EVENTS}`, { method: 'HEAD' });
  assert.deepEqual([head.headers['content-length'], head.body.length], [String(size), 0]);
});

test('only the logs in the directory are served, and only for reading', async (t) => {
  const parent = folderOf(t, { 'logs/run': curve('loss', [1]), beside: curve('loss', [2]) });
  const folder = join(parent, 'logs');
  const secret = Buffer.from('not for the browser\n');
  for (const path of ['logs/notes.txt', 'logs/.env', 'logs/run/config.yaml', 'private']) write(parent, path, secret);
  write(folder, 'people.csv', Buffer.from('name,age\nAda,36\n'));
  const links = ['run/events.out.tfevents.2', 'run/hparams.yaml', 'array.npy', 'metrics.csv'];
  for (const link of links) symlinkSync(join(parent, 'private'), join(folder, link));
  const server = await serve(t, folder, '--port=0');

  assert.deepEqual(
    (await manifestOf(server)).files.map(({ path }) => path),
    [`run/${EVENTS}`],
  );
  const outside = ['../private', '..%2Fprivate', `../beside/${EVENTS}`, join(parent, 'private')];
  for (const path of ['notes.txt', '.env', 'run/config.yaml', 'people.csv', 'run', '', ...links, ...outside])
    assert.equal((await ask(server, `/logs/${path}`)).status, 404, path);
  assert.equal((await ask(server, '/logs/%E0%A4%A')).status, 400);
  for (const method of ['PUT', 'POST', 'DELETE'])
    assert.equal((await ask(server, `/logs/run/${EVENTS}`, { method })).status, 405);
});

test('the Host header must name this server', async (t) => {
  const server = await serve(t, oneRun(t), '--port=0', '--allow_host', 'Proxy.example');
  const statuses = { localhost: 200, 'localhost:9999': 200, '[::1]:1': 200, 'proxy.example': 200 };
  for (const [host, status] of Object.entries({ ...statuses, 'other.example': 403, 'localhost.other.example': 403 })) {
    for (const path of ['/', '/manifest.json', `/logs/run/${EVENTS}`]) {
      const answer = await ask(server, path, { headers: { host } });
      assert.equal(answer.status, status, host);
      assert.equal(answer.headers['access-control-allow-origin'], undefined);
    }
  }
});

// Linux lets a second loopback address be bound, unless a server has taken the port on every address.
test('it listens on loopback alone, unless told otherwise', { skip: process.platform !== 'linux' }, async (t) => {
  const local = await serve(t, oneRun(t), '--port=0');
  assert.equal(await hold(t, local.port, '127.0.0.2'), local.port);
  const everywhere = await serveWatched(t, oneRun(t), '--port=0', '--bind_all');
  assert.match((await everywhere.stop()).stderr, /^listen 0 on every address$/m);
  assert.match((await everywhere.stop()).stderr, /anyone who can reach this address can read the logs/);
  assert.match((await serve(t, oneRun(t), '--port=0', '--host=localhost')).url, /^http:\/\/localhost:/);
});

test('it moves on from a taken default port, but not from one that was asked for', async (t) => {
  const server = await serveWatched(t, oneRun(t));
  assert.equal((await ask(server, '/')).status, 200);
  assert.equal((await server.stop()).stderr, 'listen 6006 on 127.0.0.1\nlisten 6007 on 127.0.0.1\n');
  const port = await hold(t, 0);
  const refused = await tensorpane(oneRun(t), `--port=${port}`);
  assert.equal(refused.code, 1);
  assert.ok(refused.stderr.includes(`port ${port} is in use`));
});

test('--path_prefix, --window_title and --reload_interval', async (t) => {
  const title = '</script><b>"sweep"</b>';
  const server = await serve(
    t,
    oneRun(t),
    '--port=0',
    '--path_prefix=a b/c/',
    `--window-title=${title}`,
    '--reload_interval=30',
  );
  assert.equal(new URL(server.url).pathname, '/a%20b/c/');
  assert.equal((await ask(server, '/a%20b/c')).headers.location, '/a%20b/c/');
  assert.equal((await ask(server, '/manifest.json')).status, 404);
  assert.equal(configOf(String((await ask(server, '/a%20b/c/')).body)).title, title);
  assert.equal((await manifestOf(server, '/a%20b/c')).interval, 30);
  assert.deepEqual(await (await open(t, server.url)).runs(), ['run']);
  assert.equal((await manifestOf(await serve(t, oneRun(t), '--port=0', '--reload_interval=0'))).interval, undefined);
});

test('an empty directory waits, and logs that come, grow and go are followed', async (t) => {
  const folder = folderOf(t);
  const server = await serve(t, folder, '--port=0');
  const logs = await open(t, server.url);
  assert.deepEqual(await logs.runs(), []);
  const file = write(folder, `late/${EVENTS}`, curve('loss', [3]));
  await logs.refresh();
  appendFileSync(file, points('loss', [[1, 2]], 2000));
  await logs.refresh();
  assert.deepEqual([...(await logs.scalars('late', 'loss')).values], [3, 2]);
  rmSync(file);
  assert.equal((await ask(server, `/logs/late/${EVENTS}`)).status, 404);
  await logs.refresh();
  assert.deepEqual(await logs.runs(), []);
  assert.match((await server.stop()).stderr, /waiting for logs/);
});

test("npm start shows the demo runs, or a directory relative to the user's", async (t) => {
  const script = fileURLToPath(new URL('../../scripts/start.mjs', import.meta.url));
  const env = { ...process.env, INIT_CWD: folderOf(t, { 'mine/run': curve('loss', [1]) }) };
  const runsOf = async (...args) => {
    const { url } = await serving(t, spawn(process.execPath, [script, '--port', '0', ...args], { env }));
    return (await open(t, url)).runs();
  };
  assert.deepEqual(await runsOf(), Object.keys(expectedOf('tff-fedavg')));
  assert.deepEqual(await runsOf('mine'), ['run']);
});

test('a large event file comes as columns, the same as from disk, and as bytes if that is refused', async (t) => {
  const records = Buffer.concat(range(40, (i) => curve(`loss/${i}`, range(9000, Math.sqrt))));
  records.fill(0, 9_000_000, 9_000_500);
  const folder = folderOf(t, { run: records });
  const [server, wanted] = [await serve(t, folder, '--port', '0'), await contents(await open(t, folder))];
  assert.equal(wanted.problems[0].kind, 'damage');
  const real = fetch;
  for (const refuse of [false, true]) {
    let bytes = 0;
    const mock = t.mock.method(globalThis, 'fetch', async (url, options) => {
      const response = await real(refuse ? url.replace('?parse=', '?parse=other') : url, options);
      if (url.includes('?parse=') && response.ok) bytes += Number(response.headers.get('Content-Length'));
      return response;
    });
    assert.deepEqual(await contents(await open(t, server.url)), wanted);
    assert.ok(refuse ? bytes === 0 : bytes > 360_000 * 4 && bytes < records.length / 3, `${bytes} bytes`);
    mock.mock.restore();
  }
  const live = await open(t, server.url);
  write(folder, `run/${EVENTS}`, header(), curve('other', [1]), records);
  await live.refresh();
  assert.equal((await live.tags()).length, 41, 'a replaced file is noticed');
  const { parser } = await manifestOf(server);
  for (const fields of ['', '9,0,1', '9,5,5,1', '9,0,99999999999,1', '9,-1,5,1'])
    assert.equal((await ask(server, `/logs/run/${EVENTS}?parse=${parser},${fields}`)).status, 400);
  assert.equal((await ask(server, `/logs/secret?parse=${parser},9,0,5,1`)).status, 404);
  assert.deepEqual(await server.stop(), { code: 0, stderr: '' });
});
