/** Which sources the user most likely means to compare. */
import { dirName } from '../../base/paths.js';
import { isLabelName, leaning, stem } from './names.js';
import type { Source } from './sources.js';

/** Guessing weighs every pair of sources, so it looks at no more than this many. */
const MAX_GUESSED = 200;
/** Each is read and measured in full. */
const MAX_CANDIDATES = 12;

export interface Roles {
  candidate?: Source;
  reference?: Source;
}

const parentOf = ({ title }: Source) => dirName(title.replace(/\/$/, '').replace(/\*.*/, ''));
const isBySample = ({ members }: Source) => members.some(({ sample }) => sample !== undefined);
const sharedOutputs = (a: Source, b: Source) => a.outputs.filter((name) => b.outputs.includes(name)).length;
const modelsOf = (sources: readonly Source[]) => sources.filter(({ role }) => role === 'model').slice(0, MAX_GUESSED);

/** Whether they hold the same outputs, as far as names can tell. */
const areAlike = (a: Source, b: Source) => sharedOutputs(a, b) > 0 || a.outputs.length + b.outputs.length === 0;

/** How well two sources suit each other, in either role. */
function affinity(a: Source, b: Source): number {
  const contents = areAlike(a, b)
    ? 12 + (2 * sharedOutputs(a, b)) / Math.max(1, a.outputs.length, b.outputs.length)
    : 0;
  const form = isBySample(a) === isBySample(b) ? 2 : 0;
  const isNearby = parentOf(a) === parentOf(b);
  const isNamesake = a.bareName === b.bareName;
  return contents + form + 6 * Number(isNearby) + Number(isNamesake) + Number(a.file.size === b.file.size) / 4;
}

/** The role that a source's own name suggests. */
export const roleFor = ({ title }: Source): keyof Roles => (leaning(stem(title)) > 0 ? 'candidate' : 'reference');

/** Fills the roles that the user has not. Of two sources that say nothing, the first is the reference. */
export function guessRoles(sources: readonly Source[], chosen: Roles): Roles {
  const pool = modelsOf(sources);
  const overlap = (a: Source, b: Source) => a.role === 'part' && b.members.some(({ path }) => path === a.file.path);
  let best: Roles | undefined;
  let bestValue = -Infinity;
  for (const reference of chosen.reference ? [chosen.reference] : pool) {
    for (const candidate of chosen.candidate ? [chosen.candidate] : pool) {
      if (candidate === reference || overlap(candidate, reference) || overlap(reference, candidate)) continue;
      const apart = candidate.leaning - reference.leaning;
      const value = affinity(candidate, reference) + 7 * Math.sign(apart) + apart / 4;
      if (value > bestValue) {
        best = { candidate, reference };
        bestValue = value;
      }
    }
  }
  if (chosen.candidate && chosen.reference) return chosen;
  const lone = pool.at(0);
  if (best || chosen.candidate || chosen.reference || !lone) return best ?? chosen;
  return { [roleFor(lone)]: lone };
}

/** What the names of a guessed pair leave open: which is the original, or even whether they are of two models. */
export function doubtOf(candidate: Source, reference: Source): 'roles' | 'pair' | undefined {
  if (candidate.leaning > reference.leaning) {
    const isNamed = candidate.outputs.some(Boolean) && reference.outputs.some(Boolean);
    const areLoneArrays = [candidate, reference].every(
      ({ file, members }) => file.kind === 'npy' && members.length === 1,
    );
    return isNamed && areLoneArrays && !areAlike(candidate, reference) ? 'pair' : undefined;
  }
  return areAlike(candidate, reference) ? 'roles' : 'pair';
}

/** The candidate and the others that could be checked against its reference, in the order of their names. */
export function candidatesFor(sources: readonly Source[], candidate: Source, reference: Source): Source[] {
  const pool = modelsOf(sources).filter((source) => source !== candidate && source !== reference);
  const references = pool.filter((source) => source.leaning <= reference.leaning);
  // One that has an original of its own belongs to another comparison.
  const hasOwn = (source: Source) =>
    references.some(
      (other) => other !== source && other.leaning < 0 && affinity(source, other) > affinity(source, reference) + 1,
    );
  const isOriginal = (source: Source) =>
    references.includes(source) && source.leaning < 0 && parentOf(source) !== parentOf(reference);
  const others = pool.filter((source) => areAlike(source, reference) && !hasOwn(source) && !isOriginal(source));
  const listed = new Set([candidate, ...others.slice(0, MAX_CANDIDATES - 1)]);
  return sources.filter((source) => listed.has(source));
}

/** Labels in a folder above the reference, the nearest first; or a side that carries its own; or any others. */
export function guessLabels(sources: readonly Source[], { candidate, reference }: Roles): Source | undefined {
  const sides = [reference, candidate].filter((side) => side !== undefined);
  const named = sources.filter((source) => source.role === 'labels' && !sides.includes(source));
  const isAbove = (labels: Source) =>
    sides.some(({ file }) => `/${file.path}`.startsWith(`/${parentOf(labels)}/`.replace('//', '/')));
  const nearest = named.filter(isAbove).toSorted((a, b) => parentOf(b).length - parentOf(a).length);
  const carrier = sides.find(({ file }) => file.arrays.some(isLabelName));
  const isClaimed = (labels: Source) => modelsOf(sources).some((model) => parentOf(model) === parentOf(labels));
  return nearest.at(0) ?? carrier ?? named.find((labels) => !isClaimed(labels));
}
