/** The public shapes of the logs API. */
import type { Problem } from '../../base/problem.js';
import type { Source } from '../../base/source.js';
import type {
  AnyCurveOptions,
  Center,
  Clips,
  Curves,
  DerivedLineSpec,
  Distribution,
  Importance,
  ImportanceOptions,
  JoinOptions,
  JsonValue,
  Layout,
  LineSpec,
  LineSummary,
  NestedText,
  PrCurve,
  Score,
  ScoreOptions,
  Series,
  Span,
  TagInfo,
  Unusual,
} from '../../protocol/data.js';
import type { ReadOptions } from '../../protocol/loading.js';

export type * from '../../base/problem.js';
export type * from '../../protocol/data.js';
export type { ReadOptions } from '../../protocol/loading.js';
export type * from '../../base/source.js';

export interface LogsOptions {
  /** Loading stops, with a problem, when the stored data reaches this many bytes. The default is 3 GiB. */
  memoryLimit?: number;
}

type Lines = readonly (LineSpec | DerivedLineSpec)[];

/** Queries answer with what is there, also while a read runs. An unknown run or tag is a `KeyError`. */
export interface Logs {
  /** Resolves when the source is read. A bad file becomes a problem; only a source that cannot be listed rejects. */
  add(source: Source, options?: ReadOptions): Promise<void>;
  /** A name for each folder, file or URL that was added, in that order. No two are the same. */
  sources(): Promise<string[]>;
  /** Forgets one of `sources()`, with all that was read from it. The other runs keep their names. */
  remove(source: string): Promise<void>;
  /** Returns a function that ends the subscription. */
  subscribe(onChange: () => void): () => void;
  /** In natural order. */
  runs(): Promise<string[]>;
  /** Of one run, or of all. A tag that holds two kinds is listed twice. */
  tags(run?: string): Promise<TagInfo[]>;
  scalars(run: string, tag: string): Promise<Series<Float64Array>>;
  /** Each value is left edge, right edge, count, left edge, and so on. */
  histograms(run: string, tag: string): Promise<Series<Float64Array[]>>;
  text(run: string, tag: string): Promise<Series<NestedText[]>>;
  images(run: string, tag: string): Promise<Series<{ width: number; height: number; count: number }[]>>;
  /** The encoded image, read from its file now. */
  image(run: string, tag: string, index: number, sample: number): Promise<Uint8Array>;
  audio(run: string, tag: string): Promise<Series<Clips[]>>;
  audioClip(run: string, tag: string, index: number, sample: number): Promise<Uint8Array>;
  prCurves(run: string, tag: string): Promise<Series<PrCurve[]>>;
  customScalars(run: string): Promise<Layout>;
  hparams(run: string): Promise<Record<string, JsonValue>>;
  /** What a chart draws: aligned on x, smoothed, combined and decimated, from every point. */
  curves(lines: Lines, options?: AnyCurveOptions): Promise<Curves>;
  summarize(lines: Lines, options?: JoinOptions & { center?: Center }): Promise<LineSummary[]>;
  /** Summarises each run first, and then combines the runs. */
  scores(lines: Lines, options: ScoreOptions): Promise<Score[]>;
  /** At the steps of the first tag named. Other tags are interpolated there, and a step that has no value is left out. */
  derive(
    run: string,
    expression: string,
    options?: JoinOptions,
  ): Promise<{ steps: Float64Array; values: Float64Array }>;
  /** The run's other scalars that behave unusually around this step, the most unusual first. */
  explain(run: string, tag: string, step: number, options?: JoinOptions): Promise<Unusual[]>;
  /** Which hyperparameters explain the order of these lines' scores. Each line is one run's. */
  importance(lines: Lines, options: ImportanceOptions): Promise<Importance>;
  /** When each run began and ended, and its last step. */
  spans(runs: readonly string[], options?: JoinOptions): Promise<Span[]>;
  /** A tag's histograms on common bins (30 by default), and as percentiles. */
  distribution(run: string, tag: string, options?: { bins?: number }): Promise<Distribution>;
  /** Adds the numbers in a nested structure as one step. `rewrap` is a path for `extractAndRewrapMetrics`. */
  append(run: string, step: number | bigint, metrics: object, options?: { rewrap?: readonly string[] }): Promise<void>;
  problems(): Promise<Problem[]>;
  /** Reads what has been appended, added or replaced, and forgets what has been deleted. */
  refresh(options?: Omit<ReadOptions, 'stepColumn'>): Promise<void>;
  /** Ends the workers and frees the data. */
  close(): Promise<void>;
}
