/** A file that a panel analyses: an array or a pipeline snapshot. It is read only when a task asks for it. */
export interface Attachment {
  /** As the user knows it: relative to what was opened, with "/" between folders. */
  path: string;
  kind: 'npy' | 'npz' | 'pipeline';
  /** The names of an .npz file's arrays, without ".npy". Empty for the other kinds. */
  arrays: string[];
  size: number;
  /** Changes when the file does. */
  version: string;
}

/** The first argument of every task. Tasks run in a worker of their own, and may keep results between calls. */
export interface TaskContext {
  read(path: string): Promise<Uint8Array>;
  /** The attachment's `version`, for cache keys. */
  version(path: string): string;
}

export type TaskTable = Record<string, (context: TaskContext, ...args: never[]) => unknown>;
