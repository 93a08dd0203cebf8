/** A run may be given hyperparameters many times. Works out which set belongs to which of its trainings. */
import type { JsonValue } from '../../protocol/data.js';

export type Hparams = Record<string, JsonValue>;

/** The sets of one file, which has points of the repeats from `firstRepeat` to `lastRepeat`. */
export interface FileSets {
  firstRepeat: number;
  lastRepeat: number;
  sets: Hparams[];
}

export const isEmpty = (set: Hparams): boolean => Object.keys(set).length === 0;

export function isSame(a: JsonValue, b: JsonValue): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const items = Object.entries(a);
  const isInB = ([key, value]: [string, JsonValue]) => Object.hasOwn(b, key) && isSame(value, (b as Hparams)[key]);
  return items.length === Object.keys(b).length && items.every(isInB);
}

export const areAllSame = (sets: readonly Hparams[]): boolean => sets.every((set) => isSame(set, sets[0]));

/** The values on which all the sets agree. */
export function commonTo(sets: readonly Hparams[]): Hparams {
  if (areAllSame(sets)) return sets[0];
  const isCommon = ([key, value]: [string, JsonValue]) =>
    sets.every((set) => Object.hasOwn(set, key) && isSame(set[key], value));
  return Object.fromEntries(Object.entries(sets[0]).filter(isCommon));
}

/**
 * One set for each of `count` repeats, from sets that were logged in this order. Unless they pair off, only the last
 * repeat's is known, and the others get what is true of any.
 */
export function spread(sets: readonly Hparams[], count: number): Hparams[] {
  if (sets.length === count) return [...sets];
  const common = count > 1 ? commonTo(sets) : {};
  return [...Array.from({ length: count - 1 }, () => common), sets[sets.length - 1]];
}

const sharedKeys = (a: Hparams, b: Hparams) => Object.keys(b).filter((key) => Object.hasOwn(a, key));

export const contradicts = (a: Hparams, b: Hparams): boolean => sharedKeys(a, b).some((key) => !isSame(a[key], b[key]));

/** One training may log its hyperparameters in several calls, such as the model's and then the data's. */
function joinCalls({ firstRepeat, lastRepeat, sets }: FileSets): Hparams[] {
  const repeats = lastRepeat - firstRepeat + 1;
  if (sets.length === repeats) return sets;
  const joined: Hparams[] = [];
  for (const set of sets) {
    const before = joined.at(-1);
    const adds = before && (repeats === 1 ? !contradicts(before, set) : sharedKeys(before, set).length === 0);
    if (adds) joined[joined.length - 1] = { ...before, ...set };
    else joined.push(set);
  }
  return joined;
}

/** Each set stands for one training, or for one resumption. Files that are left with no set are dropped. */
export function joinSets(files: readonly FileSets[]): FileSets[] {
  const joined: FileSets[] = [];
  for (const file of files) {
    const sets = joinCalls({ ...file, sets: file.sets.filter((set) => !isEmpty(set)) });
    const before = joined.at(-1);
    // A call may open a file of its own.
    if (before?.lastRepeat === file.firstRepeat && sets.length > 0) {
      const last = before.sets.length - 1;
      if (sharedKeys(before.sets[last], sets[0]).length === 0) {
        before.sets[last] = { ...before.sets[last], ...sets.shift() };
      }
    }
    if (sets.length > 0) joined.push({ ...file, sets });
  }
  return joined;
}

/** One set for each of a run's repeats, from its own files. A repeat that logs none keeps those of the one before. */
export function setsOfRepeats(files: readonly FileSets[], count: number): Hparams[] {
  const all = files.flatMap(({ sets }) => sets);
  if (all.length === count) return all;
  const placed = new Map<number, Hparams>();
  for (const { firstRepeat, lastRepeat, sets } of files) {
    for (const [i, set] of spread(sets, lastRepeat - firstRepeat + 1).entries()) placed.set(firstRepeat + i, set);
  }
  const repeats: Hparams[] = [];
  for (let repeat = 0; repeat < count; repeat++) repeats.push(placed.get(repeat) ?? repeats.at(-1) ?? {});
  return repeats;
}
