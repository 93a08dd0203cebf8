/** What the viewer and the command need of `Logs` beyond its public methods. None of this is a promise to users. */
import { failure } from '../../base/errors.js';
import type { Lane } from '../../engine/workers/lane.js';
import type { Kind, Progress, Series } from '../../protocol/data.js';
import type { Attachment, Catalog, RunFacts } from '../../protocol/state.js';
import type { Logs } from './types.js';

export interface Internals {
  /** The same object for as long as no run or tag comes or goes. */
  catalog(): Promise<Catalog>;
  facts(runs: string[]): Promise<RunFacts[]>;
  /** As `scalars`, as if only this repeat had been logged. The other repeats' points have `superseded` 2. */
  repeatScalars(run: string, tag: string, repeat: number): Promise<Series<Float64Array>>;
  /** The same array until one of them changes. */
  attachments(): readonly Attachment[];
  readAttachment(path: string): Promise<Uint8Array>;
  /** Runs a task in a lane from `start`, which is kept until the logs close. Panels use `runTaskOf`. */
  runTaskIn(start: () => Lane, name: string, args: unknown[]): Promise<unknown>;
  status(): { sources: string[]; progress?: Progress; interval?: number };
  hasTables(): boolean;
  cancel(): void;
  setStepColumn(name: string | undefined): Promise<void>;
  /** Writes a report's data. Each call returns the next bytes. */
  packer(): {
    /** Keeps a run that may have no series. */
    run(run: string): Promise<Uint8Array>;
    series(run: string, tag: string, kind: Kind, media: Uint8Array[][]): Promise<Uint8Array>;
    finish(note: string): Promise<Uint8Array>;
  };
  storeBytes(): Promise<number>;
}

/** Registered, so that the viewer works with logs from a second copy of the package. */
export const INTERNALS = Symbol.for('tensorpane.internals');

export function internalsOf(logs: Logs): Internals {
  const internals = (logs as unknown as Record<symbol, Internals | undefined>)[INTERNALS];
  if (!internals) throw failure('TypeError', 'NOT_LOGS', 'expected the result of createLogs(), or of await openLogs()');
  return internals;
}
