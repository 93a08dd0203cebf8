/** The second, optional half of the seam: changing what a backend holds. */
import type { Progress } from './data.js';
import type { Guide, PlacedSource } from './sources.js';

export interface ReadOptions {
  onProgress?: (progress: Progress) => void;
  /** Stops the read, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The step column of tables that have one of this name. */
  stepColumn?: string;
}

/** The numbers of one step of one run. */
export interface AppendedStep {
  run: string;
  step: number;
  values: Map<string, number>;
  /** Tags whose value is not a single number. Each becomes a problem. */
  skipped: string[];
  /** Tags that two different numbers were flattened to. Each becomes a problem. */
  collided?: string[];
}

/** What can be opened depends on where the backend runs, so `Openable` is the backend's to choose. */
export interface Loading<Openable> {
  /** Resolves when it is read. A bad file becomes a problem; only what cannot be listed rejects. */
  add(source: Openable, options?: ReadOptions, guide?: Guide): Promise<void>;
  /** Takes one of the names in the status. */
  remove(source: string): Promise<void>;
  placedSources(): PlacedSource[];
  append(step: AppendedStep): Promise<void>;
  refresh(options?: ReadOptions): Promise<void>;
  /** A refresh that may leave the changes of quiet files and folders to a later one. */
  poll?(): Promise<void>;
  /** Reads the tables again with this step column, or with their own. */
  setStepColumn(name: string | undefined): Promise<void>;
  /** Stops every read, running or waiting. */
  cancel(): void;
}
