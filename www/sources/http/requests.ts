/** The requests of one read: failures put into words, and whether and when to try again. */
import { failure, type TensorpaneError } from '../../base/errors.js';
import { chunksOf, lentChunksOf } from '../../base/streams.js';
import { type Client, clientOf, type HostState } from '../clients.js';
import type { Target } from './types.js';
import { askedPause } from './validators.js';
import { STALL_SECONDS, Watchdog } from './watchdog.js';

/** Tries after the first, counted since bytes last came. */
const RETRIES = { busy: 5, broken: 2, stalled: 1 };
/** Each pause is twice the one before, and up to half as long again by chance, so that reads do not return together. */
const FIRST_PAUSE_MS = { busy: 250, broken: 50, stalled: 0 };
/** Of all pauses since bytes last came. */
const MAX_PAUSES_MS = 60_000;
/** After this many reads in a row were given up, a host counts as down for a while, and no other read waits for it. */
const DOWN_AFTER = 8;
const DOWN_FOR_MS = 5000;

/** A failure that may pass. */
interface Setback extends TensorpaneError {
  setback?: keyof typeof RETRIES;
  askedMs?: number;
}

const setback = (kind: Setback['setback'], code: string, message: string, cause?: unknown): Setback =>
  Object.assign(failure('Error', code, message, cause), { setback: kind });

const cancelled = () => failure('Error', 'CANCELLED', 'the download was cancelled');

export const isCancelled = (error: unknown): boolean => (error as Setback).code === 'CANCELLED';
/** The connection failed, or the host had a fault. */
export const isBroken = (error: unknown): boolean => (error as Setback).setback === 'broken';
/** The host answered that the file is not there, or not for us. */
export const isRefusal = (error: unknown): boolean =>
  ['NETWORK', 'NOT_FOUND'].includes((error as Setback).code) && (error as Setback).setback === undefined;

export const isForeign = (url: string): boolean => typeof origin === 'string' && new URL(url).origin !== origin;

const MEANINGS: Record<number, string> = { 404: 'not found', 429: 'too many requests' };

function failureOf(response: Response, hint: string | undefined): Setback {
  const { status } = response;
  const message = `the server answered ${status}${status in MEANINGS ? ` (${MEANINGS[status]})` : ''}`;
  if (status === 429 || status === 503) {
    const askedMs = askedPause(response);
    const asked = askedMs > 0 ? `, and asks for a pause of ${Math.ceil(askedMs / 1000)} s` : '';
    return Object.assign(setback('busy', 'NETWORK', message + asked), { askedMs });
  }
  if (status >= 500 || status === 408) return setback('broken', 'NETWORK', message);
  return failure('Error', status === 404 ? 'NOT_FOUND' : 'NETWORK', hint ? `${message}; ${hint}` : message);
}

export class Requests {
  /** Since bytes last came. */
  failures = 0;
  private pausedMs = 0;
  private readonly client: Client;
  private readonly hostName: string;
  private open: { controller: AbortController; watchdog: Watchdog } | undefined;

  constructor(private readonly target: Target & { hint?: string }) {
    this.client = clientOf(target.client);
    this.hostName = new URL(target.url).host;
  }

  private get host(): HostState {
    const state = this.client.hosts.get(this.hostName) ?? { busyUntil: 0, givenUp: 0 };
    this.client.hosts.set(this.hostName, state);
    return state;
  }

  /** Why the host counts as down, if it does. */
  private get outage(): Setback | undefined {
    const { givenUp, last } = this.host;
    const isDown = last && givenUp >= DOWN_AFTER && performance.now() - last.at < DOWN_FOR_MS;
    return isDown ? (last.error as Setback) : undefined;
  }

  /**
   * Ends the request before it. Gives a success, or a 416. Not caching keeps live logs fresh, and spares a browser from
   * storing gigabytes.
   */
  async send(headers?: Record<string, string>, cache: RequestCache = 'no-store'): Promise<Response> {
    this.end();
    const { outage, host } = this;
    const busyMs = host.busyUntil - performance.now();
    if (outage && (outage.setback === 'stalled' || busyMs > 0)) throw outage;
    await this.pause(busyMs);
    const { url, hint } = this.target;
    const { username, password } = new URL(url);
    if (username || password) throw failure('Error', 'BAD_SOURCE', 'an address may not hold a name and a password');

    const controller = this.begin();
    const watchdog = new Watchdog(this.hostName, () => controller.abort());
    this.open = { controller, watchdog };
    let response: Response;
    try {
      response = await fetch(url, { headers, cache, signal: controller.signal });
    } catch (error) {
      const cors = isForeign(url) ? ', or does not allow this page to read it (CORS)' : '';
      const message = `the server at ${this.hostName} is not answering${cors}`;
      throw this.whyAborted() ?? setback('broken', 'NETWORK', message, error);
    }
    watchdog.heard();
    if (!response.ok && response.status !== 416) throw failureOf(response, hint);
    host.givenUp = 0;
    return response;
  }

  /** Of the latest response. */
  async *body({ body, status }: Response, lend = false): AsyncGenerator<Uint8Array> {
    const watchdog = this.open?.watchdog;
    if (!body || !watchdog || status === 416) return;
    try {
      for await (const chunk of (lend ? lentChunksOf : chunksOf)(body)) {
        watchdog.heard();
        watchdog.isWaiting = false;
        yield chunk;
        watchdog.isWaiting = true;
      }
    } catch (error) {
      const message = 'the connection dropped during the download';
      throw this.whyAborted() ?? setback('broken', 'CONNECTION_DROPPED', message, error);
    }
  }

  /** Bytes have come that need not be asked for again. */
  progressed(): void {
    this.failures = 0;
    this.pausedMs = 0;
  }

  /** Resolves when it is time to try again, or else throws the error. */
  async recover(error: unknown): Promise<void> {
    this.end();
    const { setback: kind, askedMs = 0 } = error as Setback;
    if (!kind) throw error;
    const { host } = this;
    const pauseMs = Math.max(askedMs, FIRST_PAUSE_MS[kind] * 2 ** this.failures * (1 + Math.random() / 2));
    this.failures += 1;
    this.pausedMs += pauseMs;
    if (this.outage || this.failures > RETRIES[kind] || this.pausedMs > MAX_PAUSES_MS) {
      host.givenUp += 1;
      if (error !== host.last?.error) host.last = { error: error as Error, at: performance.now() };
      throw error;
    }
    host.busyUntil = Math.max(host.busyUntil, performance.now() + askedMs);
    await this.pause(pauseMs);
  }

  /** Runs `attempt` until it succeeds or is given up. */
  async persist<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        await this.recover(error);
      } finally {
        this.end();
      }
    }
  }

  /** Lets go of the latest request, and of whatever it has yet to bring. */
  end(): void {
    if (!this.open) return;
    const { controller, watchdog } = this.open;
    this.open = undefined;
    watchdog.end();
    controller.abort();
    this.client.running.delete(controller);
  }

  private begin(): AbortController {
    if (this.client.isStopped) throw cancelled();
    const controller = new AbortController();
    this.client.running.add(controller);
    return controller;
  }

  private whyAborted(): Error | undefined {
    if (this.client.isStopped) return cancelled();
    if (!this.open?.controller.signal.aborted) return undefined;
    return setback(
      'stalled',
      'TIMEOUT',
      `timed out: the server at ${this.hostName} sent nothing for ${STALL_SECONDS} s`,
    );
  }

  private async pause(milliseconds: number): Promise<void> {
    if (milliseconds <= 0) return;
    const controller = this.begin();
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise((resolve) => {
      timer = setTimeout(resolve, Math.ceil(milliseconds));
      controller.signal.addEventListener('abort', resolve);
    });
    clearTimeout(timer);
    this.client.running.delete(controller);
  }
}
