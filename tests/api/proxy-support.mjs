// A reverse proxy of the least helpful kind.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * Passes nothing on until it has all of it. It serves the host's root under `prefix`, and answers 502 when the host
 * does not, or a request is over `maxBytes`. While `isSilent`, it answers nothing.
 */
export async function bufferingProxy(t, port, { prefix = '', maxBytes = Infinity } = {}) {
  const proxy = { exchanges: [], isSilent: false };
  async function pass(incoming, response) {
    const { method, headers, url } = incoming;
    const sent = await buffer(incoming);
    if (sent.length > maxBytes || !url.startsWith(`${prefix}/`)) throw new Error('refused');
    const outgoing = request({
      host: '127.0.0.1',
      port,
      path: url.slice(prefix.length),
      method,
      headers,
      agent: false,
    });
    const [answer] = await once(outgoing.end(sent), 'response');
    const body = await buffer(answer);
    if (proxy.isSilent) return;
    proxy.exchanges.push({ method, url, sent, status: answer.statusCode, bytes: body.length });
    response.writeHead(answer.statusCode, { ...answer.headers, connection: 'keep-alive' }).end(body);
  }
  const server = createServer((incoming, response) => {
    pass(incoming, response).catch(() => response.writeHead(502, { 'Content-Type': 'text/html' }).end('<h1>502</h1>'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}${prefix}/` });
}
