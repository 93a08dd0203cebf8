/** A backend that is on the other side of a message channel. */
import { unlessAborted } from '../base/collections.js';
import { fromPlainError } from '../base/messages.js';
import type { Backend } from '../protocol/backend.js';
import type { Reply, Request } from '../protocol/queries.js';
import type { Change } from '../protocol/state.js';
import type { Answer, Call } from './messages.js';

/** The other end of `port` is given to `serveBackend`. */
export class ChannelBackend implements Backend {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private nextId = 0;

  constructor(private readonly port: MessagePort) {
    port.onmessage = ({ data: answer }: MessageEvent<Answer>) => this.waiting.get(answer.id)?.(answer);
  }

  async *watch(signal: AbortSignal): AsyncGenerator<Change, void> {
    const id = this.nextId++;
    try {
      for (;;) {
        const next = (await this.call({ id, action: 'watch' }, signal)) as IteratorResult<Change>;
        if (next.done) return;
        yield next.value;
      }
    } catch (error) {
      // Aborting is how a watch is ended.
      if (!signal.aborted) throw error;
    } finally {
      this.send({ id, action: 'cancel' });
    }
  }

  async query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    const id = this.nextId++;
    try {
      return await this.call({ id, action: 'query', request }, signal);
    } finally {
      if (signal.aborted) this.send({ id, action: 'cancel' });
    }
  }

  private send(call: Call): void {
    this.port.postMessage(call);
  }

  private async call(call: Call, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    try {
      const answered = new Promise<Answer>((resolve) => this.waiting.set(call.id, resolve));
      this.send(call);
      const answer = await unlessAborted(answered, signal);
      if ('error' in answer) throw fromPlainError(answer.error);
      return answer.result;
    } finally {
      this.waiting.delete(call.id);
    }
  }
}
