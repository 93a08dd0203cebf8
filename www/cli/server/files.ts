/** Sends the bytes of a file in the manifest, with the ranges and validators of RFC 9110. */
import { closeSync, fstatSync, read as readAt } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { read } from '../../sources/bytes.js';
import { openListed } from '../../sources/disk.js';
import type { PublishedFile } from '../published.js';
import { isAmong, Refusal } from './send.js';

const CHUNK = 1 << 20;

type Span = [start: number, end: number];

/** Anything but one range of bytes is ignored, as HTTP allows. */
function parseRange(header: string | undefined, size: number): Span | undefined {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/i.exec(header ?? '') ?? [];
  if (!from) return to ? [Math.max(0, size - Number(to)), size] : undefined;
  return to && Number(to) < Number(from) ? undefined : [Number(from), to ? Math.min(size, Number(to) + 1) : size];
}

/** Only GET has ranges. No date is sent, since a log changes many times in a second, so no date matches. */
function rangeOf({ method, headers }: IncomingMessage, size: number, tag: string): Span | undefined {
  const isCurrent = (headers['if-range'] ?? tag) === tag;
  return method === 'GET' && isCurrent ? parseRange(headers.range, size) : undefined;
}

/** Sends the headers, and gives the bytes to follow. Nothing if the answer is complete. */
function begin(request: IncomingMessage, response: ServerResponse, size: number, version: string): Span | undefined {
  const tag = `"${size}-${version}"`;
  response.setHeader('ETag', tag);
  const required = request.headers['if-match']?.split(',').map((one) => one.trim());
  if (required && !required.includes(tag) && !required.includes('*')) throw new Refusal(412, 'The file has changed.');
  if (isAmong(tag, request.headers['if-none-match'])) return void response.writeHead(304).end();
  const range = rangeOf(request, size, tag);
  const [start, end] = range ?? [0, size];
  if (range) response.setHeader('Content-Range', start < end ? `bytes ${start}-${end - 1}/${size}` : `bytes */${size}`);
  if (range && start >= end) throw new Refusal(416, 'The range is past the end of the file.');
  response.writeHead(range ? 206 : 200, {
    'Content-Type': 'application/octet-stream',
    'Content-Length': end - start,
    'Accept-Ranges': 'bytes',
  });
  return request.method === 'GET' ? [start, end] : void response.end();
}

function opened(path: string): number {
  try {
    return openListed(path);
  } catch (error) {
    // The code alone, since the message has the path on this disk.
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'FILE_CHANGED') throw new Refusal(404, 'The file is gone.');
    throw new Refusal(code === 'EACCES' ? 403 : 500, `The file cannot be opened (${code}).`);
  }
}

async function copy(file: number, [start, end]: Span, response: ServerResponse): Promise<void> {
  // One buffer, reused: a stream's fresh buffer for every chunk costs as much as the copying.
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK, end - start));
  const closed = new Promise((resolve) => response.once('close', resolve));
  for (let at = start; at < end && !response.destroyed;) {
    const { bytesRead } = await promisify(readAt)(file, buffer, 0, Math.min(buffer.length, end - at), at);
    // The file became shorter, and the promised length cannot be sent.
    if (bytesRead === 0) return void response.destroy();
    await Promise.race([closed, new Promise((resolve) => response.write(buffer.subarray(0, bytesRead), resolve))]);
    at += bytesRead;
  }
  response.end();
}

export async function sendFile(request: IncomingMessage, response: ServerResponse, file: PublishedFile): Promise<void> {
  if (file.location.type !== 'disk') {
    // A member of an archive, or cleaned settings.
    const span = begin(request, response, file.size, String(file.modified));
    if (span) await pipeline(read(file.location, ...span), response);
    return;
  }
  const handle = opened(file.onDisk);
  try {
    // The time of its last change of any kind, which a copy cannot carry over from the file that it replaces.
    const { size, mtimeNs, ctimeNs } = fstatSync(handle, { bigint: true });
    const span = begin(request, response, Number(size), `${mtimeNs.toString(36)}-${ctimeNs.toString(36)}`);
    if (span) await copy(handle, span, response);
  } finally {
    closeSync(handle);
  }
}
