import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { messageOf } from '../../base/errors.js';

type Question<Value> = (signal: AbortSignal) => Promise<Value>;

/** For each element, those of its questions that are in flight. */
const inFlightFor = new WeakMap<ReactiveControllerHost, Set<unknown>>();

/**
 * The answer to an element's most recent question. One question is in flight at a time, and those asked meanwhile
 * collapse into the last, so dragging a slider never builds a queue. A newer question does not abort the one in flight,
 * or nothing would be drawn until the slider stopped. The old answer stays until the new one comes, and
 * meanwhile the element has `data-busy`.
 */
export class Latest<Value> implements ReactiveController {
  value: Value | undefined;
  error: string | undefined;
  private key: readonly unknown[] | undefined;
  private next: Question<Value> | undefined;
  private inFlight: AbortController | undefined;
  private connected = false;

  constructor(
    private readonly host: ReactiveControllerHost & Partial<Pick<Element, 'toggleAttribute'>>,
    private readonly answered = () => host.requestUpdate(),
  ) {
    host.addController(this);
  }

  get pending(): boolean {
    return this.inFlight !== undefined;
  }

  /** Asks again only if an item of `key` changed. Call it from `willUpdate`. */
  ask(key: readonly unknown[], question: Question<Value>): void {
    if (!this.connected) return;
    if (this.key?.length === key.length && this.key.every((item, i) => Object.is(item, key[i]))) return;
    this.key = key;
    this.next = question;
    if (!this.inFlight) void this.askNext();
  }

  forget(): void {
    this.abort();
    this.value = undefined;
  }

  hostConnected(): void {
    this.connected = true;
    this.host.requestUpdate();
  }

  /** An element that is only being moved keeps its answer, and asks again for one that it was waiting for. */
  hostDisconnected(): void {
    this.connected = false;
    if (this.inFlight) this.abort();
  }

  private abort(): void {
    this.inFlight?.abort();
    this.inFlight = undefined;
    this.key = undefined;
    this.next = undefined;
    this.markHost();
  }

  private markHost(): void {
    const waiting = inFlightFor.get(this.host) ?? new Set();
    inFlightFor.set(this.host, waiting);
    if (this.pending) waiting.add(this);
    else waiting.delete(this);
    this.host.toggleAttribute?.('data-busy', waiting.size > 0);
  }

  private async askNext(): Promise<void> {
    const question = this.next;
    if (!question) return;
    this.next = undefined;
    this.inFlight = new AbortController();
    const { signal } = this.inFlight;
    this.markHost();
    let value: Value | undefined;
    let error: string | undefined;
    try {
      value = await question(signal);
    } catch (thrown) {
      error = messageOf(thrown);
    }
    if (signal.aborted) return;
    this.value = value;
    this.error = error;
    this.inFlight = undefined;
    void this.askNext();
    this.markHost();
    this.answered();
  }
}
