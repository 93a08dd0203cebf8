/** What queries take and return. These shapes are public. */
import type { Joins } from './joins.js';

export type { Joins };

export interface Progress {
  loadedBytes: number;
  totalBytes: number;
  loadedFiles: number;
  totalFiles: number;
}

export type Kind = 'scalar' | 'histogram' | 'text' | 'image' | 'audio' | 'prCurve' | 'other';

export interface TagInfo {
  tag: string;
  kind: Kind;
  /** TensorBoard's name for the plugin that wrote it. */
  plugin: string;
  /** The writer's name for it, if that is not the tag. */
  displayName?: string;
  /** The writer's, in Markdown. */
  description?: string;
}

/** Every record, in file order. */
export interface Series<Values> {
  steps: Float64Array;
  /** Seconds since 1970; NaN where the format has none. */
  wallTimes: Float64Array;
  values: Values;
  /** 1 for a record that a restart replaced. */
  superseded: Uint8Array;
}

/** The audio of one step. */
export interface Clips {
  count: number;
  /** One for each clip, in Markdown, if any has one. */
  labels?: string[];
}

export type NestedText = string | NestedText[];

export type PrCurve = Record<'tp' | 'fp' | 'tn' | 'fn' | 'precision' | 'recall', Float64Array>;

export type Layout = {
  title: string;
  charts: { title: string; multiline: string[]; margin: { value: string; lower: string; upper: string }[] }[];
}[];

export type JsonValue = null | boolean | number | string | JsonValue[] | { [key: string]: JsonValue };

/** One run's scalar, or with `runs` several combined. A run without the tag contributes nothing. */
export type LineSpec = ({ run: RunSpec } | { runs: readonly RunSpec[] }) & {
  tag: string;
  /** Lays the repeats of each run that is given by name end to end. */
  joinRepeats?: boolean;
};

/** The same for an expression, such as `exp("val/loss")`. A run that lacks what it names contributes nothing. */
export type DerivedLineSpec = ({ run: RunSpec } | { runs: readonly RunSpec[] }) & {
  expression: string;
  joinRepeats?: boolean;
};

export interface JoinOptions {
  /** Each is the jobs of one training, earliest first. Their names with " + " between them are then the name of a run. */
  joins?: Joins;
}

/** A run, or one of the independent repeats in it, counting from zero. */
export type RunSpec = string | { run: string; repeat: number };

export type XAxis = 'step' | 'relative' | 'wall' | 'index' | { tag: string };
export type Center = 'mean' | 'median';
export type Band = 'std' | 'stderr' | 'minmax' | 'quartiles' | 'none';

export interface CurveOptions {
  /** 'step' by default. */
  x?: XAxis;
  /** TensorBoard's weight, from 0 (the default) to below 1. 'auto' chooses one for all the lines, by their lengths. */
  smoothing?: number | 'auto';
  /** Only this part of the x axis, and one point on either side. */
  range?: readonly [number, number];
  /** Keeps the first, last and extreme points of this many columns. Without it, every point is returned. */
  pixels?: number;
  /** Leaves out, and counts, the points that a log axis cannot show. */
  logX?: boolean;
  logY?: boolean;
  /** Narrows `yRange` only. */
  clipOutliers?: boolean;
  /** Whether to return `branches`. */
  superseded?: boolean;
  /** Puts the superseded points in the line, in step order. */
  everyPoint?: boolean;
  /** For combined runs: 'mean' and 'std' by default. */
  center?: Center;
  band?: Band;
  /** Counts each run only from its own first x to its last, even where the others' are a few steps away. */
  raggedEnds?: boolean;
}

/** All that `curves` takes. */
export interface AnyCurveOptions extends Omit<CurveOptions, 'x' | 'center' | 'band'>, JoinOptions {
  x?: XAxis | { expression: string };
  /** 'iqm' is the mean without the lowest and the highest quarter. */
  center?: Center | 'iqm';
  /** 'bootstrap' is a seeded 95% interval of the centre. */
  band?: Band | 'bootstrap';
}

export interface Points {
  x: Float64Array;
  y: Float64Array;
}

/** Of whole series, whatever part of them is shown. */
export interface Counts {
  kept: number;
  superseded: number;
  /** Of the kept points, those that were logged after one with a higher step. */
  outOfOrder: number;
}

/** A line in ascending x. The optional columns are as long as `x`. One result's columns share a buffer. */
export interface Curve extends Points {
  /** Before smoothing, if that changed anything. */
  raw?: Float64Array;
  /** If x is not the step, and the line is one run's. */
  step?: Float64Array;
  low?: Float64Array;
  high?: Float64Array;
  /** How many of the combined runs contribute. */
  runs?: Float64Array;
  /** Stretches of superseded points. */
  branches: Points[];
  /** The NaNs and infinities, of every combined run. */
  nonFinite?: Points;
  /** How many points a log axis left out. */
  nonPositive: number;
  /** How many points have no value on the x axis. */
  unplaced: number;
  counts: Counts;
}

export interface Curves {
  curves: Curve[];
  /** Of all points, whatever the range. */
  xRange?: [number, number];
  yRange?: [number, number];
  /** The weight that every line was smoothed with. */
  smoothing: number;
}

/** Of the unsmoothed main line, or the centre line of combined runs. Empty for a line with no points. */
export type LineSummary = Partial<Record<'last' | 'min' | 'max', { step: number; value: number; runs: number }>>;

export interface ScoreOptions extends JoinOptions {
  /** What is taken of each run. 'tail' is the mean over the last tenth of its steps. */
  of: 'last' | 'min' | 'max' | 'tail';
  /** 'mean' by default. 'iqm' is the mean without the lowest and the highest quarter. */
  center?: Center | 'iqm';
}

/** The numbers come from the runs whose own value is finite, and are NaN if there is none. */
export interface Score {
  value: number;
  /** A seeded 95% bootstrap interval. */
  low: number;
  high: number;
  /** Every run that has a point. */
  runs: { run: string; step: number; value: number }[];
}

/** A tag that leaps at this step, by `score` times its usual large leap. */
export interface Unusual {
  tag: string;
  step: number;
  score: number;
}

export interface ImportanceOptions extends Pick<ScoreOptions, 'of' | 'joins'> {
  /** The hyperparameters to weigh, with nested keys joined by "/". By default all. */
  keys?: readonly string[];
}

export interface Importance {
  /** How many have a finite result. */
  runs: number;
  /** With too few runs to tell, the ranking is empty. */
  enough: boolean;
  /**
   * `share` is of the variance of the results' ranks, beyond what the keys before it explain. `chance` is how often any
   * remaining key does as well on shuffled results.
   */
  ranking: { key: string; share: number; chance: number }[];
}

/** Of a run's scalars. Times are seconds since 1970. Each is NaN if there is none. */
export interface Span {
  start: number;
  end: number;
  lastStep: number;
}

export interface Distribution {
  steps: Float64Array;
  /** What the bins cover: every step but the extreme ones. */
  range: [number, number];
  /** One row of `bins` numbers for each step: the share of its values in each. */
  shares: Float64Array;
  /** One row for each step: percentiles 0, 6.68, 15.87, 30.85, 50, 69.15, 84.13, 93.32 and 100. */
  percentiles: Float64Array;
  /** Steps that reach beyond the range, or are not finite. */
  clippedSteps: Float64Array;
  counts: Counts;
}
