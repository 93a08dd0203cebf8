/** Serves the page and its calls, and for other readers a manifest and the log files. Nothing is ever written. */
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { messageOf } from '../../base/errors.js';
import { build } from '../../engine/parsed.js';
import { SQLITE_FILE } from '../../export/document.js';
import { API_ROUTE, SERVER_HEADER } from '../../remote/calls.js';
import { encodePath, MANIFEST_FILE } from '../../sources/manifest.js';
import type { Published, Publisher } from '../published.js';
import { expectHost, expectOwnOrigin, type HostPattern, type Token } from './access.js';
import type { Api } from './api.js';
import { sendFile } from './files.js';
import { Parser } from './parser.js';
import { Document, Refusal, send } from './send.js';

export interface ServerOptions {
  page: Document;
  /** For databases that are dropped on the page. */
  sqlite: Document;
  api: Api;
  /** Adds the file that stands for trackers' stores. */
  withCopy: (published: Published) => Promise<Published>;
  /** Empty, or starts with a slash and does not end with one. */
  prefix: string;
  interval: number;
  /** Host names to answer to; with none, any. */
  hosts?: readonly HostPattern[];
  token?: Token;
}

const LOGS = '/logs/';
/** Longer than the wait between a tab's polls, so that a zoom finds a connection open. */
const KEEP_ALIVE_MS = 65_000;

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch (error) {
    throw new Refusal(400, `The path is not valid: ${messageOf(error)}.`);
  }
}

export function logServer(publisher: Publisher, published: Published, options: ServerOptions): Server {
  const { page, sqlite, api, withCopy, prefix, interval, hosts, token } = options;
  const parser = new Parser();

  async function manifest(query: URLSearchParams): Promise<Document> {
    published = await withCopy(await publisher.list());
    // A program that was given the token in the address has no cookie to send with the rest.
    const given = token && query.get('token');
    const suffix = given ? `?token=${encodeURIComponent(given)}` : '';
    const live = { interval: interval || undefined, parser: build };
    const text = publisher.manifest(published, (entry) => `.${LOGS}${encodePath(entry.path)}${suffix}`, live);
    return new Document(text, 'application/json');
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('Cache-Control', 'no-store');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    // So that the page can tell a refusal of ours from a proxy's.
    response.setHeader(SERVER_HEADER, api.id);
    const [, encodedPath, search] = /^([^?]*)(.*)$/s.exec(request.url ?? '') ?? [];
    const query = new URLSearchParams(search);
    if (hosts) expectHost(request, hosts);
    token?.expect(request, query, response);
    const path = decoded(encodedPath);
    const route = path.startsWith(`${prefix}/`) ? path.slice(prefix.length) : '';
    if (route === `/${API_ROUTE}`) {
      expectOwnOrigin(request);
      return api.handle(request, response);
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      throw new Refusal(405, 'The server is read-only.', { Allow: 'GET, HEAD' });
    }
    if (prefix && (path === prefix || path === '/')) {
      throw new Refusal(302, '', { Location: `${encodePath(prefix)}/${search}` });
    }
    // A notebook may show the page in a frame.
    if (route === '/' || route === '/index.html') return page.send(request, response);
    expectOwnOrigin(request);
    if (route === `/${SQLITE_FILE}`) return sqlite.send(request, response);
    if (route === `/${MANIFEST_FILE}`) return (await manifest(query)).send(request, response);
    // The request only picks from the list. It never becomes a path on disk.
    const file = route.startsWith(LOGS) ? published.files.get(route.slice(LOGS.length)) : undefined;
    if (!file) throw new Refusal(404, 'Not found.');
    const segment = query.get('parse');
    if (segment === null) return sendFile(request, response, file);
    const parsed = await parser.parse(file, segment);
    if (!parsed) throw new Refusal(400, 'This segment cannot be parsed here.');
    response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Length': parsed.length });
    response.end(parsed);
  }

  return createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      const { status, message, headers } = error instanceof Refusal ? error : new Refusal(500, messageOf(error));
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
      send(response, status, message);
    });
  });
}
