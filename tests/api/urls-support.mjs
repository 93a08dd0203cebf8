// A static host on loopback, whose habits a test chooses.
import { once } from 'node:events';
import { createServer } from 'node:http';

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

/** Each of `files` is bytes, `{ status }` or `{ redirect }`. A reply of `host` may have `dropAfter`, in bytes. */
export async function serve(t, files, host = ranged) {
  const server = createServer((request, response) => {
    const file = files[decodeURIComponent(request.url.slice(1).split('?')[0])] ?? { status: 404 };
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
