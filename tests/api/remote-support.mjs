// The command's route for calls, in this process and over any backend.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { importSource } from './source-support.mjs';

export const remote = await importSource(
  ...['http', 'calls', 'check'].map((name) => `remote/${name}`),
  ...['wire', 'sketch'].map((name) => `protocol/codecs/${name}`),
  ...['api', 'reads', 'send'].map((name) => `cli/server/${name}`),
  'lib/logs/connection',
);

export const BUILD = 'test';

/** `connect` gives a tab's backend. By default there is nothing to read, and no reply is taken for current. */
export async function overHttp(t, backend, { read = async () => {}, revisionOf = Math.random, port = 0 } = {}) {
  const reads = new remote.Reads(read, 200, () => {});
  reads.ask();
  const api = new remote.Api({ backend, reads, revisionOf }, BUILD);
  const server = createServer((request, response) => {
    api.handle(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else remote.send(response, error.status ?? 500, error.message);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    url,
    port: server.address().port,
    server,
    stop,
    connect: (options) => tabOn(t, { url, build: BUILD, ...options }),
  };
}

export function tabOn(t, options) {
  const tab = new remote.HttpBackend(options);
  t.after(() => tab.close());
  return tab;
}

/** Sends these bytes as a call's body. */
export async function post(url, body, headers = { 'Content-Type': remote.MEDIA_TYPE }) {
  const response = await fetch(url, { method: 'POST', headers, body });
  const answers = [];
  if (response.ok) for await (const answer of remote.decodeFrames(response.body)) answers.push(answer);
  return { status: response.status, text: response.ok ? '' : await response.text(), answers };
}
