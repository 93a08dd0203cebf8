/** What the worker for panels' tasks offers. It reads attachments from the backend, through a message channel. */
import { failure } from '../base/errors.js';
import { neverAborted } from '../base/signals.js';
import type { Backend } from '../protocol/backend.js';
import type { TaskContext, TaskOwner } from '../protocol/task.js';
import { ChannelBackend } from '../remote/channel.js';

async function contextOver(backend: Backend): Promise<TaskContext> {
  const signal = neverAborted();
  const attachments = await backend.query({ type: 'attachments' }, signal);
  const versions = new Map(attachments.map(({ path, version }) => [path, version]));
  return {
    read: (path) => backend.query({ type: 'attachment', path }, signal),
    version: (path) => versions.get(path) ?? '',
  };
}

export function createTaskService(panels: readonly TaskOwner[]) {
  let channel: MessagePort | undefined;
  let backend: Backend | undefined;
  return {
    connect(port: MessagePort): void {
      channel = port;
      backend = new ChannelBackend(port);
    },
    async task(panel: string, name: string, args: unknown[]): Promise<unknown> {
      const tasks = await panels.find(({ id }) => id === panel)?.tasks?.();
      if (!backend || !tasks || !Object.hasOwn(tasks, name)) {
        throw failure('KeyError', 'UNKNOWN_TASK', `there is no task "${name}" of a panel "${panel}"`);
      }
      const result: unknown = await tasks[name](await contextOver(backend), ...(args as never[]));
      // A task may keep what it returns, and a reply's buffers are the caller's.
      return structuredClone(result);
    },
    dispose: () => channel?.close(),
  };
}

export type TaskService = ReturnType<typeof createTaskService>;
