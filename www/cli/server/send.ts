/** Whole responses. */
import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

/** Thrown to answer with this status and text. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function send(response: ServerResponse, status: number, body: string | Buffer, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Content-Length': Buffer.byteLength(body) });
  response.end(body);
}

/** By the weak comparison of If-None-Match. A proxy that compresses makes a tag weak. */
export function isAmong(tag: string, header: string | undefined): boolean {
  const opaque = (one: string) => one.trim().replace(/^W\//, '');
  return header?.split(',').some((one) => one.trim() === '*' || opaque(one) === opaque(tag)) ?? false;
}

function acceptsGzip({ headers }: IncomingMessage): boolean {
  const offers = String(headers['accept-encoding'] ?? '').split(',');
  return offers.some((offer) => /^\s*gzip\s*(;\s*q=(1|0\.0*[1-9])[.\d]*\s*)?$/i.test(offer));
}

/** A text that is sent compressed, and not at all to a browser that has it. */
export class Document {
  private readonly bytes: Buffer;
  private readonly tag: string;
  private packed: Promise<Buffer> | undefined;

  constructor(
    text: string,
    private readonly type: string,
  ) {
    this.bytes = Buffer.from(text);
    this.tag = `W/"${createHash('sha256').update(this.bytes).digest('base64url').slice(0, 22)}"`;
  }

  /** May be called ahead of the first request. */
  pack(): Promise<Buffer> {
    this.packed ??= promisify(gzip)(this.bytes, { chunkSize: 1 << 20 });
    return this.packed;
  }

  async send(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('Cache-Control', 'private, no-cache');
    response.setHeader('Vary', 'Accept-Encoding');
    response.setHeader('ETag', this.tag);
    if (isAmong(this.tag, request.headers['if-none-match'])) return void response.writeHead(304).end();
    if (!acceptsGzip(request)) return send(response, 200, this.bytes, this.type);
    const packed = await this.pack();
    response.setHeader('Content-Encoding', 'gzip');
    send(response, 200, packed, this.type);
  }
}
