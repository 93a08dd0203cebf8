/** What the engine knows of a tracker's store: which files make one, and how to read on in it. */
import type { Problem } from '../../base/problem.js';
import type { JsonValue } from '../../protocol/data.js';
import type { TrackerFacts } from '../../protocol/state.js';
import type { Entry } from '../../sources/origin.js';
import type { FileFormat } from '../formats/file-format.js';
import type { Tools } from '../paging/tools.js';
import type { Lane, Pool } from '../workers/pool.js';
import type { WorkerLane } from '../workers/lane.js';
import type { TrackerTools } from './tools.js';
import type { TrackerService } from './worker/service.js';

export type TrackerLane = WorkerLane<TrackerService> & Lane;

/** The files of one store. Paths are as in their listing. */
export interface StoreFiles {
  /** Stands for the store in problems. No other file or store has it. */
  path: string;
  /** What its runs are read from. There is at least one. */
  parts: Entry[];
  /** The images, sounds and tables that it may show. */
  media: Entry[];
}

export interface Claim {
  stores: StoreFiles[];
  /** The settings files among them, which describe the runs in their folder as any other does. */
  settings?: Entry[];
  /** Whether a file is the tracker's own, and so no log for another format. Parts and media are, without saying. */
  owns?(path: string): boolean;
}

export interface StoreFormat {
  /** Finds its stores among all that is listed. */
  claim?(entries: readonly Entry[], tools: Tools): Claim | Promise<Claim>;
  /** Instead, for a store that is one file of text. */
  recognise?(entry: Entry, head: Uint8Array, tools: Tools): Promise<boolean>;
  /** Starts with nothing read. */
  follow(): Follower;
}

/** The registry's entry for a store. */
export type StoreEntry = FileFormat<StoreFormat>;

export interface Follower {
  /** Reads what is new since the last call. If it rejects, it is not called again. */
  read(files: StoreFiles, reading: StoreReading): Promise<void>;
}

export interface StoreReading {
  runs: StoreRuns;
  pool: Pool<TrackerLane>;
  tools: TrackerTools;
  signal: AbortSignal;
  /** A read tells all of the store's problems, also those that earlier ones found. */
  report(problem: Problem): void;
  /** Part of the store could not be read just now, so the next refresh is to try again. */
  retryLater(): void;
  onProgress(share: number): void;
}

export interface RunDescription {
  /** Stores that give the same key add to the same run. */
  key: string;
  /** Its name is its folder's, or its parent's, and then its own. */
  folder: string;
  parent?: string;
  name: string;
  /** Tells it from an earlier run of the same name. Without one, it is the same run as any other of its name. */
  id?: string;
  /** Any text that sorts as the runs began. */
  began?: string;
  /** With their secrets. */
  hparams?: Record<string, JsonValue>;
  /** In Markdown. */
  notes?: string;
  facts?: TrackerFacts;
  /** Runs of earlier releases that are now part of this one, by name. Each gives its tags' names now. */
  formerRuns?: [run: string, FormerRun][];
  /** It answers queries, but is in no catalog. */
  isUnlisted?: boolean;
}

export interface FormerRun {
  /** The run that has its points, if that is not the one that names it. */
  key?: string;
  tags: [former: string, now: string][];
}

/** As `Record` in `src/formats/trackers/records.rs`. */
export interface StoredRecord {
  tag: string;
  kind: 'scalar' | 'text' | 'image' | 'audio' | 'other';
  plugin: string;
  step: number;
  time: number;
  value?: number;
  shape: number[];
  /** For images and audio, paths among the store's media. */
  strings: string[];
}

/** Where a store's reader puts what it finds. A run's points are in sections, which count as its files do for restarts. */
export interface StoreRuns {
  /** Lists the run, or changes what is said of it. */
  describe(run: RunDescription): Promise<void>;
  /** Appends to a section of a run that has been described. Sections are in the natural order of their names. */
  add(key: string, section: string, batches: Uint8Array[]): Promise<void>;
  addRecords(key: string, section: string, records: StoredRecord[]): Promise<void>;
  /** Without a section, the run goes too. */
  drop(key: string, section?: string): Promise<void>;
  dropAll(): Promise<void>;
}
