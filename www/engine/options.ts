/** How logs are read and kept. These shapes are public. */
import type { Progress } from '../protocol/data.js';

export interface ReadOptions {
  onProgress?: (progress: Progress) => void;
  /** Stops the read, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The step column of tables that have one of this name. */
  stepColumn?: string;
}

export interface LogsOptions {
  /** Loading stops, with a problem, when the stored data reaches this many bytes. The default is 3 GiB. */
  memoryLimit?: number;
}
