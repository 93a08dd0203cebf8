/** Serves the page, a manifest and the log files, read-only.  */
import { type FileHandle, open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../base/errors.js';
import { build } from '../engine/parsed.js';
import { read } from '../sources/bytes.js';
import { encodePath, MANIFEST_FILE } from '../sources/manifest.js';
import { Parser } from './parser.js';
import type { Published, PublishedFile, Publisher } from './published.js';

export interface ServerOptions {
  page: string;
  /** Empty, or starts with a slash and does not end with one. */
  prefix: string;
  interval: number;
  /** Host names to answer to; with none, any. */
  hosts?: readonly string[];
}

const LOGS = '/logs/';
const CHUNK = 1 << 20;

function send(response: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Content-Length': Buffer.byteLength(body) });
  response.end(body);
}

/** The start and end that a Range header asks for. Anything but one range of bytes is ignored, as HTTP allows. */
function parseRange(header: string | undefined, size: number): [number, number] | undefined {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (!from) return to ? [Math.max(0, size - Number(to)), size] : undefined;
  return to && Number(to) < Number(from) ? undefined : [Number(from), to ? Math.min(size, Number(to) + 1) : size];
}

/** Sends the headers, and gives the start and end of the bytes to follow. Nothing if the answer is complete. */
function beginBytes(request: IncomingMessage, response: ServerResponse, size: number): [number, number] | undefined {
  const range = parseRange(request.headers.range, size);
  const [start, end] = range ?? [0, size];
  if (range) response.setHeader('Content-Range', start < end ? `bytes ${start}-${end - 1}/${size}` : `bytes */${size}`);
  if (range && start >= end) {
    send(response, 416, 'The range is past the end of the file.');
    return undefined;
  }
  const headers = {
    'Content-Type': 'application/octet-stream',
    'Content-Length': end - start,
    'Accept-Ranges': 'bytes',
  };
  response.writeHead(range ? 206 : 200, headers);
  if (request.method === 'GET') return [start, end];
  response.end();
  return undefined;
}

/** A member of an archive, or cleaned settings. */
async function sendPart(request: IncomingMessage, response: ServerResponse, file: PublishedFile): Promise<void> {
  const range = beginBytes(request, response, file.size);
  if (range) await pipeline(read(file.location, ...range), response);
}

async function sendFile(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
  let file: FileHandle;
  try {
    file = await open(path);
  } catch (error) {
    // The code alone, since the message has the path on this disk.
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return send(response, 404, 'The file is gone.');
    return send(response, code === 'EACCES' ? 403 : 500, `The file cannot be opened (${code}).`);
  }
  try {
    const { size } = await file.stat();
    const range = beginBytes(request, response, size);
    if (!range) return;
    const [start, end] = range;
    // One buffer, reused: a stream's fresh buffer for every chunk costs as much as the copying.
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK, end - start));
    const closed = new Promise((resolve) => response.once('close', resolve));
    for (let at = start; at < end && !response.destroyed;) {
      const { bytesRead } = await file.read(buffer, 0, Math.min(buffer.length, end - at), at);
      if (bytesRead === 0) {
        // The file became shorter, and the promised length cannot be sent.
        response.destroy();
        return;
      }
      await Promise.race([closed, new Promise((resolve) => response.write(buffer.subarray(0, bytesRead), resolve))]);
      at += bytesRead;
    }
    response.end();
  } finally {
    await file.close();
  }
}

export function logServer(
  publisher: Publisher,
  published: Published,
  { page, prefix, interval, hosts }: ServerOptions,
): Server {
  const parser = new Parser(published);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('Cache-Control', 'no-store');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    // A web page could otherwise point a name of its own at this address, and read the logs. Tunnels change the port.
    const host = (request.headers.host ?? '').replace(/:\d+$/, '').toLowerCase();
    if (hosts && !hosts.includes(host)) return send(response, 403, 'This host name is not allowed; see --allow_host.');
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.setHeader('Allow', 'GET, HEAD');
      return send(response, 405, 'The server is read-only.');
    }
    let path: string;
    try {
      path = decodeURIComponent((request.url ?? '').split('?')[0]);
    } catch (error) {
      return send(response, 400, `The path is not valid: ${messageOf(error)}.`);
    }
    if (prefix && (path === prefix || path === '/')) {
      response.setHeader('Location', `${encodePath(prefix)}/`);
      return send(response, 302, '');
    }
    const route = path.startsWith(`${prefix}/`) ? path.slice(prefix.length) : '';
    if (route === '/' || route === '/index.html') return send(response, 200, page, 'text/html');
    if (route === `/${MANIFEST_FILE}`) {
      published = await publisher.list();
      const manifest = publisher.manifest(published, (entry) => `.${LOGS}${encodePath(entry.path)}`, {
        interval: interval || undefined,
        parser: build,
      });
      return send(response, 200, manifest, 'application/json');
    }
    // The request only picks from the list. It never becomes a path on disk.
    const file = route.startsWith(LOGS) ? published.files.get(route.slice(LOGS.length)) : undefined;
    if (!file) return send(response, 404, 'Not found.');
    const segment = /\?parse=(.*)/.exec(request.url ?? '')?.[1];
    if (segment === undefined) {
      return file.location.type === 'disk'
        ? sendFile(request, response, file.onDisk)
        : sendPart(request, response, file);
    }
    const parsed = await parser.parse(file, segment);
    if (!parsed) return send(response, 400, 'This segment cannot be parsed here.');
    response
      .writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Length': parsed.length })
      .end(parsed);
  }

  return createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else send(response, 500, messageOf(error));
    });
  });
}
