/** Runs that differ only in their seed. Neither their hyperparameters nor their names may say otherwise. */
import { groupBy } from '../../base/collections.js';
import { type Hparam, type Hparams, hparamText } from './hparams.js';
import { differInValues, type Reading, readNames, type Span, without } from './seed-names.js';
import { keysOf, seedsIn, settingsOf } from './seed-settings.js';

interface Seeded {
  id: string;
  hparams: Hparams;
}

export interface SeedGroup<Run> {
  name: string;
  runs: Run[];
  /** What each run's seed is, as text. */
  seeds: string[];
  /** Whether hyperparameters were compared, or there were only names to go by. */
  byHparams: boolean;
}

export interface SeedPlan<Run> {
  groups: SeedGroup<Run>[];
  alone: { run: Run; reason: string }[];
}

interface Member<Run> extends Reading {
  run: Run;
  /** Its name without its seed and what is incidental. */
  stem: string;
  /** The hyperparameters that must be equal within a group. */
  settings: Map<string, Hparam>;
  seed: string | undefined;
}

const MAX_KEYS_NAMED = 3;

function membersOf<Run extends Seeded>(runs: readonly Run[]): Member<Run>[] {
  const keys = keysOf(runs.map(({ hparams }) => hparams));
  const names = runs.map(({ id, hparams }) => ({ id, seeds: seedsIn(hparams, keys) }));
  const readings = readNames(names);
  const configured = readings.map(({ marker }, i) => {
    const seeds = marker ? [String(marker.value), ...names[i].seeds] : names[i].seeds;
    return { hparams: runs[i].hparams, marker, seeds: [...new Set(seeds)] };
  });
  const settings = settingsOf(configured, keys);
  return readings.map(({ marker, incidental }, i) => ({
    run: runs[i],
    marker,
    incidental,
    stem: without(runs[i].id, marker ? [marker, ...incidental] : incidental),
    settings: settings[i],
    seed: configured[i].seeds.join('/') || undefined,
  }));
}

/** Every run's settings are in one order. */
const fingerprint = ({ settings }: Member<Seeded>) => JSON.stringify([...settings]);

function differingKeys(members: Member<Seeded>[]): string[] {
  const keys = new Set(members.flatMap(({ settings }) => [...settings.keys()]));
  const [first] = members;
  return [...keys].filter((key) =>
    members.some(({ settings }) => !Object.is(settings.get(key), first.settings.get(key))),
  );
}

/** A run that has not logged its hyperparameters yet joins its namesakes, if they all agree. */
function bySettings<Run extends Seeded>(namesakes: Member<Run>[]): Member<Run>[][] {
  const known = namesakes.filter(({ run }) => run.hparams.size > 0);
  if (new Set(known.map(fingerprint)).size <= 1) return [namesakes];
  const unknown = namesakes.filter(({ run }) => run.hparams.size === 0);
  return [...groupBy(known, fingerprint).values(), ...unknown.map((member) => [member])];
}

const seedCount = (members: Member<Seeded>[]) => new Set(members.map(({ seed }) => seed)).size;
const folderOf = ({ run }: Member<Seeded>) => run.id.slice(0, Math.max(0, run.id.lastIndexOf('/')));
const textOf = ({ run }: Member<Seeded>, span: Span | undefined) => span && run.id.slice(span.start, span.end);

/** The same seeds under another date or version are another experiment. A few runs that were started again are not. */
function byBatch<Run extends Seeded>(members: Member<Run>[]): Member<Run>[][] {
  if (seedCount(members) === members.length) return [members];
  for (const place of members[0].incidental.keys()) {
    const batches = [...groupBy(members, (member) => textOf(member, member.incidental.at(place))).values()];
    const gathered = batches.filter((batch) => batch.length > 1).flat();
    const isRerun = gathered.length < members.length / 2 && seedCount(members) > members.length / 2;
    if (!isRerun && batches.every((batch) => seedCount(batch) === batch.length)) return batches;
  }
  return [members];
}

function nameWith(stem: string, { settings }: Member<Seeded>, keys: string[]): string {
  const values = keys.map((key) => `${key}=${hparamText(settings.get(key) ?? 'none')}`);
  return [stem, values.join(', ')].filter(Boolean).join(' ') || 'all seeds';
}

/** What the members' names have in common, and then the settings that their namesakes have otherwise. */
function nameOf(members: Member<Seeded>[], keys: string[]): string {
  const [first] = members;
  const varying = first.incidental.filter((span, i) =>
    members.some((member) => textOf(member, member.incidental.at(i)) !== textOf(first, span)),
  );
  const name = without(first.run.id, first.marker ? [first.marker, ...varying] : varying);
  return nameWith(name, first, keys);
}

/** `keys` are those in which its namesakes differ. */
function whyAlone({ run }: Member<Seeded>, namesakes: number, keys: string[]): string {
  if (namesakes === 1) return 'No other run has the same name but for its seed';
  if (keys.length === 0) return 'Runs of like names have the same seed';
  if (run.hparams.size === 0) return 'No hyperparameters, and runs of like names differ in theirs';
  const more = keys.length > MAX_KEYS_NAMED ? ' and more' : '';
  return `Runs of like names differ in ${keys.slice(0, MAX_KEYS_NAMED).join(', ')}${more}`;
}

/** Groups whose names are equal, as when only separators differ, are numbered. */
function numberNamesakes(groups: { name: string }[]): void {
  for (const same of groupBy(groups, ({ name }) => name).values()) {
    if (same.length > 1) for (const [i, group] of same.entries()) group.name += ` (${i + 1})`;
  }
}

/**
 * Runs whose names say nothing, such as a tracker's random ones, gathered by their hyperparameters. Two runs alone may
 * be an ablation that happens to have two seeds, so it takes three, or several pairs.
 */
function byHparamsAlone<Run extends Seeded>(unrelated: Member<Run>[]): Member<Run>[][] {
  const groups = [...groupBy(unrelated, (member) => folderOf(member) + fingerprint(member)).values()].filter(
    (members) => members.length > 1 && seedCount(members) === members.length,
  );
  const stems = groups.flat().map(({ stem }) => stem);
  return stems.length > 2 && !differInValues(stems) ? groups : [];
}

function groupOf<Run extends Seeded>(name: string, members: Member<Run>[]): SeedGroup<Run> {
  return {
    name,
    runs: members.map(({ run }) => run),
    seeds: members.map(({ seed = '' }) => seed),
    byHparams: members.every(({ run }) => run.hparams.size > 0),
  };
}

export function planSeeds<Run extends Seeded>(runs: readonly Run[]): SeedPlan<Run> {
  const plan: SeedPlan<Run> = { groups: [], alone: [] };
  const all = membersOf(runs);
  const leave = (members: Member<Run>[], reason: string) => {
    for (const { run } of members) plan.alone.push({ run, reason });
  };
  leave(
    all.filter(({ seed }) => seed === undefined),
    'No seed in the name or the hyperparameters',
  );
  const seeded = all.filter(({ seed }) => seed !== undefined);
  const families = [...groupBy(seeded, ({ stem }) => stem).values()];
  const unrelated = families
    .filter(({ length }) => length === 1)
    .flat()
    .filter(({ marker }) => marker === undefined);
  const unnamed = byHparamsAlone(unrelated);
  const unnamedKeys = differingKeys(unnamed.flat());
  for (const members of unnamed) {
    plan.groups.push(groupOf(nameWith(folderOf(members[0]), members[0], unnamedKeys), members));
  }
  const gathered = new Set(unnamed.flat());
  for (const namesakes of families.filter(([first]) => !gathered.has(first))) {
    const keys = differingKeys(namesakes.filter(({ run }) => run.hparams.size > 0));
    for (const members of bySettings(namesakes).flatMap(byBatch)) {
      // `b/seed0` beside `a/seed0` and `a/seed1` is the first run of its group.
      const isFirst = namesakes.length === 1 && members[0].marker !== undefined;
      if (seedCount(members) < 2 && !isFirst) leave(members, whyAlone(members[0], namesakes.length, keys));
      else plan.groups.push(groupOf(nameOf(members, keys), members));
    }
  }
  numberNamesakes(plan.groups);
  return plan;
}

/** Whether the groups gather most of the runs. */
export function isWorthOffering({ groups, alone }: SeedPlan<unknown>): boolean {
  const sizes = groups.map(({ runs }) => runs.length);
  const total = sizes.reduce((sum, size) => sum + size, alone.length);
  const gathered = sizes.reduce((sum, size) => sum + (size > 1 ? size : 0), 0);
  return gathered > 2 && gathered >= total / 2;
}
