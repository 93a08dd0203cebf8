/** The viewer brings the panels' tasks to whatever backend it is given, so that the library need not carry them. */
import { unlessAborted } from '../base/collections.js';
import { closedError } from '../base/signals.js';
import { type Role, WorkerLane } from '../engine/workers/lane.js';
import type { Backend } from '../protocol/backend.js';
import type { Request } from '../protocol/queries.js';
import type { TaskOwner } from '../protocol/task.js';
import { serveBackend } from '../remote/serve.js';
import { createTaskService, type TaskService } from './service.js';

/** How an entry point starts a worker that has the tasks. */
export type TaskWorker = Pick<Role<TaskService>, 'spawn' | 'prepare'>;

export interface TaskSetup {
  panels: readonly TaskOwner[];
  /** Called with the first task, so that the worker's script can load on first use. */
  loadWorker: () => Promise<TaskWorker>;
}

/** The same backend, but it answers `task` queries too, in a worker that starts with the first and ends with `lifetime`. */
export function withTasks(backend: Backend, { panels, loadWorker }: TaskSetup, lifetime: AbortSignal): Backend {
  let running: { lane: WorkerLane<TaskService>; disconnect: AbortController } | undefined;
  const ended = new AbortController();

  function stop(): void {
    running?.lane.close();
    running?.disconnect.abort();
  }

  function start(worker: TaskWorker): WorkerLane<TaskService> {
    stop();
    const lane = new WorkerLane({ ...worker, offer: () => createTaskService(panels), moves: ['connect'] });
    const disconnect = new AbortController();
    const { port1, port2 } = new MessageChannel();
    serveBackend(backend, port1, disconnect.signal);
    lane.tell('connect', port2);
    running = { lane, disconnect };
    return lane;
  }

  async function runTask({ panel, name, args }: Request<'task'>, signal: AbortSignal): Promise<unknown> {
    const worker = await loadWorker();
    signal.throwIfAborted();
    if (lifetime.aborted) throw closedError();
    // A worker that crashed is replaced.
    const lane = running && !running.lane.ended ? running.lane : start(worker);
    return lane.call('task', panel, name, args);
  }

  lifetime.addEventListener('abort', () => {
    stop();
    ended.abort(closedError());
  });
  return {
    watch: (signal) => backend.watch(signal),
    query<Asked extends Request>(request: Asked, signal: AbortSignal) {
      if (request.type !== 'task') return backend.query(request, signal);
      // In the calling thread, a task that is waiting for a file would otherwise wait for ever once the channel closes.
      const reply = unlessAborted(runTask(request, signal), ended.signal);
      return unlessAborted(reply, signal);
    },
  };
}
