import type { ReactiveControllerHost } from 'lit';
import { messageOf } from '../../base/errors.js';
import { Latest } from '../../viewer/ui/latest.js';
import { isSameKey } from '../shared/recent.js';

type Key = readonly unknown[];

/** Like `Latest`, but an answer counts only for its own question, so that no step shows another's points. */
export class Tagged<Value> {
  private readonly latest: Latest<{ key: Key; value?: Value; error?: string }>;
  private key: Key = [];
  private round = 0;

  constructor(host: ReactiveControllerHost) {
    this.latest = new Latest(host);
  }

  private get answer() {
    const answer = this.latest.value;
    return answer && isSameKey(answer.key, this.key) ? answer : undefined;
  }

  get value(): Value | undefined {
    return this.answer?.value;
  }

  get error(): string | undefined {
    return this.answer?.error;
  }

  /** Call it from `willUpdate`. For as long as an answer is unfinished, the question is asked again. */
  ask(key: Key, question?: (signal: AbortSignal) => Promise<Value>, isUnfinished?: (value: Value) => boolean): void {
    this.key = key;
    if (!question) return;
    if (this.value && isUnfinished?.(this.value) && !this.latest.pending) this.round++;
    this.latest.ask([...key, this.round], (signal) =>
      question(signal).then(
        (value) => ({ key, value }),
        (error: unknown) => ({ key, error: messageOf(error) }),
      ),
    );
  }
}
