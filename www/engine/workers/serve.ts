import { messageOf } from '../../base/errors.js';
import { core, provideModule } from '../../core/whole.js';
import type { TaskTable } from '../../protocol/task.js';
import { largeBuffers, type Reply, type Request } from './messages.js';
import { createService } from './service.js';

/** Returns the handler for a worker's messages. */
export function serve(
  post: (reply: Reply, transfer: ArrayBuffer[]) => void,
  tasks?: TaskTable,
): (request: Request) => void {
  const methods = {
    ...createService(tasks),
    start(module: WebAssembly.Module) {
      provideModule(() => module);
      core();
    },
  } as Record<string, (...args: never[]) => unknown>;

  async function answer({ id, method, args }: Request): Promise<void> {
    try {
      const result: unknown = await methods[method](...(args as never[]));
      // Tasks may keep what they return.
      post({ id, result }, method === 'task' ? [] : largeBuffers(result));
    } catch (cause) {
      const { name = 'Error', code } = cause as { name?: string; code?: string };
      post(
        { id, error: { name, code, message: messageOf(cause), fatal: cause instanceof WebAssembly.RuntimeError } },
        [],
      );
    }
  }
  return (request) => void answer(request);
}
