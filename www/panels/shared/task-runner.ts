import type { Backend } from '../../protocol/backend.js';
import type { TaskContext } from '../../protocol/task.js';

type Arguments<Task> = Task extends (context: TaskContext, ...args: infer Rest) => unknown ? Rest : never;
type Outcome<Task> = Task extends (...args: never[]) => infer Result ? Awaited<Result> : never;

/**
 * Calls one of a panel's own tasks by name, where `Tasks` is `typeof import('./tasks.js')`. Arguments and results are
 * structured-cloned; errors keep name, code and message.
 */
export type TaskRunner<Tasks> = <Name extends keyof Tasks & string>(
  signal: AbortSignal,
  name: Name,
  ...args: Arguments<Tasks[Name]>
) => Promise<Outcome<Tasks[Name]>>;

export function taskRunner<Tasks>(backend: Backend, panel: string): TaskRunner<Tasks> {
  return (signal, name, ...args) => backend.query({ type: 'task', panel, name, args }, signal) as Promise<never>;
}
