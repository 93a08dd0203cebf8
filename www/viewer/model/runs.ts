/** The runs as the user sees them: split into repeats, coloured, filtered and selected. */
import type { RunSpec } from '../../protocol/data.js';
import type { Catalog, RunFacts } from '../../protocol/state.js';
import { flatHparams, type Hparams } from './hparams.js';
import type { View } from './view.js';

export interface Run {
  /** What the user sees, and the view stores. */
  id: string;
  /** What the logs call it. Repeats share one. */
  name: string;
  spec: RunSpec;
  color: number;
  hparams: Hparams;
  secondary: boolean;
  /** Indices into the catalog's tags. */
  tags: readonly number[];
}

/** A name keeps its colour when others arrive. Until the first load ends, colours follow natural order instead. */
export class ColorBook {
  private readonly colors = new Map<string, number>();
  private settled = false;

  assign(names: readonly string[], partial = false): number[] {
    if (!this.settled) this.colors.clear();
    this.settled ||= !partial && names.length > 0;
    for (const name of names) if (!this.colors.has(name)) this.colors.set(name, this.colors.size);
    return names.map((name) => this.colors.get(name) ?? 0);
  }
}

/** A step counter that restarts every epoch looks like this many repeats, and is better left whole. */
const MAX_REPEATS = 100;

export const hasRepeats = ({ repeats }: Catalog['runs'][number]): boolean => repeats > 1 && repeats <= MAX_REPEATS;

export function listRuns(
  catalog: Catalog,
  facts: RunFacts[],
  split: boolean,
  book: ColorBook,
  partial: boolean,
): Run[] {
  const runs = catalog.runs.flatMap((entry, i) => {
    const { name, tags, repeats } = entry;
    const whole = {
      id: name,
      name,
      spec: name as RunSpec,
      tags,
      hparams: flatHparams(facts[i].hparams),
      secondary: facts[i].secondary,
    };
    if (!split || !hasRepeats(entry)) return whole;
    return Array.from({ length: repeats }, (_, repeat) => ({
      ...whole,
      id: `${name} #${repeat + 1}`,
      spec: { run: name, repeat },
    }));
  });
  const colors = book.assign(
    runs.map(({ id }) => id),
    partial,
  );
  return runs.map((run, i) => ({ ...run, color: colors[i] }));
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
  const soloists = runs.filter((run) => alone.has(run.id) && listed.has(run));
  if (soloists.length > 0) return new Set(soloists);
  const chosen = ({ id, name, secondary }: Run) =>
    yes.has(id) || (!no.has(id) && (yes.has(name) || (others && !secondary && !no.has(name))));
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

const tagSets = new WeakMap<readonly number[], Set<number>>();

export function hasTag({ tags }: Run, index: number | undefined): boolean {
  if (!tagSets.has(tags)) tagSets.set(tags, new Set(tags));
  return index !== undefined && tagSets.get(tags)?.has(index) === true;
}
