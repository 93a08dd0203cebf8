/** Runs gathered into groups, and what the charts then draw a line for. */
import { groupBy } from '../../base/collections.js';
import { messageOf } from '../../base/errors.js';
import { dirName } from '../../base/paths.js';
import { captureAll, sortNaturally } from '../../lib/metrics.js';
import { hparamText } from './hparams.js';
import { shortLabels } from './labels.js';
import type { Run } from './runs.js';
import { planSeeds } from './seeds.js';
import type { View } from './view.js';

/** A run by itself, or a group. */
export interface Subject {
  /** What is shown where room is short. */
  label: string;
  /** What identifies it, in the view, in exports and to a screen reader. */
  fullName: string;
  color: number;
  runs: readonly Run[];
  isGroup: boolean;
}

function seedGroupNames(runs: readonly Run[], stored: View['seedGroups']): (string | undefined)[] {
  const given = new Map(stored);
  if (runs.every(({ id }) => given.has(id))) return runs.map(({ id }) => given.get(id));
  const names = new Map(planSeeds(runs).groups.flatMap(({ name, runs }) => runs.map((run) => [run, name])));
  return runs.map((run) => names.get(run));
}

function groupNames(runs: readonly Run[], by: View['groupBy'], key: string): (string | undefined)[] {
  if (by === 'regex' && key !== '')
    return captureAll(
      key,
      runs.map(({ id }) => id),
    );
  return runs.map(({ id, hparams }) => {
    if (by === 'folder') return dirName(id) || '.';
    return by === 'hparam' && hparams.has(key) ? `${key} = ${hparamText(hparams.get(key))}` : undefined;
  });
}

export const alone = (run: Run, color = run.color): Subject => ({
  label: run.label,
  fullName: run.id,
  color,
  runs: [run],
  isGroup: false,
});

/** Groups in natural order, then the runs that are in none. */
export function gather(
  runs: readonly Run[],
  by: View['groupBy'],
  key: string,
  seedGroups: View['seedGroups'],
): { subjects: Subject[]; error?: string } {
  let names: (string | undefined)[];
  try {
    names = by === 'seed' ? seedGroupNames(runs, seedGroups) : groupNames(runs, by, key);
  } catch (error) {
    return { subjects: runs.map((run) => alone(run)), error: messageOf(error) };
  }
  const nameOf = new Map(runs.map((run, i) => [run, names[i] || undefined]));
  const members = groupBy(runs, (run) => nameOf.get(run));
  const loose = members.get(undefined) ?? [];
  if (loose.length === runs.length) return { subjects: runs.map((run) => alone(run)) };
  const fullNames = sortNaturally([...members.keys()].filter((name) => name !== undefined));
  const labels = shortLabels(fullNames);
  const groups = fullNames.map((fullName, i) => ({
    label: labels[i],
    fullName,
    color: i,
    runs: members.get(fullName) ?? [],
    isGroup: true,
  }));
  return { subjects: [...groups, ...loose.map((run, i) => alone(run, labels.length + i))] };
}

export function recolored(subjects: readonly Subject[], colors: readonly number[]): Subject[] {
  return subjects.map((subject, i) => ({ ...subject, color: colors[i] }));
}

export function narrowed(subjects: readonly Subject[], keep: ReadonlySet<Run>): Subject[] {
  return subjects
    .map((subject) => ({ ...subject, runs: subject.runs.filter((run) => keep.has(run)) }))
    .filter(({ runs }) => runs.length > 0);
}

/** Each run by itself, in its group's colour. */
export const ungrouped = (subjects: readonly Subject[]): Subject[] =>
  subjects.flatMap(({ runs, color }) => runs.map((run) => alone(run, color)));

const sources = new WeakMap<readonly Subject[], string[]>();

/** The logs' names for the runs that these take their points from. */
export function sourcesOf(subjects: readonly Subject[]): string[] {
  const names =
    sources.get(subjects) ?? subjects.flatMap(({ runs }) => runs).flatMap(({ name, results }) => [name, ...results]);
  sources.set(subjects, names);
  return names;
}
