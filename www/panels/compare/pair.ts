/** Pairs the arrays of a candidate and a reference, and measures each pair. */
import { shapeText } from '../../lib/tensor/check.js';
import { dequantise } from '../../lib/tensor/comparison.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import { isInteger, isReal } from '../../lib/tensor/dtype.js';
import {
  cosineSimilarity,
  equality,
  maxAbsoluteError,
  meanAbsoluteError,
  meanFloat,
  meanSquaredError,
  type MetricName,
  sqnrDb,
  top1Agreement,
} from '../../lib/tensor/metrics.js';
import type { DType, Tensor } from '../../lib/tensor/types.js';
import { isUnreadable, type Side, type Unreadable } from './load.js';

export interface OutputSummary {
  name: string;
  shape: number[];
  /** The candidate's and the reference's, as stored. */
  dtypes: [DType, DType];
  /** Over the whole tensor. Accuracy is against labels, not against the reference. */
  metrics: Record<Exclude<MetricName, 'top1Accuracy'>, number>;
  /** The candidate's and the reference's, if the labels fit this output. */
  accuracy?: [number, number];
}

export interface Output {
  summary: OutputSummary;
  x: Tensor;
  y: Tensor;
}

export interface Pairing {
  outputs: Output[];
  /** The arrays that were not compared. */
  skipped: { name: string; reason: string }[];
  notes: string[];
}

/** `storedAs` is the dtype before dequantising. */
type Loaded = (Tensor & { storedAs?: DType }) | Unreadable;

export function pairOutputs(candidate: Side, reference: Side): Pairing {
  const name = commonName(candidate, reference);
  const xs = arraysOf(candidate, name);
  const ys = arraysOf(reference, name);
  const pairing: Pairing = { outputs: [], skipped: [], notes: [] };
  dequantiseAll(xs, 'candidate', pairing.notes);
  dequantiseAll(ys, 'reference', pairing.notes);

  for (const name of new Set([...ys.keys(), ...xs.keys()])) {
    const outcome = pair(name, xs.get(name), ys.get(name));
    if ('reason' in outcome) pairing.skipped.push({ name, reason: outcome.reason });
    else pairing.outputs.push(outcome);
  }
  return pairing;
}

/** An .npy file pairs with any lone array. This is the name that both then go by. */
function commonName(candidate: Side, reference: Side): string | undefined {
  if (candidate.arrays.size !== 1 || reference.arrays.size !== 1) return undefined;
  const [ours] = candidate.arrays.keys();
  const [theirs] = reference.arrays.keys();
  if (candidate.anonymous && reference.anonymous) return ours === theirs ? ours : 'output';
  if (candidate.anonymous) return theirs;
  return reference.anonymous ? ours : undefined;
}

function arraysOf(side: Side, commonName: string | undefined): Map<string, Loaded> {
  return new Map(Array.from(side.arrays, ([name, array]) => [commonName ?? name, array]));
}

function pair(name: string, x: Loaded | undefined, y: Loaded | undefined): Output | { reason: string } {
  if (x === undefined) return { reason: 'Only the reference has it.' };
  if (y === undefined) return { reason: 'Only the candidate has it.' };
  if (isUnreadable(x)) return { reason: `The candidate's cannot be read: ${x.reason}.` };
  if (isUnreadable(y)) return { reason: `The reference's cannot be read: ${y.reason}.` };
  if (shapeText(x.shape) !== shapeText(y.shape)) {
    const hint =
      x.data.length === y.data.length ? ' They are the same size, so one may be reshaped or transposed.' : '';
    return { reason: `The candidate has shape ${shapeText(x.shape)} and the reference ${shapeText(y.shape)}.${hint}` };
  }
  if (x.data.length === 0) return { reason: 'It has no values.' };
  const unreal = [x.dtype, y.dtype].find((dtype) => !isReal(dtype));
  if (unreal) return { reason: `Its dtype is ${unreal}, and errors are measured on real numbers.` };
  const metrics = {
    equality: equality(x, y),
    meanFloat: meanFloat(x, y),
    meanAbsoluteError: meanAbsoluteError(x, y),
    meanSquaredError: meanSquaredError(x, y),
    maxAbsoluteError: maxAbsoluteError(x, y),
    cosineSimilarity: cosineSimilarity(x, y),
    sqnrDb: sqnrDb(x, y),
    top1Agreement: top1Agreement(x, y),
  };
  const dtypes: [DType, DType] = [x.storedAs ?? x.dtype, y.storedAs ?? y.dtype];
  return { x, y, summary: { name, shape: x.shape, dtypes, metrics } };
}

/** Replaces each integer array that has a single `<name>_scale` beside it, and perhaps a `<name>_zero_point`. */
function dequantiseAll(arrays: Map<string, Loaded>, side: string, notes: string[]): void {
  const done: string[] = [];
  for (const [name, array] of arrays) {
    if (isUnreadable(array) || !isInteger(array.dtype)) continue;
    const scaleName = `${name}_scale`;
    const zeroPointName = `${name}_zero_point`;
    const scale = singleNumber(arrays.get(scaleName));
    const zeroPoint = arrays.has(zeroPointName) ? singleNumber(arrays.get(zeroPointName)) : 0;
    if (scale === undefined || zeroPoint === undefined) continue;
    arrays.set(name, { ...dequantise(array, scale, zeroPoint), storedAs: array.dtype });
    arrays.delete(scaleName);
    arrays.delete(zeroPointName);
    done.push(name);
  }
  if (done.length) notes.push(`Dequantised with the ${side}'s own scales and zero points: ${done.join(', ')}.`);
}

function singleNumber(array: Loaded | undefined): number | undefined {
  if (!array || isUnreadable(array) || !isReal(array.dtype) || array.data.length !== 1) return undefined;
  return toFloat64Array(array)[0];
}
