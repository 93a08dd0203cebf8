import type { ReactiveControllerHost } from 'lit';
import { messageOf } from '../../base/errors.js';

/**
 * The answer to an element's most recent question. One question is in flight at a time, and those asked meanwhile
 * collapse into the last, so dragging a slider never builds a queue. The old answer stays until the new one comes.
 */
export class Latest<Value> {
  value: Value | undefined;
  error: string | undefined;
  pending = false;
  private key: readonly unknown[] | undefined;
  private next: (() => Promise<Value>) | undefined;

  constructor(private readonly host: Pick<ReactiveControllerHost, 'requestUpdate'>) {}

  /** Asks again only if an item of `key` changed. Call it from `willUpdate`. */
  ask(key: readonly unknown[], question: () => Promise<Value>): void {
    if (this.key?.length === key.length && this.key.every((item, i) => Object.is(item, key[i]))) return;
    this.key = key;
    this.next = question;
    if (!this.pending) void this.drain();
  }

  forget(): void {
    this.value = this.key = this.next = undefined;
  }

  private async drain(): Promise<void> {
    this.pending = true;
    while (this.next) {
      const question = this.next;
      this.next = undefined;
      try {
        this.value = await question();
        this.error = undefined;
      } catch (error) {
        this.value = undefined;
        this.error = messageOf(error);
      }
      this.host.requestUpdate();
    }
    this.pending = false;
  }
}
