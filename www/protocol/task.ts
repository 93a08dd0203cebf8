/** The first argument of every task. Tasks run in a worker of their own, and may keep results between calls. */
export interface TaskContext {
  read(path: string): Promise<Uint8Array>;
  /** The attachment's `version`, for cache keys. */
  version(path: string): string;
}

export type TaskTable = Record<string, (context: TaskContext, ...args: never[]) => unknown>;

/** A panel, as far as running its tasks goes. */
export interface TaskOwner {
  id: string;
  /** Loads a module whose exported functions are its tasks. */
  tasks?: () => Promise<TaskTable>;
}
