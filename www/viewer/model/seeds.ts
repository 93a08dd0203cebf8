/** Runs that differ only in their seed. Both their hyperparameters and their names must say so. */
import { groupBy } from '../../base/collections.js';
import { type HparamRole, roleOf } from './hparam-roles.js';
import { type Hparam, type Hparams, hparamText } from './hparams.js';
import { type Reading, readNames, type Span, without, withoutIdentity, withoutOwnSeed } from './seed-names.js';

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
  const keys = new Set(runs.flatMap(({ hparams }) => [...hparams.keys()]));
  const roles = new Map<string, HparamRole>([...keys].map((key) => [key, roleOf(key)]));
  const isSeed = (key: string, value: Hparam) => roles.get(key) === 'seed' && typeof value !== 'boolean';
  const names = runs.map(({ id, hparams }) => ({
    id,
    seeds: [...hparams]
      .filter(([key, value]) => isSeed(key, value) && value !== 'null')
      .map(([, value]) => String(value)),
  }));
  return readNames(names).map(({ marker, incidental }, i) => {
    const { id, seeds } = names[i];
    const numbers = [...new Set(marker ? [String(marker.value), ...seeds] : seeds)];
    const settings = new Map<string, Hparam>();
    for (const [key, value] of runs[i].hparams) {
      const role = roles.get(key);
      // With `fold=3` in the name, the hyperparameter says the same again.
      const repeatsMarker = marker && String(value) === String(marker.value) && namesMarker(key, marker.word);
      if (role === 'identity' || isSeed(key, value) || repeatsMarker) continue;
      if (typeof value !== 'string') settings.set(key, value);
      else settings.set(key, (role === 'name' ? withoutIdentity : withoutOwnSeed)(value, numbers));
    }
    const stem = without(id, marker ? [marker, ...incidental] : incidental);
    return { run: runs[i], marker, incidental, stem, settings, seed: numbers.join('/') || undefined };
  });
}

const namesMarker = (key: string, word: string) =>
  word.length > 1 &&
  key
    .toLowerCase()
    .split('/')
    .at(-1)
    ?.replace(/^cv_|_?(id|idx|index)$/g, '') === word;

const fingerprint = ({ settings }: Member<Seeded>) =>
  JSON.stringify([...settings].sort(([a], [b]) => (a < b ? -1 : 1)));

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
const textOf = ({ run }: Member<Seeded>, span: Span | undefined) => span && run.id.slice(span.start, span.end);

/** The same seeds under another date or version are another experiment. */
function byBatch<Run extends Seeded>(members: Member<Run>[]): Member<Run>[][] {
  if (seedCount(members) === members.length) return [members];
  for (const place of members[0].incidental.keys()) {
    const batches = [...groupBy(members, (member) => textOf(member, member.incidental.at(place))).values()];
    const gathered = batches.filter((batch) => batch.length > 1).flat();
    if (gathered.length >= members.length / 2 && batches.every((batch) => seedCount(batch) === batch.length))
      return batches;
  }
  return [members];
}

/** What the members' names have in common, and then the settings that their namesakes have otherwise. */
function nameOf(members: Member<Seeded>[], keys: string[]): string {
  const [first] = members;
  const varying = first.incidental.filter((span, i) =>
    members.some((member) => textOf(member, member.incidental.at(i)) !== textOf(first, span)),
  );
  const name = without(first.run.id, first.marker ? [first.marker, ...varying] : varying);
  const settings = keys.map((key) => `${key}=${hparamText(first.settings.get(key) ?? 'none')}`);
  return [name, settings.join(', ')].filter(Boolean).join(' ') || 'all seeds';
}

function whyAlone(members: Member<Seeded>[], keys: string[]): string {
  const [{ run, seed }] = members;
  if (members.length > 1) return 'Its seed is the same as in the runs like it';
  if (keys.length > 0 && run.hparams.size === 0) return 'It has no hyperparameters, and the runs named like it differ';
  if (keys.length > 0) {
    const more = keys.length > MAX_KEYS_NAMED ? ' and more' : '';
    return `The runs named like it differ in ${keys.slice(0, MAX_KEYS_NAMED).join(', ')}${more}`;
  }
  return seed === undefined ? 'Nothing gives its seed' : 'No other run has its name with another seed';
}

/** Groups whose names are equal, as when only separators differ, are numbered. */
function numberNamesakes(groups: { name: string }[]): void {
  for (const same of groupBy(groups, ({ name }) => name).values()) {
    if (same.length > 1) for (const [i, group] of same.entries()) group.name += ` (${i + 1})`;
  }
}

export function planSeeds<Run extends Seeded>(runs: readonly Run[]): SeedPlan<Run> {
  const plan: SeedPlan<Run> = { groups: [], alone: [] };
  const all = membersOf(runs);
  const leave = (members: Member<Run>[], keys: string[]) => {
    const reason = whyAlone(members, keys);
    for (const { run } of members) plan.alone.push({ run, reason });
  };
  for (const member of all) if (member.seed === undefined) leave([member], []);
  const seeded = all.filter(({ seed }) => seed !== undefined);
  for (const namesakes of groupBy(seeded, ({ stem }) => stem).values()) {
    const keys = differingKeys(namesakes.filter(({ run }) => run.hparams.size > 0));
    for (const members of bySettings(namesakes).flatMap(byBatch)) {
      // `b/seed0` beside `a/seed0` and `a/seed1` is the first run of its group.
      const isFirst = namesakes.length === 1 && members[0].marker !== undefined;
      if (seedCount(members) < 2 && !isFirst) leave(members, keys);
      else {
        plan.groups.push({
          name: nameOf(members, keys),
          runs: members.map(({ run }) => run),
          seeds: members.map(({ seed = '' }) => seed),
          byHparams: members.every(({ run }) => run.hparams.size > 0),
        });
      }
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
