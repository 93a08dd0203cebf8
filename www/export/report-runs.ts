/** The runs of a report, and what it says of them. */
import { groupBy } from '../base/collections.js';
import type { RunRef } from '../protocol/queries.js';
import type { Catalog, RunFacts, State } from '../protocol/state.js';
import type { ChosenRun } from './points.js';

export type Holdings = Pick<State, 'catalog' | 'facts' | 'problems' | 'attachments'>;

export interface ReportRun {
  /** In the report. A repeat is a run of its own there. */
  name: string;
  /** In the logs. */
  entry: Catalog['runs'][number];
  repeat?: number;
  facts: RunFacts;
}

export interface RunChoice {
  kept: ReportRun[];
  /** The runs of the logs that are there with all their repeats. */
  whole: ReadonlySet<string>;
  /** As the user knows them: repeats by themselves, and no folders of results. */
  leftOut: string[];
  /** Whether none is left out but tables that repeat the event files beside them. */
  isEverything: boolean;
}

export const specOf = ({ entry, repeat }: ReportRun): RunRef =>
  repeat === undefined ? entry.name : { run: entry.name, repeat };

/** Every field is named, so that a new one has to be decided on. */
function factsToKeep(facts: RunFacts, repeat: number | undefined, partOf: string | undefined): RunFacts {
  const isWhole = repeat === undefined;
  return {
    hparams: isWhole ? facts.hparams : (facts.repeatHparams?.[repeat] ?? facts.hparams),
    repeatHparams: isWhole ? facts.repeatHparams : undefined,
    partOf,
    layout: facts.layout,
    secondary: facts.secondary,
    stepName: facts.stepName,
    tracker: facts.tracker && { axes: facts.tracker.axes, formerRuns: facts.tracker.formerRuns },
    // A report's problems say it.
    damage: undefined,
  } satisfies Record<keyof RunFacts, unknown>;
}

/** The viewer shows each tag from the latest folder that has it. The earlier folders are those of earlier repeats. */
function resultsInView(parts: readonly ReportRun[], { entry }: ReportRun): ReportRun[] {
  const givers = new Map(parts.flatMap((part) => part.entry.tags.map((tag) => [tag, part])));
  for (const tag of entry.tags) givers.delete(tag);
  const giving = new Set(givers.values());
  return parts.filter((part) => giving.has(part));
}

/** The chosen runs, and then the folders of results that the viewer shows as parts of them. */
export function chooseRuns({ catalog, facts }: Holdings, chosen: readonly ChosenRun[]): RunChoice {
  const all = new Map<string, ReportRun>(
    catalog.runs.map((entry, i) => [entry.name, { name: entry.name, entry, facts: facts[i] }]),
  );
  const named = chosen.flatMap((one): ReportRun[] => {
    const { id, spec } = typeof one === 'string' ? { id: one, spec: one } : one;
    const { run, repeat } = typeof spec === 'string' ? { run: spec, repeat: undefined } : spec;
    const found = all.get(run);
    return found ? [{ ...found, name: id, repeat: typeof repeat === 'number' ? repeat : undefined }] : [];
  });
  const byRun = groupBy(named, ({ entry }) => entry.name);
  const missingRepeats = ({ name, entry }: ReportRun) => {
    const present = new Set(byRun.get(name)?.map(({ repeat }) => repeat));
    return present.has(undefined) ? [] : [...Array(entry.repeats).keys()].filter((repeat) => !present.has(repeat));
  };
  const whole = new Set([...all.values()].filter((run) => missingRepeats(run).length === 0).map(({ name }) => name));

  const partsOf = groupBy(all.values(), (run) => run.facts.partOf);
  const parents = new Map<string, string>();
  for (const run of named) {
    if (run.repeat !== undefined && run.repeat < run.entry.repeats - 1) continue;
    const parts = partsOf.get(run.entry.name) ?? [];
    for (const { name } of whole.has(run.entry.name) ? parts : resultsInView(parts, run)) {
      parents.set(name, run.name);
      whole.add(name);
    }
  }
  const parts = [...all.values()].filter(({ name }) => parents.has(name) && !byRun.has(name));
  const kept = [...named, ...parts].map((run) => ({
    ...run,
    facts: factsToKeep(run.facts, run.repeat, parents.get(run.name)),
  }));
  // Without the runs that they repeat, such tables would leave the report opening on nothing.
  if (kept.every((run) => run.facts.secondary)) for (const run of kept) run.facts.secondary = false;

  const absent = [...all.values()].filter((run) => !whole.has(run.name) && run.facts.partOf === undefined);
  const leftOut = absent.flatMap((run) =>
    byRun.has(run.name) ? missingRepeats(run).map((repeat) => `${run.name} #${repeat + 1}`) : run.name,
  );
  return { kept, whole, leftOut, isEverything: absent.every((run) => run.facts.secondary && !byRun.has(run.name)) };
}
