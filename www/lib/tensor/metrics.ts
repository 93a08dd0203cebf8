/** Metrics between a candidate `x` and a reference `y`. Values are widened to float64 first. */
import { failure } from '../../base/errors.js';
import { tensorsCore } from '../../core/tensors.js';
import { isTensor, operand, wrongType } from './check.js';
import { asTensor } from './create.js';
import { typedArrayName } from './dtype.js';
import type { Tensor, TensorLike } from './types.js';

/** A list of one tensor stands for that tensor. */
export type MetricInput = TensorLike | readonly Tensor[];

/** Any such function works wherever a built-in metric does. */
export type Metric<X = MetricInput, Y = X> = (x: X, y: Y) => number;

export type MetricName =
  | 'equality'
  | 'meanFloat'
  | 'meanAbsoluteError'
  | 'meanSquaredError'
  | 'maxAbsoluteError'
  | 'cosineSimilarity'
  | 'sqnrDb'
  | 'top1Agreement'
  | 'top1Accuracy';

function single(value: unknown, place: string): Tensor {
  if (!Array.isArray(value)) return asTensor(value, place);
  if (value.length === 1 && (isTensor(value[0]) || typedArrayName(value[0]))) return asTensor(value[0], place);
  if (!isTensor(value[0])) return asTensor(value, place);
  const advice = 'tensorSetStatistics gives each its own statistic';
  throw failure('ValueError', 'LIST_LENGTH', `${place} is a list of ${value.length} tensors; expected one (${advice})`);
}

function measure(name: MetricName, x: unknown, y: unknown): number {
  return tensorsCore().measureMetric(name, operand(single(x, 'x')), operand(single(y, 'y')));
}

/** A distance: 0 if the shapes match and the values are exactly equal, whatever their dtypes, and otherwise 1. */
export function equality(x: MetricInput, y: MetricInput): number {
  const a = single(x, 'x');
  const b = single(y, 'y');
  if (measure('equality', a, b) === 1) return 1;
  // The core sees only the shape of a string tensor.
  const textsDiffer = Array.isArray(a.data) && a.data.some((text, i) => text !== b.data[i]);
  return textsDiffer ? 1 : 0;
}

/** The signed mean of x − y. */
export function meanFloat(x: MetricInput, y: MetricInput): number {
  return measure('meanFloat', x, y);
}

/** The mean of |x − y|. */
export function meanAbsoluteError(x: MetricInput, y: MetricInput): number {
  return measure('meanAbsoluteError', x, y);
}

/** The mean of (x − y)². */
export function meanSquaredError(x: MetricInput, y: MetricInput): number {
  return measure('meanSquaredError', x, y);
}

/** The largest |x − y|; NaN if any is NaN. */
export function maxAbsoluteError(x: MetricInput, y: MetricInput): number {
  return measure('maxAbsoluteError', x, y);
}

/** Σxy / (√Σx² · √Σy²); NaN for a zero vector. */
export function cosineSimilarity(x: MetricInput, y: MetricInput): number {
  return measure('cosineSimilarity', x, y);
}

/** The signal to quantisation noise ratio in decibels: 10 · log10(Σy² / Σ(x − y)²). */
export function sqnrDb(x: MetricInput, y: MetricInput): number {
  return measure('sqnrDb', x, y);
}

/** The share of rows, along the last axis, with the same argmax. The first maximum wins, and NaN counts as largest. */
export function top1Agreement(x: MetricInput, y: MetricInput): number {
  return measure('top1Agreement', x, y);
}

/**
 * 1 if the argmax of the first output is the label, and otherwise 0. With a label for each row, the share of hits.
 * A label that is no class is a miss. Rows labelled `ignoreLabel` are left out, and if all are the result is NaN.
 */
export function top1Accuracy(outputs: MetricInput, label: MetricInput, options: { ignoreLabel?: number }): number;
export function top1Accuracy(outputs: MetricInput, label: MetricInput): number;
export function top1Accuracy(outputs: MetricInput, label: MetricInput, options?: { ignoreLabel?: number }): number {
  const labels = single(label, 'y');
  // Beside several labels, nested arrays are the rows of one batch and not a list of outputs.
  const first: unknown = Array.isArray(outputs) ? outputs[0] : undefined;
  const isOutputList = isTensor(first) || (typeof first === 'object' && labels.data.length === 1);
  const scores = isOutputList ? first : outputs;
  const ignored = options?.ignoreLabel;
  if (ignored === undefined) return measure('top1Accuracy', scores, labels);
  if (typeof ignored !== 'number') throw wrongType('ignoreLabel', ignored, 'a number');
  return tensorsCore().accuracyIgnoring(operand(single(scores, 'x')), operand(labels), ignored);
}
