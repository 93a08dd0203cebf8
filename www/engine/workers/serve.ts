/** The worker's side of a lane. */
import { toPlainError, transferablesIn } from '../../base/messages.js';
import type { WorkerCall, WorkerReply } from './messages.js';

/** A worker's functions, and `start`, which is given the compiled module. */
export type Methods = Record<string, (...args: never[]) => unknown> & { start(module: WebAssembly.Module): unknown };

/** Returns the handler for a worker's messages. */
export function serve(
  methods: Methods,
  post: (reply: WorkerReply, transfer: Transferable[]) => void,
): (call: WorkerCall) => void {
  async function answer({ id, method, args }: WorkerCall): Promise<void> {
    try {
      const result: unknown = await methods[method](...(args as never[]));
      post({ id, result }, transferablesIn(result));
    } catch (error) {
      post({ id, error: toPlainError(error), fatal: error instanceof WebAssembly.RuntimeError }, []);
    }
  }
  return (call) => void answer(call);
}

/** Answers the messages of the browser's worker that this runs in. */
export function serveScope(methods: Methods): void {
  async function start(module: WebAssembly.Module): Promise<void> {
    // In WebKit, the workers of a page on disk cannot read files. Failing to start leaves the work to the page.
    if (self.origin === 'null') await new Blob(['x']).arrayBuffer();
    methods.start(module);
  }
  const handle = serve({ ...methods, start }, (reply, transfer) => self.postMessage(reply, { transfer }));
  self.onmessage = (event: MessageEvent<WorkerCall>) => handle(event.data);
  // Rethrown, so that the lane hears of it and does not wait for ever.
  self.onmessageerror = () => {
    throw new Error('a message could not be read');
  };
}
