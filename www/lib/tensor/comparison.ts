/** What the Compare panel works out from a candidate `x` and a reference `y`. Samples run along the first axis. */
import { panelsCore } from '../../core/panels.js';
import { operand } from './check.js';
import { asTensor } from './create.js';
import { Gatherer } from './gatherer.js';
import type { MetricName } from './metrics.js';
import type { Tensor } from './types.js';

/** The figures cover the finite errors. */
export interface Distribution {
  /** Equal bins from 0 to `largest`. */
  counts: Uint32Array;
  median: number;
  percentile95: number;
  largest: number;
  notFinite: number;
}

export interface Spread {
  /** Of each sample. */
  errors: Float64Array;
  distribution: Distribution;
  /** The samples with the largest errors, NaN first. */
  worst: number[];
  /** A round number just above the 95th percentile. */
  threshold: number;
}

export interface SampleValues {
  /** How many values the sample has. */
  size: number;
  /** All of them in order if they are few, and otherwise those that differ most. */
  rows: { index: number[]; x: number; y: number }[];
}

export interface Accuracy {
  candidate: number;
  reference: number;
}

/** `Spread` in src/statistic/samples.rs. */
interface CoreSpread {
  distribution: Omit<Distribution, 'counts'> & { counts: number[] };
  worst: number[];
  threshold: { digits: number; exponent: number };
}

/** The real numbers that quantised integers stand for. */
export function dequantise(stored: Tensor, scale: number, zeroPoint: number): Tensor<'float64'> {
  const gatherer = new Gatherer();
  gatherer.expect(stored.data.length * Float64Array.BYTES_PER_ELEMENT);
  panelsCore().dequantise(operand(stored), scale, zeroPoint, gatherer);
  return { dtype: 'float64', shape: stored.shape, data: new Float64Array(gatherer.finish()) };
}

/** Throws unless every value is a whole number. */
export function checkLabels(labels: Tensor): void {
  panelsCore().checkLabels(operand(labels));
}

/** At least 0. */
export function highestLabel(labels: Float64Array): number {
  return panelsCore().highestLabel(operand(asTensor(labels, 'labels')));
}

/** Undefined unless the outputs have a row of class scores for each label. */
export function labelledAccuracy(x: Tensor, y: Tensor, labels: Float64Array): Accuracy | undefined {
  const labelsOperand = operand(asTensor(labels, 'labels'));
  return panelsCore().labelledAccuracy(operand(x), operand(y), labelsOperand) as Accuracy | undefined;
}

export function errorSpread(metric: MetricName, x: Tensor, y: Tensor, sizes: { bins: number; worst: number }): Spread {
  const errors = panelsCore().measureSamples(metric, operand(x), operand(y));
  const { distribution, worst, threshold } = panelsCore().errorSpread(errors, sizes.bins, sizes.worst) as CoreSpread;
  return {
    errors,
    distribution: { ...distribution, counts: Uint32Array.from(distribution.counts) },
    worst,
    threshold: Number(`${threshold.digits}e${threshold.exponent}`),
  };
}

/** How many errors are strictly below `threshold`. */
export function countPasses(errors: Float64Array, threshold: number): number {
  return panelsCore().countPasses(errors, threshold);
}

/** At most `count` values of one sample. */
export function sampleValues(x: Tensor, y: Tensor, sample: number, count: number): SampleValues {
  return panelsCore().sampleValues(operand(x), operand(y), sample, count) as SampleValues;
}
