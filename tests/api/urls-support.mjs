// A static host on loopback, whose habits a test chooses.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { curve, EVENTS, header, range } from './logs-support.mjs';

export function manifestOf(files) {
  const listed = Object.entries(files).map(([path, bytes]) => ({ path, size: bytes.length }));
  return Buffer.from(JSON.stringify({ format: 'tensorpane-manifest', version: 1, files: listed }));
}

/** The reply of RFC 9110 to a range of first and last byte, or to none. */
export function ranged(bytes, range) {
  if (!range) return { status: 200, headers: {}, body: bytes };
  const body = bytes.subarray(range[0], range[1] + 1);
  if (body.length === 0) return { status: 416, headers: { 'Content-Range': `bytes */${bytes.length}` }, body };
  const sent = `bytes ${range[0]}-${range[0] + body.length - 1}/${bytes.length}`;
  return { status: 206, headers: { 'Content-Range': sent }, body };
}

/**
 * A host whose every answer `respond(request, response, count)` writes. `requests` has each one's path with its query,
 * headers and time.
 */
export async function scriptedHost(t, respond) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, headers: request.headers, at: performance.now() });
    respond(request, response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

/** Answers by RFC 9110, section 13.1.5: the range only if `If-Range` is absent or matches strongly. */
export function sendFile(request, response, bytes, validators = {}, cap = Infinity) {
  const condition = request.headers['if-range'];
  const holds = !condition || (!condition.startsWith('W/') && Object.values(validators).includes(condition));
  const [first, last = Infinity] = (holds && request.headers.range?.match(/\d+/g).map(Number)) || [];
  const { status, headers, body } = ranged(bytes, first !== undefined && [first, Math.min(last, first + cap - 1)]);
  response.writeHead(status, { ...headers, ...validators, 'Content-Length': body.length }).end(body);
}

export const LOGS = {
  [`run/${EVENTS}`]: Buffer.concat([header(), curve('loss', range(2000, Math.sin))]),
  'run/hparams.yaml': Buffer.from('rate: 0.1\n'),
  'big 100%.csv': Buffer.from(
    `step,a,note\n${range(15_000, (i) => `${i},${Math.sin(i)},${'x'.repeat(300)}\n`).join('')}`,
  ),
};
export const SITE = { ...LOGS, 'manifest.json': manifestOf(LOGS), 'logs.zip': zipSync(LOGS) };

const whole = (bytes) => ({ status: 200, headers: {}, body: bytes });
const GZIPPED = new Map();
const gzipped = (bytes) => GZIPPED.get(bytes) ?? GZIPPED.set(bytes, gzipSync(bytes, { level: 1 })).get(bytes);
const compressed = (reply) => ({ ...reply, headers: { ...reply.headers, 'Content-Encoding': 'gzip' } });

export const HOSTS = {
  'answers ranges': ranged,
  'ignores Range': whole,
  'compresses whole files': (bytes) => compressed(whole(gzipped(bytes))),
  'answers ranges of the compressed bytes': (bytes, range) => compressed(ranged(gzipped(bytes), range)),
  'caps the length of a range': (bytes, range) =>
    ranged(bytes, range && [range[0], Math.min(range[1], range[0] + 50_000)]),
  'hides Content-Range': (bytes, range) => ({ ...ranged(bytes, range), headers: {} }),
  'drops long downloads': (bytes, range) => ({ ...ranged(bytes, range), dropAfter: 200_000 }),
};

/** Each of `files` is bytes, `{ status }` or `{ redirect }`. A reply of `host` may have `dropAfter`, in bytes. */
export async function serve(t, files, host = ranged) {
  const server = createServer((request, response) => {
    const file = files[decodeURIComponent(request.url.slice(1).split('?')[0])] ?? { status: 404 };
    // Any origin may read, but is not shown Content-Range or Content-Encoding.
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (file.redirect) return response.writeHead(302, { Location: file.redirect }).end();
    if (file.status) return response.writeHead(file.status).end();
    const {
      status,
      headers,
      body,
      dropAfter = Infinity,
    } = host(file, request.headers.range?.match(/\d+/g).map(Number));
    response.writeHead(status, { ...headers, 'Content-Length': body.length });
    handle.sent += Math.min(body.length, dropAfter);
    if (body.length <= dropAfter) return response.end(body);
    response.flushHeaders();
    response.write(body.subarray(0, dropAfter), () => response.socket?.end());
  });
  let port = 0;
  const handle = {
    url: '',
    sent: 0,
    async listen() {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      ({ port } = server.address());
      handle.url = `http://127.0.0.1:${port}/`;
    },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  await handle.listen();
  t.after(handle.close);
  return handle;
}
