/** Which of the logs' runs make up each run that the user sees. */
import { groupBy } from '../../base/collections.js';
import { checkedAxes } from '../../protocol/axes.js';
import type { RunRef } from '../../protocol/queries.js';
import type { Catalog, RunFacts } from '../../protocol/state.js';
import { flatHparams } from './hparams.js';
import type { Run } from './runs.js';
import type { View } from './view.js';

type Entry = Catalog['runs'][number];
/** A run, without what depends on the other runs. */
type Plain = Omit<Run, 'color' | 'label'>;

export type RepeatMode = 'latest' | 'split' | 'joined';

export function repeatMode({ splitRepeats, joinRepeats }: View): RepeatMode {
  if (splitRepeats) return 'split';
  return joinRepeats ? 'joined' : 'latest';
}

export const withRepeatMode = (mode: RepeatMode): Partial<View> => ({
  splitRepeats: mode === 'split',
  joinRepeats: mode === 'joined',
});

/** A step counter that restarts every epoch looks like this many repeats, and is better joined. */
const MAX_SPLIT = 100;

export const canJoin = ({ repeats }: Entry): boolean => repeats > 1;
export const canSplit = ({ repeats }: Entry): boolean => repeats > 1 && repeats <= MAX_SPLIT;

/** The run's own tags stay its own. Of the folders that have another, the latest gives it. */
function foldIn(run: Plain, results: Entry[]): Plain {
  if (results.length === 0) return run;
  const borrowed = new Map(results.flatMap(({ name, tags }) => tags.map((tag) => [tag, name])));
  for (const tag of run.tags) borrowed.delete(tag);
  return { ...run, tags: [...run.tags, ...borrowed.keys()], results: results.map(({ name }) => name), borrowed };
}

function runsOf(entry: Entry, facts: RunFacts, mode: RepeatMode): Plain[] {
  const { name, tags, repeats } = entry;
  const { secondary, stepName, damage, tracker } = facts;
  const spec: RunRef = mode === 'joined' && canJoin(entry) ? { run: name, repeat: 'joined' } : name;
  const hparams = flatHparams(facts.hparams);
  const axes = checkedAxes(tracker?.axes);
  const formerPrefix = tracker?.formerRuns && `${name === '.' ? '' : `${name}/`}${tracker.formerRuns}/`;
  const whole = { id: name, name, spec, tags, hparams, secondary, stepName, damage, axes, formerPrefix, results: [] };
  if (mode !== 'split' || !canSplit(entry)) return [whole];
  return Array.from({ length: repeats }, (_, repeat) => ({
    ...whole,
    id: `${name} #${repeat + 1}`,
    spec: { run: name, repeat },
    hparams: flatHparams(facts.repeatHparams?.[repeat] ?? facts.hparams),
  }));
}

/** A list of embeddings often lies above the runs, or beside a table. Its folder is then no training. */
export const isOnlyEmbeddings = ({ tags }: Entry, catalog: Catalog): boolean =>
  tags.length > 0 && tags.every((index) => catalog.tags[index].plugin === 'projector');

/** A folder of final results is folded into its parent, or into the parent's last repeat. */
export function listRuns(catalog: Catalog, facts: RunFacts[], mode: RepeatMode): Plain[] {
  const indices = groupBy(catalog.runs.keys(), (i) => facts[i].partOf);
  return (indices.get(undefined) ?? []).flatMap((i) => {
    const entry = catalog.runs[i];
    const results = (indices.get(entry.name) ?? []).map((child) => catalog.runs[child]);
    if (results.length === 0 && isOnlyEmbeddings(entry, catalog)) return [];
    const runs = runsOf(entry, facts[i], mode);
    return runs.map((run) => (run === runs.at(-1) ? foldIn(run, results) : run));
  });
}

export function dressed(runs: readonly Plain[], colors: readonly number[], labels: readonly string[]): Run[] {
  return runs.map((run, i) => ({ ...run, color: colors[i], label: labels[i] }));
}

export function customised(runs: Run[], settings: View['runSettings']): Run[] {
  const byId = new Map(settings.map((own) => [own.id, own]));
  return runs.map((run) => {
    const own = byId.get(run.id);
    const alias = own?.name || undefined;
    return own ? { ...run, alias, label: alias ?? run.label, color: own.color ?? run.color, note: own.note } : run;
  });
}
