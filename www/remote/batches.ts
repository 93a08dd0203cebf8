/** Sends the queries that are asked together as one call, so that a screen of charts takes one round trip. */
import { unlessAborted } from '../base/collections.js';
import { fromPlainError } from '../base/messages.js';
import { sleep } from '../base/sleep.js';
import type { QueryType, Request } from '../protocol/queries.js';
import { type Caller, type HttpAnswer, MAX_QUERIES_IN_A_CALL, SHOWN } from './calls.js';
import { KeptReplies, type TaggedReply } from './kept-replies.js';

/** Where replies outlast the page. It may forget any, and neither call may fail. */
export interface Shelf {
  get(key: string): Promise<TaggedReply | undefined>;
  set(key: string, reply: TaggedReply): void;
}

interface Waiting {
  request: Request;
  key: string | undefined;
  kept?: TaggedReply;
  resolve(body: Uint8Array): void;
  reject(error: unknown): void;
}

interface Batch {
  open: Set<Waiting>;
  /** Lines and their runs, which is what makes a request long. */
  weight: number;
  stop: AbortController;
}

const MEMORY_BYTES = 32 << 20;
/** A smaller reply, such as a tooltip's, costs no more to send again. */
const WORTH_KEEPING_BYTES = 1024;
const MAX_WEIGHT = 30_000;

/** Two requests may share a key, since it is the tag that says whether a reply is right. Zooms share one on purpose. */
function keyOf(request: Request): string | undefined {
  if (!SHOWN.has(request.type)) return undefined;
  const text = JSON.stringify(request, (key, value: unknown) => (key === 'range' ? Boolean(value) : value));
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return `${request.type} ${hash}`;
}

function weightOf(request: Request): number {
  if (request.type === 'task' || request.type.startsWith('pack')) return MAX_WEIGHT;
  const lines: unknown[] = 'lines' in request && Array.isArray(request.lines) ? request.lines : [];
  return lines.reduce((sum: number, line) => sum + ((line as { runs?: unknown[] } | null)?.runs?.length ?? 1), 1);
}

export class Batches {
  private readonly memory = new KeptReplies(MEMORY_BYTES);
  /** One for each type, so that charts never wait in a proxy's buffer for images. */
  private readonly gathering = new Map<QueryType, Batch>();

  constructor(
    private readonly line: Caller,
    private readonly shelf?: Shelf,
  ) {}

  /** Gives the reply's deflated bytes. */
  async ask(request: Request, signal: AbortSignal): Promise<Uint8Array> {
    signal.throwIfAborted();
    const key = keyOf(request);
    const batch = this.batchFor(request);
    let waiting: Waiting | undefined;
    const reply = new Promise<Uint8Array>((resolve, reject) => {
      waiting = { request, key, resolve, reject };
      batch.open.add(waiting);
    });
    try {
      return await unlessAborted(reply, signal);
    } finally {
      // Hanging up tells the command to drop the rest. It also costs the connection, so only when nothing is wanted.
      if (waiting && batch.open.delete(waiting) && batch.open.size === 0) batch.stop.abort();
    }
  }

  private batchFor(request: Request): Batch {
    const weight = weightOf(request);
    let batch = this.gathering.get(request.type);
    const isFull = batch && (batch.open.size >= MAX_QUERIES_IN_A_CALL || batch.weight + weight > MAX_WEIGHT);
    if (!batch || isFull || batch.stop.signal.aborted) {
      batch = { open: new Set(), weight: 0, stop: new AbortController() };
      this.gathering.set(request.type, batch);
      void this.sendSoon(request.type, batch);
    }
    batch.weight += weight;
    return batch;
  }

  private async sendSoon(type: QueryType, batch: Batch): Promise<void> {
    await sleep();
    if (this.gathering.get(type) === batch) this.gathering.delete(type);
    const { open, stop } = batch;
    let sent: Waiting[] = [];
    const next = () => {
      if (open.size === 0) return undefined;
      sent = [...open];
      return { action: 'queries' as const, queries: sent.map(({ request, kept }) => ({ request, has: kept?.tag })) };
    };
    const take = (answer: HttpAnswer) => {
      const waiting = sent[answer.index];
      if (open.delete(waiting)) this.settle(waiting, answer);
    };
    try {
      await Promise.all([...open].map((waiting) => this.recall(waiting)));
      await this.line.call(next, take, stop.signal);
    } catch (error) {
      for (const waiting of open) waiting.reject(error);
    }
  }

  private async recall(waiting: Waiting): Promise<void> {
    const { key } = waiting;
    if (key) waiting.kept = this.memory.get(key) ?? (await this.shelf?.get(key));
  }

  private settle(waiting: Waiting, { tag, body, error }: HttpAnswer): void {
    if (error) return waiting.reject(fromPlainError(error));
    const { key, kept } = waiting;
    const reply = { tag: tag ?? '', body: body ?? kept?.body ?? new Uint8Array() };
    waiting.resolve(reply.body);
    if (!key || reply.body.length < WORTH_KEEPING_BYTES) return;
    this.memory.set(key, reply);
    if (body) this.shelf?.set(key, reply);
  }
}
