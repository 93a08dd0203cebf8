/** Pairs the arrays of a candidate and a reference: output with output, and sample with sample. */
import { groupBy } from '../../base/collections.js';
import { count } from '../../base/format.js';
import { shapeText } from '../../lib/tensor/check.js';
import { isReal } from '../../lib/tensor/dtype.js';
import type { Tensor } from '../../lib/tensor/types.js';
import { type Entry, isUnreadable, type Side, WHOLE } from './load.js';
import { isLabelName, parameterOf, plainName, someOf, UNNAMED } from './names.js';
import type { Remarks } from './remarks.js';
import { matchSamples, needsOrder, shareOut } from './samples.js';
import type { Held } from './scales.js';

export interface Sides<Value> {
  candidate: Value;
  reference: Value;
}

/** One sample of an output, or all of them if `sample` is `WHOLE`. Both tensors have the reference's shape. */
export interface Piece {
  sample: string;
  x: Tensor;
  y: Tensor;
}

export interface Paired extends Sides<Held> {
  name: string;
  pieces: Piece[];
  /** How many samples could not be compared. */
  leftOut: number;
}

/** How the sides' samples go together. Absent for two sides that each hold all samples in one array. */
export interface Roster {
  /** Of every sample of either side. */
  names: string[];
  /** What the candidate calls a sample, where that differs. */
  aliases: Map<string, string>;
  /** Those that only one side has. */
  alone: Set<string>;
}

/** Null if the samples cannot be paired, or not until the user says so. */
export function rosterOf(
  { candidate, reference }: Sides<Side>,
  inOrder: boolean,
  remarks: Remarks,
): Roster | undefined | null {
  const titles = `${candidate.files.title} and ${reference.files.title}`;
  if (!candidate.samples || !reference.samples) {
    const names = candidate.samples ?? reference.samples;
    if (!names) return undefined;
    if (needsOrder(names)) {
      remarks.askOrder(
        `Of ${titles}, one has samples with names and the other has rows. Are the rows in the order of the names?`,
      );
      if (!inOrder) return null;
    }
    remarks.pairing.push(
      `Samples are paired with rows ${needsOrder(names) ? 'in order' : 'by the numbers in their names'}.`,
    );
    return { names, aliases: new Map(), alone: new Set() };
  }
  const matching = matchSamples(reference.samples, candidate.samples);
  if (!matching) {
    const counts = `${candidate.samples.length} and ${reference.samples.length}`;
    remarks.warn(`The samples of ${titles} cannot be paired: they have no name in common, and there are ${counts}.`);
    return null;
  }
  if (matching.by === 'order') {
    const [theirs, ours] = [...matching.names][0];
    remarks.askOrder(
      `The samples of ${titles} have other names. Do they go together in order, ${ours} with ${theirs}?`,
    );
    if (!inOrder) return null;
  }
  remarks.pairing.push(`Samples are paired ${matching.by === 'order' ? 'in order' : `by ${matching.by}`}.`);
  const matched = new Set(matching.names.values());
  const onlyOurs = candidate.samples.filter((name) => !matched.has(name));
  const onlyTheirs = reference.samples.filter((name) => !matching.names.has(name));
  for (const [side, names] of [
    [candidate, onlyOurs],
    [reference, onlyTheirs],
  ] as const) {
    if (names.length)
      remarks.warn(`Left out ${count(names.length, 'sample')} found only in ${side.files.title}: ${someOf(names)}.`);
  }
  const names = matching.by === 'file name' ? [...reference.samples, ...onlyOurs] : reference.samples;
  return { names, aliases: matching.names, alone: new Set([...onlyOurs, ...onlyTheirs]) };
}

const squeezed = (shape: readonly number[]) => shapeText(shape.filter((length) => length !== 1));

function shapeKey({ pieces }: Held): string {
  const first = [...pieces.values()].find((entry): entry is Tensor => !isUnreadable(entry));
  return first ? squeezed(first.shape) : 'unknown';
}

/** By name. If no name is shared, two lone arrays pair, and so do two that are alone in having their shape. */
export function pairNames(arrays: Sides<Map<string, Held>>, remarks: Remarks): Sides<Held>[] {
  const ours = new Set(arrays.candidate.values());
  const theirs = new Set(arrays.reference.values());
  const pairs: Sides<Held>[] = [];
  const isOutput = ({ name }: Held) => !isLabelName(name) && !parameterOf(name);
  const pairBy = (keyOf: (held: Held) => string, how: string, wanted: (held: Held) => boolean = () => true) => {
    const candidates = groupBy([...ours].filter(wanted), keyOf);
    const renamed: string[] = [];
    for (const [key, [reference, ...rest]] of groupBy([...theirs].filter(wanted), keyOf)) {
      const [candidate, ...others] = candidates.get(key) ?? [];
      if (!candidate || rest.length + others.length > 0) continue;
      pairs.push({ candidate, reference });
      ours.delete(candidate);
      theirs.delete(reference);
      const names = [candidate.name, reference.name];
      if (names[0] !== names[1] && !names.includes(UNNAMED)) renamed.push(names.join(' with '));
    }
    if (renamed.length) remarks.pairing.push(`Paired ${how}: ${someOf(renamed)}.`);
  };
  pairBy(({ name }) => name, 'by name');
  if (pairs.some(({ reference }) => reference.name !== UNNAMED && isOutput(reference)))
    remarks.pairing.push('Outputs are paired by name.');
  pairBy(({ name }) => plainName(name), 'by like names');
  if (!pairs.some(({ reference }) => isOutput(reference))) {
    pairBy(() => '', 'as the only outputs', isOutput);
    pairBy(shapeKey, 'by shape, since no name is shared', isOutput);
  }
  for (const [side, rest] of [
    ['reference', theirs],
    ['candidate', ours],
  ] as const) {
    for (const { name } of rest) {
      if (isLabelName(name)) continue;
      const isScale = parameterOf(name) !== undefined;
      remarks.skip(name, `Only the ${side} has it${isScale ? ', and no array of integers goes with it' : ''}.`);
    }
  }
  return pairs;
}

function fault(x: Entry | undefined, y: Entry | undefined): string | undefined {
  if (x === undefined) return 'Only the reference has it.';
  if (y === undefined) return 'Only the candidate has it.';
  if (isUnreadable(x)) return `The candidate's cannot be read: ${x.reason}.`;
  if (isUnreadable(y)) return `The reference's cannot be read: ${y.reason}.`;
  if (squeezed(x.shape) !== squeezed(y.shape)) {
    const hint =
      x.data.length === y.data.length ? ' They are the same size, so one may be reshaped or transposed.' : '';
    return `The candidate has shape ${shapeText(x.shape)} and the reference ${shapeText(y.shape)}.${hint}`;
  }
  if (x.data.length === 0) return 'It has no values.';
  const unreal = [x.dtype, y.dtype].find((dtype) => !isReal(dtype));
  return unreal && `Its dtype is ${unreal}, and errors are measured on real numbers.`;
}

/** An array's entry for each sample of the roster, or why its rows cannot be told apart. */
function bySample(own: Held, other: Held, roster: Roster, inOrder: boolean): Map<string, Entry> | string {
  const whole = own.pieces.get(WHOLE);
  if (!whole) return own.pieces;
  if (isUnreadable(whole)) return `It cannot be read: ${whole.reason}.`;
  const batches = new Map<string, number[]>();
  for (const [sample, entry] of other.pieces) {
    if (!isUnreadable(entry) && entry.shape.length === whole.shape.length) batches.set(sample, entry.shape);
  }
  const samples = count(roster.names.length, 'sample');
  return (
    shareOut(whole, roster.names, batches, inOrder) ??
    `One side has shape ${shapeText(whole.shape)}, and the other ${samples}.`
  );
}

/** How many rows of an array with all samples went to none of them. */
function unusedRows({ pieces }: Held, shared: Map<string, Entry>): number {
  const whole = pieces.get(WHOLE);
  if (!whole || isUnreadable(whole)) return 0;
  const used = [...shared.values()].reduce((sum, part) => sum + (part as Tensor).data.length, 0);
  return Math.round((whole.shape[0] ?? 1) * (1 - used / whole.data.length));
}

/** Undefined if none of its samples can be compared. */
export function pairSamples(
  arrays: Sides<Held>,
  sides: Sides<Side>,
  { roster, inOrder }: { roster: Roster | undefined; inOrder: boolean },
  remarks: Remarks,
): Paired | undefined {
  const { candidate, reference } = arrays;
  const name = reference.name === UNNAMED ? candidate.name : reference.name;
  const isWhole = !roster || (candidate.pieces.has(WHOLE) && reference.pieces.has(WHOLE));
  const xs = isWhole ? candidate.pieces : bySample(candidate, reference, roster, inOrder);
  const ys = isWhole ? reference.pieces : bySample(reference, candidate, roster, inOrder);
  if (typeof xs === 'string' || typeof ys === 'string') {
    remarks.skip(name, typeof xs === 'string' ? xs : (ys as string));
    return undefined;
  }
  const entryOf = (entries: Map<string, Entry>, { failures }: Side, sample: string) =>
    entries.get(sample) ?? (failures.has(sample) ? { reason: failures.get(sample)! } : undefined);
  const pieces: Piece[] = [];
  const faults: { sample: string; reason: string }[] = [];
  for (const sample of isWhole ? [WHOLE] : roster.names.filter((sample) => !roster.alone.has(sample))) {
    const x = entryOf(xs, sides.candidate, roster?.aliases.get(sample) ?? sample);
    const y = entryOf(ys, sides.reference, sample);
    if (!x && !y) continue;
    const reason = fault(x, y);
    if (reason) faults.push({ sample, reason });
    else pieces.push({ sample, x: { ...(x as Tensor), shape: (y as Tensor).shape }, y: y as Tensor });
  }
  if (pieces.length === 0) {
    remarks.skip(name, faults.at(0)?.reason ?? 'No sample has it on both sides.');
    return undefined;
  }
  if (faults.length) {
    const samples = someOf(faults.map(({ sample }) => sample));
    remarks.warn(
      `${name}: left out ${count(faults.length, 'sample')}, ${samples}. ${faults.length > 1 ? `In ${faults[0].sample}: ` : ''}${faults[0].reason}`,
    );
  }
  const unused = isWhole ? 0 : unusedRows(candidate, xs) + unusedRows(reference, ys);
  if (unused > 0) remarks.warn(`${name}: left out ${count(unused, 'row')} that no file is numbered for.`);
  return { name, candidate, reference, pieces, leftOut: faults.length + unused + (isWhole ? 0 : roster.alone.size) };
}
