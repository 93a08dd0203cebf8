/** Carries calls through a notebook's kernel, and notices when that stops answering. */
import { unlessAborted } from '../../base/collections.js';
import { messageOf } from '../../base/errors.js';
import { concat } from '../../base/streams.js';
import { decodeValue, encodeFrame } from '../../protocol/codecs/wire.js';
import type { Caller, HttpAnswer, HttpCall } from '../../remote/calls.js';
import type { Reach } from '../../viewer/shell/header.js';
import type { ToPage, ToProcess } from '../messages.js';
import type { Model } from './model.js';

const GLANCE_MS = 250;
/** After this much silence with a call open, the process is asked whether it is there. */
const PATIENCE_MS = 1500;
/** A busy kernel keeps every message until its cell ends, so the asking slows down. */
const LONGEST_PATIENCE_MS = 60_000;
const BUSY = 'The kernel is busy or out of reach. This is what it last sent; the charts catch up when it answers.';

interface Attempt {
  take(answer: HttpAnswer): void;
  /** Whatever is still unanswered is then asked again. */
  end(): void;
  count: number;
  pieces: Uint8Array[];
}

export class KernelLine implements Caller {
  stepColumn: string | undefined;
  private readonly tab = Math.random().toString(36).slice(2);
  private readonly attempts = new Map<number, Attempt>();
  private nextId = 0;
  private silentMs = 0;
  private patienceMs = PATIENCE_MS;
  private reach: Reach = {};

  constructor(
    private readonly model: Model,
    private readonly onReach: (reach: Reach) => void,
    private readonly lifetime: AbortSignal,
  ) {
    model.on('msg:custom', (content, [frame]) => {
      if (content.kind === 'failure') this.fail(`${content.message}. The logs are no longer followed`);
      if (content.kind !== 'frame') return;
      const message = decodeValue(new Uint8Array(frame.buffer, frame.byteOffset, frame.byteLength)) as ToPage;
      if (message.tab === this.tab) this.hear(message);
    });
    const timer = setInterval(() => this.glance(), GLANCE_MS);
    lifetime.addEventListener('abort', () => clearInterval(timer));
  }

  async call(next: () => HttpCall | undefined, take: (answer: HttpAnswer) => void, signal: AbortSignal): Promise<void> {
    for (let call = next(); call; call = next()) await this.attempt(call, take, signal);
  }

  private async attempt(call: HttpCall, take: Attempt['take'], signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.lifetime.throwIfAborted();
    const { tab, stepColumn } = this;
    const id = this.nextId++;
    const ended = new Promise<void>((end) => this.attempts.set(id, { take, end, count: 0, pieces: [] }));
    this.send({ kind: 'call', tab, id, call, stepColumn });
    try {
      await unlessAborted(unlessAborted(ended, this.lifetime), signal);
    } finally {
      this.attempts.delete(id);
      if (signal.aborted) this.send({ kind: 'cancel', tab, id });
    }
  }

  private send(message: ToProcess): void {
    // Any message would start the process again.
    if (this.lifetime.aborted) return;
    try {
      this.model.send({ kind: 'frame' }, undefined, [encodeFrame(message).buffer]);
    } catch (error) {
      this.fail(`The kernel has stopped (${messageOf(error)})`);
    }
  }

  private hear(message: ToPage): void {
    this.silentMs = 0;
    this.patienceMs = PATIENCE_MS;
    this.tell({});
    if (message.kind === 'checked') {
      for (const [id, attempt] of this.attempts) {
        if (id < message.below && !message.open.includes(id)) attempt.end();
      }
      return;
    }
    const attempt = this.attempts.get(message.id);
    if (!attempt) return;
    // After a lost piece, no later one has the count that is awaited.
    if (message.kind === 'end' || message.count !== attempt.count) return attempt.end();
    attempt.count++;
    attempt.pieces.push(message.bytes);
    if (message.endsAnswer) attempt.take(decodeValue(concat(attempt.pieces.splice(0))) as HttpAnswer);
  }

  private glance(): void {
    if (this.attempts.size === 0) return;
    this.silentMs += GLANCE_MS;
    if (this.silentMs < this.patienceMs) return;
    const wasAsked = this.patienceMs > PATIENCE_MS;
    if (wasAsked && !this.reach.trouble) this.tell({ trouble: BUSY, isUsual: true });
    this.silentMs = 0;
    this.patienceMs = Math.min(LONGEST_PATIENCE_MS, 1.5 * this.patienceMs);
    this.send({ kind: 'check', tab: this.tab, below: this.nextId });
  }

  private fail(cause: string): void {
    this.tell({ trouble: `${cause}. Run this cell again.` });
  }

  private tell(reach: Reach): void {
    if (reach.trouble === this.reach.trouble) return;
    this.reach = reach;
    this.onReach(reach);
  }
}
