/** Everything that the file panels compute off the main thread. */
import type { TaskContext } from '../protocol/task.js';
import { pipelineTasks } from './pipeline/tasks.js';
import { tensorTasks } from './tensor-tasks.js';

export const tasks = { ...tensorTasks, ...pipelineTasks };

type Tasks = typeof tasks;
type Arguments<Task> = Task extends (context: TaskContext, ...args: infer Rest) => unknown ? Rest : never;
type Outcome<Task> = Task extends (...args: never[]) => infer Result ? Awaited<Result> : never;

/** Calls a task by name. Arguments and results are structured-cloned; errors keep name, code and message. */
export type RunTask = <Name extends keyof Tasks>(
  name: Name,
  ...args: Arguments<Tasks[Name]>
) => Promise<Outcome<Tasks[Name]>>;
