/** What a format with random access gives the engine: a list of series, and finished columns when they are wanted. */
import type { Problem } from '../../base/problem.js';
import type { Kind } from '../../protocol/data.js';
import type { Outline, Verdict } from '../../protocol/site.js';
import type { Entry } from '../../sources/origin.js';
import type { RangeCache } from './ranges.js';

/** Of one series. Every step is finite. */
export interface Columns {
  steps: Float64Array;
  values: Float64Array;
  /** NaN where a point has none. */
  wallTimes?: Float64Array;
  /** Without it, the rule for restarts decides. */
  superseded?: Uint8Array;
}

/** The points of a scalar series, or a report's data with one series of any kind. */
export type Contents = (Columns | { pack: Uint8Array }) & { verdicts?: Verdict[] };

/** By default, scalars of which nothing is said. */
export interface Description {
  kind?: Kind;
  plugin?: string;
  displayName?: string;
  description?: string;
}

export interface SeriesInFile extends Description {
  /** Without it, the run is named after the table. */
  run?: string;
  tag: string;
  /** At least as many as it has points. */
  count: number;
  /** It is read when the file is opened, and kept: it cannot be read by itself, or the catalog depends on its steps. */
  isHeld?: boolean;
}

export interface ReadRequest {
  /** Whether wall times are wanted. They are often half of the bytes. */
  times: boolean;
  signal?: AbortSignal;
}

export interface ColumnSource {
  /** Files that give the same path are parts of one table, and their series are joined. By default, the file's own. */
  table?: string;
  /** Neighbours in this list are cheap to read together. */
  series: SeriesInFile[];
  stepName?: string;
  /** Reading it costs no request over a network. */
  isAtHand?: boolean;
  /** Otherwise the order of its points says nothing, as in the result of a database's query. */
  isInLoggedOrder?: boolean;
  /** Takes ascending indices into `series`. Damage is reported and costs only its own points; a failed read rejects. */
  read(series: readonly number[], request: ReadRequest): Promise<Contents[]>;

  /** The rest is for a site. Its runs have been judged already, and their series come with verdicts. */
  runs?: { name: string; repeats: number }[];
  /** Facts and problems, as a report has them. */
  note?: string;
  /** Takes what a pack has in place of an image or a sound. */
  sample?(reference: Uint8Array): Promise<Uint8Array>;
  /** The series in its tag's overview, if that has one. */
  outline?(series: number): Promise<Outline | undefined>;
}

export interface OpenContext {
  stepColumn: string | undefined;
  signal: AbortSignal;
  cache: RangeCache;
  /** It may be called at any later time too. */
  report(kind: Problem['kind'], message: string): void;
  /** Throws at once, with `cure` in its message, if there is no memory to hold so many points besides those of others. */
  reserve(points: number, cure: string): void;
  onProgress(share: number): void;
}

/** Why a file is not taken for a log; or else whether `export` wrote it. */
export type Finding = { refusal: string; isDamaged?: boolean } | { isExport: boolean };

export interface ColumnFormat {
  /** Looks at a file that the user did not name. */
  examine?(file: Entry, stepColumn: string | undefined): Promise<Finding>;
  /** A `ValueError` blames the contents, and the file is then left alone until it changes. */
  open(file: Entry, context: OpenContext): Promise<ColumnSource>;
}
