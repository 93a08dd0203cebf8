/** The runs as the user sees them: coloured, filtered and selected. */
import type { AxisOfTags } from '../../protocol/axes.js';
import type { RunRef } from '../../protocol/queries.js';
import type { Hparams } from './hparams.js';
import type { View } from './view.js';

export interface Run {
  /** Its full name, which the view stores and filters match. */
  id: string;
  /** Its id without what it shares with the other runs' ids. */
  label: string;
  /** The user's own name for it, which is then its label too, and their note. */
  alias?: string;
  note?: string;
  /** What the logs call it. Repeats share one. */
  name: string;
  spec: RunRef;
  color: number;
  hparams: Hparams;
  secondary: boolean;
  /** Indices into the catalog's tags. */
  tags: readonly number[];
  /** The folders of final results that are folded into it, and which of them has each tag that is not its own. */
  results: readonly string[];
  borrowed?: ReadonlyMap<number, string>;
  /** For a table: what its steps are. */
  stepName?: string;
  /** Why some of its data is missing. */
  damage?: string;
  /** What a tracker says that its tags are to be drawn against. */
  axes: readonly AxisOfTags[];
  /** Earlier releases had a run for each file whose path starts so. */
  formerPrefix?: string;
}

/** A stored view may name a folder of results or one of DVCLive's files, which was once a run of its own. */
function isNamedIn(names: Set<string>, { id, results, formerPrefix }: Run): boolean {
  if (names.has(id) || results.some((name) => names.has(name))) return true;
  return formerPrefix !== undefined && [...names].some((name) => name.startsWith(formerPrefix));
}

export function selectedRuns(
  runs: readonly Run[],
  listed: ReadonlySet<Run>,
  shown: string[],
  hidden: string[],
  others: boolean,
  solo: string[],
): Set<Run> {
  const yes = new Set(shown);
  const no = new Set(hidden);
  const alone = new Set(solo);
  const soloists = runs.filter((run) => isNamedIn(alone, run) && listed.has(run));
  if (soloists.length > 0) return new Set(soloists);
  const chosen = (run: Run) => {
    const { id, name, secondary } = run;
    if (yes.has(id) || no.has(id)) return yes.has(id);
    return isNamedIn(yes, run) || yes.has(name) || (others && !secondary && !no.has(name));
  };
  return new Set(runs.filter(chosen));
}

/** The view in which just these runs are selected. `others` says whether runs that arrive later will be. */
export function selection(all: readonly Run[], wanted: ReadonlySet<Run>, others: boolean): Partial<View> {
  others = wanted.size === all.length || (others && wanted.size > 0);
  const ids = (keep: (run: Run) => boolean) => all.filter(keep).map(({ id }) => id);
  return {
    others,
    shown: ids((run) => wanted.has(run) && (!others || run.secondary)),
    hidden: ids((run) => !wanted.has(run) && others && !run.secondary),
    solo: [],
  };
}

/** Where the backend has a run's tag. */
export function specOf({ spec, borrowed }: Run, index: number | undefined): RunRef {
  return (index === undefined ? undefined : borrowed?.get(index)) ?? spec;
}

/** What a table of points holds for these runs: each under the name that the user sees, and then its results. */
export function withResults(runs: readonly Run[]): (Run | string)[] {
  return runs.flatMap((run) => {
    // Besides the results that a repeat shows, there are those of the repeats before it.
    const isRepeat = run.id !== run.name;
    return [run, ...(isRepeat ? new Set(run.borrowed?.values()) : run.results)];
  });
}

/** What the runs' steps are, each once. Those of event files are "step". */
export function stepNames(runs: readonly Run[]): string[] {
  return [...new Set(runs.map(({ stepName = 'step' }) => (/^step$/i.test(stepName) ? 'step' : stepName)))];
}

/** What to say if none of these runs has logged anything. */
export function noDataYet(runs: readonly Run[]): string | undefined {
  if (runs.length === 0 || runs.some(({ tags }) => tags.length > 0)) return undefined;
  return runs.length === 1 ? 'This run has no data yet.' : 'These runs have no data yet.';
}

const tagSets = new WeakMap<readonly number[], Set<number>>();

export function hasTag({ tags }: Run, index: number | undefined): boolean {
  if (!tagSets.has(tags)) tagSets.set(tags, new Set(tags));
  return index !== undefined && tagSets.get(tags)?.has(index) === true;
}
