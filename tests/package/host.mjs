// A static host that knows nothing about tensorpane.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/**
 * Serves `folder` under `base` until the test ends. `intercept` may answer a request instead, by returning true.
 * `paths` lists what was asked for.
 */
export async function host(t, folder, { base = '/', ranges = true, headers = {}, intercept } = {}) {
  const paths = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://host');
    paths.push(pathname);
    const name = decodeURIComponent(pathname.replace(/\/$/, '/index.html').slice(base.length));
    let body = pathname.startsWith(base) && (await readFile(join(folder, name)).catch(() => undefined));
    response.setHeaders(new Map(Object.entries(headers)));
    if (intercept?.({ name, body, response })) return;
    if (!body) return void response.writeHead(pathname === '/favicon.ico' ? 204 : 404).end();
    const [, from, to] = (ranges && /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? '')) || [];
    if (from) {
      response.setHeader('Content-Range', `bytes ${from}-${Math.min(to, body.length - 1)}/${body.length}`);
      body = body.subarray(Number(from), Number(to) + 1);
    }
    response.writeHead(from ? 206 : 200, { 'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}${base}`, paths, stop };
}
