/** Pairs the arrays of a candidate and a reference, and measures each pair. */
import { shapeText } from '../../lib/tensor/check.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import { isInteger } from '../../lib/tensor/dtype.js';
import { measure, METRICS as ALL_METRICS } from '../../lib/tensor/metrics.js';
import type { DType, Tensor } from '../../lib/tensor/types.js';
import { orReason, type Side } from './load.js';

/** Accuracy is against labels, not against the reference. */
const METRICS = ALL_METRICS.filter((name) => name !== 'top1Accuracy');

export interface OutputSummary {
  name: string;
  shape: number[];
  /** The candidate's and the reference's, as stored. */
  dtypes: [DType, DType];
  /** Over the whole tensor. */
  metrics: Record<(typeof METRICS)[number], number>;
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

export function pairOutputs(candidate: Side, reference: Side): Pairing {
  const pairing: Pairing = { outputs: [], skipped: [], notes: [] };
  const [xs, ys] = [new Map(candidate.arrays), new Map(reference.arrays)];
  if (xs.size === 1 && ys.size === 1 && (candidate.anonymous || reference.anonymous)) {
    const [[[ourName, x]], [[theirName, y]]] = [xs, ys];
    const name = !candidate.anonymous || ourName === theirName ? ourName : reference.anonymous ? 'output' : theirName;
    xs.clear();
    ys.clear();
    xs.set(name, x);
    ys.set(name, y);
  }
  dequantise(xs, 'candidate', pairing.notes);
  dequantise(ys, 'reference', pairing.notes);

  for (const name of new Set([...ys.keys(), ...xs.keys()])) {
    const outcome = pair(name, xs.get(name), ys.get(name));
    if (typeof outcome === 'string') pairing.skipped.push({ name, reason: outcome });
    else pairing.outputs.push(outcome);
  }
  return pairing;
}

type Stored = Tensor & { storedAs?: DType };

function pair(name: string, x: Stored | string | undefined, y: Stored | string | undefined): Output | string {
  if (x === undefined || y === undefined) return `Only the ${x ? 'candidate' : 'reference'} has it.`;
  if (typeof x === 'string') return `The candidate's cannot be read: ${x}.`;
  if (typeof y === 'string') return `The reference's cannot be read: ${y}.`;
  if (shapeText(x.shape) !== shapeText(y.shape)) {
    const hint =
      x.data.length === y.data.length ? ' They are the same size, so one may be reshaped or transposed.' : '';
    return `The candidate has shape ${shapeText(x.shape)} and the reference ${shapeText(y.shape)}.${hint}`;
  }
  if (x.data.length === 0) return 'It has no values.';
  const unreal = [x.dtype, y.dtype].find((dtype) => /^(string|complex)/.test(dtype));
  if (unreal) return `Its dtype is ${unreal}, and errors are measured on real numbers.`;
  const metrics = Object.fromEntries(METRICS.map((metric) => [metric, measure(metric, x, y)]));
  const dtypes: [DType, DType] = [x.storedAs ?? x.dtype, y.storedAs ?? y.dtype];
  return { x, y, summary: { name, shape: x.shape, dtypes, metrics: metrics as OutputSummary['metrics'] } };
}

/** Replaces each integer array that has a single `<name>_scale` beside it, and perhaps a `<name>_zero_point`. */
function dequantise(arrays: Map<string, Stored | string>, side: string, notes: string[]): void {
  const single = (name: string) => {
    const array = arrays.get(name);
    const values = typeof array === 'object' && array.data.length === 1 && orReason(() => toFloat64Array(array));
    return typeof values === 'object' ? values[0] : undefined;
  };
  const done: string[] = [];
  for (const [name, array] of arrays) {
    const [scaleName, zeroName] = [`${name}_scale`, `${name}_zero_point`];
    const [scale, zero] = [single(scaleName), arrays.has(zeroName) ? single(zeroName) : 0];
    if (typeof array === 'string' || !isInteger(array.dtype) || scale === undefined || zero === undefined) continue;
    const data = toFloat64Array(array).map((value) => (value - zero) * scale);
    arrays.set(name, { dtype: 'float64', shape: array.shape, data, storedAs: array.dtype });
    arrays.delete(scaleName);
    arrays.delete(zeroName);
    done.push(name);
  }
  if (done.length) notes.push(`Dequantised with the ${side}'s own scales and zero points: ${done.join(', ')}.`);
}
