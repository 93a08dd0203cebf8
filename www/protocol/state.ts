/** What a backend holds, apart from the points themselves. */
import type { Problem } from '../base/problem.js';
import type { AxisOfTags } from './axes.js';
import type { JsonValue, Layout, Progress, TagInfo } from './data.js';
import type { RunRevision } from './revisions.js';

export interface Catalog {
  /** `tags` are indices into the catalog's tags. */
  runs: { name: string; tags: number[]; repeats: number }[];
  tags: TagInfo[];
  about?: About[];
}

/** What some runs say about a tag. Others may say something else, or nothing. Either text may be empty. */
export interface About {
  /** Indices into the catalog's tags and runs. */
  tag: number;
  runs: number[];
  displayName: string;
  description: string;
}

export interface TrackerFacts {
  /** In the order of their definitions. */
  axes?: AxisOfTags[];
  /** Each file in this folder below the run's was once a run, whose tag was the last part of today's. */
  formerRuns?: string;
  /** Its store's files never leave the machine. A report does not keep this. */
  isWithheld?: boolean;
}

export interface RunFacts {
  /** Its own, or else those that it inherits. Of several trainings in one folder, the last one's. */
  hparams: Record<string, JsonValue>;
  /** One for each of the run's repeats. Set only if they differ. */
  repeatHparams?: Record<string, JsonValue>[];
  /**
   * For a timestamp folder that holds only what `add_hparams` writes: the run that it is the result of, and that the
   * viewer folds it into. That run is in the catalog, and is part of no other.
   */
  partOf?: string;
  layout: Layout;
  /** A table beside event files, which mostly repeats them, and so starts unselected. */
  secondary: boolean;
  /** For a run from a table: the column that x is, or how it was worked out. */
  stepName?: string;
  /** For a run from another tracker's store. That of a report is not checked. */
  tracker?: TrackerFacts;
  /** The first of its files' problems that are damage or errors. */
  damage?: string;
}

/** A file that a panel analyses: an array, a snapshot, a graph or an embedding. It is read only when a task asks for it. */
export interface Attachment {
  /** As the user knows it: relative to what was opened, with "/" between folders. */
  path: string;
  kind: 'npy' | 'npz' | 'pipeline' | 'graph' | 'embeddings' | 'embedding-part';
  /** The names of an .npz file's arrays, without ".npy". Empty for the other kinds. */
  arrays: string[];
  /** That of a .npy file that could be points or their labels. */
  shape?: number[];
  size: number;
  /** Changes when the file does. */
  version: string;
}

export interface Status {
  /** The names of what was opened. */
  sources: string[];
  /** Set while a read runs. The rest of the state is then only what has been read so far. */
  progress?: Progress;
  /** The seconds between refreshes, if the sources are live. */
  interval?: number;
  /** Whether the choice of a step column would change anything. */
  hasTables: boolean;
}

export interface State {
  catalog: Catalog;
  /** One for each run of the catalog. */
  facts: RunFacts[];
  problems: Problem[];
  attachments: readonly Attachment[];
  status: Status;
}

/** The parts of the state that differ. */
export interface Change extends Partial<State> {
  /** Of every run at first, and then of those whose series have changed. If it is missing, any series may have. */
  revisions?: RunRevision[];
}
