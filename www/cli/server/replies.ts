/** Runs the tabs' queries in turn, and makes of each reply the bytes that are sent. */
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { failure } from '../../base/errors.js';
import { formatBytes } from '../../base/format.js';
import { neverAborted } from '../../base/signals.js';
import { Turns } from '../../engine/turns.js';
import type { Backend } from '../../protocol/backend.js';
import type { QueryType, Request } from '../../protocol/queries.js';
import { SHOWN } from '../../remote/calls.js';
import { checkRequest } from '../../remote/check.js';
import { KeptReplies, type TaggedReply } from '../../remote/kept-replies.js';
import { encodeSketch, isWorthSketching } from '../../protocol/codecs/sketch.js';
import { encodeValue } from '../../protocol/codecs/wire.js';

export const MAX_REPLY_BYTES = 512 << 20;
const KEPT_BYTES = 64 << 20;
/** Beyond this, compressing well takes longer than sending. */
const LARGE_BYTES = 1 << 20;

export interface Answering {
  backend: Backend;
  /** Changes whenever the reply to this query may. Nothing if only asking can tell. */
  revisionOf(request: Request): number | undefined;
}

const digest = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('base64url').slice(0, 22);

function expectSendable(bytes: number): void {
  if (bytes <= MAX_REPLY_BYTES) return;
  const message = `the command sends at most ${formatBytes(MAX_REPLY_BYTES)} in one reply; use tensorpane export there`;
  throw failure('ValueError', 'LIMIT', message);
}

/** The bytes of the arrays in a reply, which is nearly all of a large one. */
function arrayBytesIn(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, item) => sum + arrayBytesIn(item), 0);
}

export async function bodyOf(value: unknown): Promise<Uint8Array> {
  expectSendable(arrayBytesIn(value));
  const bytes = encodeValue(value);
  expectSendable(bytes.length);
  return promisify(deflate)(bytes, { level: bytes.length > LARGE_BYTES ? 1 : 4, chunkSize: 256 << 10 });
}

export class Replies {
  /** The store's worker runs one query while the reply before it is packed. Files and tasks have other workers. */
  private readonly turns = { store: new Turns(3), files: new Turns(4), tasks: new Turns(2) };
  private readonly kept = new KeptReplies<TaggedReply & { revision: number }>(KEPT_BYTES);

  constructor(private readonly logs: Answering) {}

  async to(request: Request, tab: string, signal: AbortSignal): Promise<TaggedReply> {
    checkRequest(request);
    const answer = async () => {
      // A file can change under an image without the store's knowing.
      const isKept = SHOWN.has(request.type) && request.type !== 'media';
      const revision = isKept ? this.logs.revisionOf(request) : undefined;
      if (revision === undefined) return this.compute(request, signal);
      const key = digest(encodeValue(request));
      const kept = this.kept.get(key);
      if (kept?.revision === revision) return kept;
      const reply = await this.compute(request, signal);
      this.kept.set(key, { ...reply, revision });
      return reply;
    };
    return this.turnsFor(request.type).take(signal, answer, tab);
  }

  private turnsFor(type: QueryType): Turns {
    if (type === 'task') return this.turns.tasks;
    return type === 'media' || type === 'attachment' ? this.turns.files : this.turns.store;
  }

  private async compute(request: Request, signal: AbortSignal): Promise<TaggedReply> {
    const value = await this.valueOf(request, signal);
    signal.throwIfAborted();
    const body = await bodyOf(value);
    return { tag: digest(body), body };
  }

  /** A worker cannot be interrupted, so the query is not aborted: its turn must last as long as its work. */
  private async valueOf(request: Request, signal: AbortSignal): Promise<unknown> {
    const { backend } = this.logs;
    if (request.type === 'packSeries') return backend.query(await this.withSamples(request, signal), neverAborted());
    if (request.type === 'attachment') {
      const attachments = await backend.query({ type: 'attachments' }, signal);
      expectSendable(attachments.find(({ path }) => path === request.path)?.size ?? 0);
    }
    if (request.type !== 'curves') return backend.query(request, neverAborted());
    const { options = {}, sketch } = request;
    const curves = await backend.query(request, neverAborted());
    return sketch && isWorthSketching(curves) ? encodeSketch(curves, options, sketch) : curves;
  }

  /** Reads the samples that the page has named by their queries. */
  private async withSamples(request: Request<'packSeries'>, signal: AbortSignal): Promise<Request<'packSeries'>> {
    let bytes = 0;
    for (const samples of request.series.flatMap(({ media }) => media)) {
      for (const [i, sample] of (samples ?? []).entries()) {
        if (!samples || sample instanceof Uint8Array) continue;
        samples[i] = await this.logs.backend.query(sample as Request<'media'>, signal);
        bytes += samples[i].length;
        expectSendable(bytes);
      }
    }
    return request;
  }
}
