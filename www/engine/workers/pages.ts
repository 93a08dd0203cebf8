/** The store's side of series that are listed at once, and filled when they are needed. */
import type { Store } from '../../../build/logs/glue.js';
import { failure } from '../../base/errors.js';
import { logsCore } from '../../core/logs.js';
import { release } from '../../core/release.js';
import type { Kind } from '../../protocol/data.js';
import type { Contents, Description } from '../paging/source.js';
import type { Outcome, ReadProblem } from './parse.js';

export interface DeclaredRun {
  run: string;
  repeats?: number;
  series: (Description & { tag: string })[];
}

/** Without contents, the series is emptied. */
export interface Filling {
  run: string;
  tag: string;
  kind: Kind;
  contents?: Contents;
}

/** Starts a file with these series, none of which has points yet. */
export function declare(store: Store, id: number, path: string, stepName: string | undefined, runs: DeclaredRun[]) {
  store.openFile(id, path, path, '', false);
  if (stepName !== undefined) store.nameSteps(id, stepName);
  for (const { run, repeats, series } of runs) {
    store.declareRun(id, run, repeats);
    for (const { tag, kind = 'scalar', plugin = 'scalars', displayName = '', description = '' } of series) {
      store.declare(id, run, tag, kind, plugin, displayName, description);
    }
  }
}

function batchesIn(pack: Uint8Array): Uint8Array[] {
  const options = { file: { path: '', direct: true }, start: 0, aligned: true };
  const reader = new (logsCore().Reader)('pack', options, new Uint8Array());
  try {
    reader.space(pack.length).set(pack);
    reader.advance(pack.length, true);
    const problem = (reader.outcome() as Outcome).problems.at(0);
    if (problem) throw failure('ValueError', 'DAMAGED_SITE', problem.message);
    return reader.takeBatches() as Uint8Array[];
  } finally {
    release(reader);
  }
}

/** Replaces the points of the series. */
export function fill(store: Store, id: number, { run, tag, kind, contents }: Filling): ReadProblem[] {
  store.empty(id, run, tag, kind);
  if (!contents) return [];
  for (const { outOfOrder, points, superseded, shifts } of contents.verdicts ?? []) {
    store.addVerdict(id, run, tag, kind, outOfOrder, ...points, new Uint32Array(superseded), new Float64Array(shifts));
  }
  if ('pack' in contents) {
    return batchesIn(contents.pack).flatMap((batch) => store.addRecords(id, run, tag, kind, batch) as ReadProblem[]);
  }
  if (kind !== 'scalar') return [];
  const { steps, values, wallTimes = new Float64Array(), superseded = new Uint8Array() } = contents;
  return store.addScalars(id, run, tag, steps, values, wallTimes, superseded) as ReadProblem[];
}
