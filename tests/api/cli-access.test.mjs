// Whom the server answers, and its files as RFC 9110 has them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ask, serve, tensorpane } from './cli-support.mjs';
import { curve, EVENTS, folderOf, header, open, write } from './logs-support.mjs';

const LOG = `/logs/a/${EVENTS}`;
const logs = (t) => folderOf(t, { a: curve('loss', [1, 2]) });

test('with a token, every route needs it: in the address, as a bearer, or by the cookie that it earns', async (t) => {
  const server = await serve(t, logs(t), '--port=0', '--token', 'a&b');
  assert.match(server.url, /\?token=a%26b$/);
  for (const path of ['/', '/manifest.json', LOG, '/api', '/?token=a'])
    assert.equal((await ask(server, path)).status, 401);
  const cookie = (await ask(server, '/?token=a%26b')).headers['set-cookie'][0].split(';')[0];
  for (const headers of [{ cookie }, { authorization: 'Bearer a&b' }]) {
    assert.equal((await ask(server, LOG, { headers })).status, 200);
  }
  assert.deepEqual([...(await (await open(t, server.url)).scalars('a', 'loss')).values], [1, 2]);
  assert.equal((await tensorpane(logs(t), '--token', '')).code, 2);
});

test('a host is allowed by its name, with its port or by its domain, and a refusal names it', async (t) => {
  const server = await serve(t, logs(t), '--port=0', '--allow_host', 'box:8443', '--allow_host', '*.example.org');
  const asking = (host) => ask(server, '/', { headers: { host } });
  const statuses = { 'box:8443': 200, 'box:1': 403, 'a.b.example.org': 200, 'example.org': 403, 'badexample.org': 403 };
  for (const [host, status] of Object.entries(statuses)) assert.equal((await asking(host)).status, status, host);
  assert.match(String((await asking('other.test')).body), /"other\.test" is not allowed.*--allow_host other\.test/);
});

test('HEAD has no ranges, and a range of a file that was replaced is the whole new file', async (t) => {
  const folder = logs(t);
  const server = await serve(t, folder, '--port=0');
  const range = 'bytes=0-9';
  const head = await ask(server, LOG, { method: 'HEAD', headers: { range } });
  assert.deepEqual(
    [head.status, Number(head.headers['content-length'])],
    [200, readFileSync(join(folder, 'a', EVENTS)).length],
  );
  const headers = { range, 'if-range': head.headers.etag };
  assert.equal((await ask(server, LOG, { headers })).status, 206);
  const path = write(folder, `a/${EVENTS}`, header(), curve('loss', [3, 4, 5]));
  const after = await ask(server, LOG, { headers });
  assert.deepEqual([after.status, after.body], [200, readFileSync(path)]);
});
