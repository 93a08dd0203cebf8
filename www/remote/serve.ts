/** The backend's end of a message channel. */
import { toPlainError, transferablesIn } from '../base/messages.js';
import type { Backend } from '../protocol/backend.js';
import type { Change } from '../protocol/state.js';
import type { Answer, Call } from './messages.js';

interface Work {
  stop: AbortController;
  changes?: AsyncIterator<Change>;
}

/** Answers the calls that come through `port`. When the signal aborts, it stops their work and closes the port. */
export function serveBackend(backend: Backend, port: MessagePort, signal: AbortSignal): void {
  const running = new Map<number, Work>();

  function cancel(id: number): void {
    const work = running.get(id);
    running.delete(id);
    work?.stop.abort();
    void work?.changes?.return?.();
  }

  async function perform(call: Call, work: Work): Promise<unknown> {
    if (call.action === 'query') {
      const reply = await backend.query(call.request, work.stop.signal);
      running.delete(call.id);
      return reply;
    }
    work.changes ??= backend.watch(work.stop.signal)[Symbol.asyncIterator]();
    return work.changes.next();
  }

  async function answer(call: Call): Promise<void> {
    const { id } = call;
    const work = running.get(id) ?? { stop: new AbortController() };
    running.set(id, work);
    try {
      const result = await perform(call, work);
      if (!work.stop.signal.aborted) port.postMessage({ id, result } satisfies Answer, transferablesIn(result));
    } catch (error) {
      running.delete(id);
      if (!work.stop.signal.aborted) port.postMessage({ id, error: toPlainError(error) } satisfies Answer);
    }
  }

  port.onmessage = ({ data: call }: MessageEvent<Call>) => {
    if (call.action === 'cancel') cancel(call.id);
    else void answer(call);
  };
  signal.addEventListener('abort', () => {
    for (const id of running.keys()) cancel(id);
    port.close();
  });
}
