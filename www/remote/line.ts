/** Makes calls to the command, notices when it is out of reach, and waits for it to come back. */
import { zlibSync } from 'fflate';
import { unlessAborted } from '../base/collections.js';
import { failure, messageOf } from '../base/errors.js';
import { sleepUnless } from '../base/sleep.js';
import { chunksOf } from '../base/streams.js';
import { type Caller, type Envelope, type HttpAnswer, type HttpCall, MEDIA_TYPE, SERVER_HEADER } from './calls.js';
import { decodeFrames, encodeValue } from '../protocol/codecs/wire.js';

export interface LineOptions {
  /** Of the route for calls. */
  url: string;
  build: string;
  /** Hears why the command cannot be reached, and `undefined` once it can. */
  onTrouble?: (message: string | undefined) => void;
  /** After this long with a call open and nothing heard, the command is asked whether it is there. */
  patienceMs?: number;
}

const LOST = 'The connection to the tensorpane command is lost. Trying again…';
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
/** A call that breaks this often while the command answers others is itself at fault, as when a proxy cuts it off. */
const MAX_BREAKS = 4;
const BUSY = 429;
/** Sending the same again would not help. */
const FINAL = [400, 413];

/** A failure that is not the call's own. */
class Outage extends Error {
  constructor(
    message: string,
    /** What the command itself said, for the user. */
    readonly said?: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export class Line implements Caller {
  private readonly tab = Math.random().toString(36).slice(2);
  private readonly patienceMs: number;
  private readonly attempts = new Set<AbortController>();
  private server: string | undefined;
  private heardAt = 0;
  private probing: Promise<boolean> | undefined;

  constructor(
    private readonly options: LineOptions,
    private readonly lifetime: AbortSignal,
  ) {
    this.patienceMs = options.patienceMs ?? 5000;
    lifetime.addEventListener('abort', () => this.attempts.forEach((attempt) => attempt.abort()));
  }

  async call(next: () => HttpCall | undefined, take: (answer: HttpAnswer) => void, signal: AbortSignal): Promise<void> {
    let breaks = 0;
    for (let call = next(); call; call = next()) {
      const watchdog = setInterval(() => this.breakSilence(), this.patienceMs / 2);
      try {
        await this.attempt(call, take, signal);
        if (next()) throw new Outage('its answer was cut short');
      } catch (error) {
        signal.throwIfAborted();
        this.lifetime.throwIfAborted();
        if (!(error instanceof Outage)) throw error;
        if (error.status === BUSY) await sleepUnless(LONGEST_RETRY_MS * Math.random(), signal);
        else if (!(await unlessAborted(this.probe(), signal))) breaks++;
        if (breaks >= MAX_BREAKS) throw failure('Error', 'NETWORK', `the request failed: ${error.message}`);
      } finally {
        clearInterval(watchdog);
      }
    }
  }

  private get isSilent(): boolean {
    return performance.now() - this.heardAt > this.patienceMs;
  }

  /** A tunnel that has died leaves its connections open. */
  private breakSilence(): void {
    if (this.isSilent) void this.probe();
  }

  /** Resolves once the command answers, or the line has closed, with whether it ever did not. */
  private probe(): Promise<boolean> {
    this.probing ??= this.pingUntilAnswered().finally(() => (this.probing = undefined));
    return this.probing;
  }

  private async pingUntilAnswered(): Promise<boolean> {
    let failures = 0;
    while (!this.lifetime.aborted) {
      const trouble = await this.ping();
      if (trouble === undefined || this.lifetime.aborted) break;
      this.options.onTrouble?.(trouble);
      for (const attempt of this.attempts) attempt.abort();
      await sleepUnless(Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures), this.lifetime);
      failures++;
    }
    if (failures > 0) this.options.onTrouble?.(undefined);
    return failures > 0;
  }

  /** What is wrong, if anything. */
  private async ping(): Promise<string | undefined> {
    const timeout = AbortSignal.timeout(2 * this.patienceMs);
    try {
      await this.attempt({ action: 'ping' }, () => undefined, timeout);
      return undefined;
    } catch (error) {
      const { said, status } = error instanceof Outage ? error : { said: messageOf(error), status: undefined };
      // It may only have been waiting behind a large reply.
      const isReachable = status === BUSY || (timeout.aborted && !this.isSilent);
      return isReachable ? undefined : (said ?? LOST);
    }
  }

  private async attempt(call: HttpCall, take: (answer: HttpAnswer) => void, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.lifetime.throwIfAborted();
    const { url, build } = this.options;
    const envelope: Envelope = { build, tab: this.tab, server: this.server, call };
    const body = zlibSync(encodeValue(envelope), { level: 4 });
    const attempt = new AbortController();
    this.attempts.add(attempt);
    const exchange = async () => {
      const headers = { 'Content-Type': MEDIA_TYPE };
      const response = await fetch(url, { method: 'POST', headers, body, signal: attempt.signal });
      for await (const answer of decodeFrames(this.hearing(await this.bodyOf(response)))) take(answer as HttpAnswer);
    };
    try {
      // An aborted `fetch` does not always end the read of its body.
      await unlessAborted(unlessAborted(exchange(), attempt.signal), signal);
    } catch (error) {
      // Whatever goes wrong on the way, `fetch` calls it a TypeError.
      const isOnTheWay = error instanceof TypeError || attempt.signal.aborted || signal.aborted;
      attempt.abort();
      throw isOnTheWay ? new Outage(messageOf(error)) : error;
    } finally {
      this.attempts.delete(attempt);
    }
  }

  private async bodyOf(response: Response): Promise<ReadableStream<Uint8Array>> {
    const { ok, status, headers, body } = response;
    const server = headers.get(SERVER_HEADER);
    if (ok && server && body) {
      this.server = server;
      return body;
    }
    // What a proxy says is a page of its own.
    const said = server ? await response.text() : undefined;
    const message = said ?? `the answer had status ${status}`;
    throw FINAL.includes(status) ? failure('ValueError', 'REFUSED', message) : new Outage(message, said, status);
  }

  private async *hearing(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunksOf(body)) {
      this.heardAt = performance.now();
      yield chunk;
    }
  }
}
