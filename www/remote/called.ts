/** A backend that is in another process, which answers the calls of `calls.ts`. */
import { unzlibSync } from 'fflate';
import { unlessAborted } from '../base/collections.js';
import { fromPlainError } from '../base/messages.js';
import { closedError } from '../base/signals.js';
import { sleepUnless } from '../base/sleep.js';
import type { Backend } from '../protocol/backend.js';
import type { Reply, Request } from '../protocol/queries.js';
import type { Change } from '../protocol/state.js';
import { Batches, type Shelf } from './batches.js';
import type { Caller, HttpAnswer, HttpCall, News, ReadState } from './calls.js';
import { decodeSketch } from '../protocol/codecs/sketch.js';
import { decodeValue } from '../protocol/codecs/wire.js';

export interface CalledOptions {
  shelf?: Shelf;
  /** Whether anyone is looking. While no one is, a watch asks for nothing new. */
  isFollowed?: () => boolean;
}

/** How often a waiting watch looks whether it is needed. */
const GLANCE_MS = 200;

const valueIn = (body: Uint8Array) => decodeValue(unzlibSync(body));

/** While the command is out of reach, queries and watches wait for it, so whatever is on screen stays. */
export class CalledBackend implements Backend {
  private readonly lifetime = new AbortController();
  private readonly line: Caller;
  private readonly batches: Batches;
  /** For each image or sound that came from the command, the query that gave it. */
  private readonly samples = new WeakMap<Uint8Array, Request>();
  private watches = 0;
  /** Counts the reads that were asked for here, and have ended. */
  private reads = 0;

  constructor(
    connect: (lifetime: AbortSignal) => Caller,
    private readonly options: CalledOptions,
  ) {
    this.line = connect(this.lifetime.signal);
    this.batches = new Batches(this.line, options.shelf);
  }

  async *watch(signal: AbortSignal): AsyncGenerator<Change, void> {
    this.lifetime.signal.throwIfAborted();
    const watch = this.watches++;
    const isOver = () => signal.aborted || this.lifetime.signal.aborted;
    try {
      for (let seen = 0; !isOver();) {
        const { reads } = this;
        const { change, ended, waitMs } = (await this.call({ action: 'changes', watch, seen }, signal)) as News;
        if (ended) return;
        if (change) {
          seen++;
          yield change;
        } else if (seen > 0 && waitMs > 0) {
          await this.rest(waitMs, () => isOver() || this.reads !== reads, signal);
        }
      }
    } catch (error) {
      // Aborting and closing are how a watch is ended.
      if (!isOver()) throw error;
    }
  }

  /** Until the signal aborts. */
  async tellOfChanges(onChange: () => void, signal: AbortSignal): Promise<void> {
    const changes = this.watch(signal);
    // The first is the state as it is.
    await changes.next();
    while (!(await changes.next()).done) onChange();
  }

  async query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    const body = await unlessAborted(this.batches.ask(this.withoutSamples(request), signal), this.lifetime.signal);
    const reply = valueIn(body);
    if (!(reply instanceof Uint8Array)) return reply;
    if (request.type === 'media') this.samples.set(reply, { ...request });
    return request.type === 'curves' ? decodeSketch(reply) : reply;
  }

  /** Resolves once the command has read whatever its logs hold now. */
  async refresh(signal: AbortSignal): Promise<void> {
    let state: ReadState | undefined;
    while (!state?.ended) state = (await this.call({ action: 'refresh', read: state?.read }, signal)) as ReadState;
    this.reads++;
  }

  close(): void {
    this.lifetime.abort(closedError());
  }

  private async rest(milliseconds: number, isCutShort: () => boolean, signal: AbortSignal): Promise<void> {
    const end = performance.now() + milliseconds;
    while (!isCutShort() && (performance.now() < end || this.options.isFollowed?.() === false)) {
      await sleepUnless(Math.min(milliseconds, GLANCE_MS), signal);
    }
  }

  /** A report's images came from the command, so they are named to it, and not sent back. */
  private withoutSamples(request: Request): Request {
    if (request.type !== 'packSeries') return request;
    const named = (sample: Uint8Array) => this.samples.get(sample) ?? sample;
    const series = request.series.map((one) => ({ ...one, media: one.media.map((samples) => samples?.map(named)) }));
    return { ...request, series } as Request;
  }

  private async call(call: HttpCall, signal: AbortSignal): Promise<unknown> {
    let answer: HttpAnswer | undefined;
    const take = (given: HttpAnswer) => (answer = given);
    await this.line.call(() => (answer ? undefined : call), take, signal);
    if (answer?.error) throw fromPlainError(answer.error);
    return answer?.body && valueIn(answer.body);
  }
}
