/** What the Compare panel works out from a candidate `x` and a reference `y`. */
import { panelsCore } from '../../core/panels.js';
import { release } from '../../core/release.js';
import { operand } from './check.js';
import { Gatherer } from './gatherer.js';
import type { Tensor } from './types.js';

export type ErrorMetric = 'meanAbsoluteError' | 'meanSquaredError' | 'maxAbsoluteError';

export interface Extent {
  lowest: number;
  highest: number;
  /** Whether all values are whole numbers. */
  whole: boolean;
}

/** `Figures` in src/statistic/tally.rs, which describes them. */
export interface Figures extends Record<ErrorMetric, number> {
  pairs: number;
  notFinite: number;
  identical: boolean;
  bias: number;
  cosineSimilarity: number;
  sqnrDb: number;
  gain: number;
  candidate: Extent;
  reference: Extent;
  fittedScale: number;
  fittedZeroPoint: number;
}

export interface Measured {
  figures: Figures;
  /** The error of each sample, and the error that an output of zeros would typically have. */
  samples: Record<ErrorMetric, { errors: Float64Array; size: number }>;
}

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
  distribution: Distribution;
  /** The samples with the largest errors, NaN first. */
  worst: number[];
}

export interface SampleValues {
  /** How many values the sample has. */
  size: number;
  /** All of them in order if they are few, and otherwise those that differ most. */
  rows: { index: number[]; x: number; y: number }[];
}

/** `Spread` in src/statistic/samples.rs. */
interface CoreSpread {
  distribution: Omit<Distribution, 'counts'> & { counts: number[] };
  worst: number[];
}

/** The real numbers that quantised integers stand for. Both parameters have the rank of `stored`, and broadcast. */
export function dequantise(stored: Tensor, scale: Tensor, zeroPoint: Tensor): Tensor<'float64'> {
  const gatherer = new Gatherer();
  gatherer.expect(stored.data.length * Float64Array.BYTES_PER_ELEMENT);
  panelsCore().dequantise(operand(stored), operand(scale), operand(zeroPoint), gatherer);
  return { dtype: 'float64', shape: stored.shape, data: new Float64Array(gatherer.finish()) };
}

export function extentOf(tensor: Tensor, except?: number): Extent {
  return panelsCore().extentOf(operand(tensor), except) as Extent;
}

/** `scores` has a row for each label. A row of one score gives class 1 if that is above `cut`. */
export function countHits(scores: Tensor, labels: Tensor, rules: { ignored: number; cut: number }) {
  const found: unknown = panelsCore().countHits(operand(scores), operand(labels), rules.ignored, rules.cut);
  return found as { hits: number; counted: number };
}

/** Each pair is one sample, or if `stacked` has samples along its first axis. */
export function measureOutput(pairs: readonly { x: Tensor; y: Tensor }[], stacked: boolean): Measured {
  const tally = new (panelsCore().OutputTally)();
  const by = (metric: ErrorMetric) => ({ errors: tally.errors(metric), size: tally.typicalSize(metric) });
  try {
    for (const { x, y } of pairs) tally.add(operand(x), operand(y), stacked);
    const samples = {
      meanAbsoluteError: by('meanAbsoluteError'),
      meanSquaredError: by('meanSquaredError'),
      maxAbsoluteError: by('maxAbsoluteError'),
    };
    return { figures: tally.figures() as Figures, samples };
  } finally {
    release(tally);
  }
}

/** A round threshold that lets through an error of `share` of an output's typical size. */
export function tolerated(metric: ErrorMetric, size: number, share: number): number {
  const { digits, exponent } = panelsCore().tolerated(metric, size, share) as { digits: number; exponent: number };
  return Number(`${digits}e${exponent}`);
}

export function errorSpread(errors: Float64Array, sizes: { bins: number; worst: number }): Spread {
  const { distribution, worst } = panelsCore().errorSpread(errors, sizes.bins, sizes.worst) as CoreSpread;
  return { distribution: { ...distribution, counts: Uint32Array.from(distribution.counts) }, worst };
}

/** How many errors are strictly below `threshold`. */
export function countPasses(errors: Float64Array, threshold: number): number {
  return panelsCore().countPasses(errors, threshold);
}

/** At most `count` values of one sample along the first axis. */
export function sampleValues(x: Tensor, y: Tensor, sample: number, count: number): SampleValues {
  return panelsCore().sampleValues(operand(x), operand(y), sample, count) as SampleValues;
}
