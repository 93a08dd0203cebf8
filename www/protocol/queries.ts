/** Everything that a backend can be asked. An unknown run or tag is a `KeyError`. */
import type { Problem } from '../base/problem.js';
import type {
  AnyCurveOptions,
  Center,
  Clips,
  Distribution,
  Importance,
  ImportanceOptions,
  JoinOptions,
  LineSpec,
  LineSummary,
  NestedText,
  PrCurve,
  RunSpec,
  Score,
  ScoreOptions,
  Series,
  Span,
  Unusual,
  XAxis,
} from './data.js';
import type { SeriesToPack } from './pack.js';
import type { Picture, SketchedCurves } from './sketch.js';
import type { Attachment, Catalog, RunFacts } from './state.js';

/** Besides the public forms: a run with its repeats joined end to end. */
export type RunRef = RunSpec | { run: string; repeat: 'joined' };
export type LineRef = LineSpec | (({ run: RunRef } | { runs: readonly RunRef[] }) & { tag: string });
export type AskedLine = LineRef | (({ run: RunRef } | { runs: readonly RunRef[] }) & { expression: string });

/** A chart's x is never an expression, since a derived tag has a name there. */
export type ChartOptions = Omit<AnyCurveOptions, 'x'> & { x?: XAxis };

/** Of one repeat, it is as if only that repeat had been logged. */
interface OfTag {
  run: RunRef;
  tag: string;
}

type OfQuantity = { run: RunRef } & ({ tag: string } | { expression: string });

/** For each type of query, its arguments and its reply. */
export interface Queries {
  /** It has `run` even if that is no longer listed, but still answers. It may then have no other. */
  catalog: { takes: { run?: string }; gives: Catalog };
  facts: { takes: { runs: readonly string[] }; gives: RunFacts[] };
  problems: { takes: object; gives: Problem[] };
  sources: { takes: object; gives: string[] };
  attachments: { takes: object; gives: readonly Attachment[] };
  /** How many bytes the store's memory has. */
  memory: { takes: object; gives: number };

  scalars: { takes: OfTag & { options?: JoinOptions }; gives: Series<Float64Array> };
  derive: { takes: { run: RunRef; expression: string; options?: JoinOptions }; gives: Series<Float64Array> };
  histograms: { takes: OfTag; gives: Series<Float64Array[]> };
  text: { takes: OfTag; gives: Series<NestedText[]> };
  images: { takes: OfTag; gives: Series<{ width: number; height: number; count: number }[]> };
  audio: { takes: OfTag; gives: Series<Clips[]> };
  prCurves: { takes: OfTag; gives: Series<PrCurve[]> };
  /** One encoded image or sound. Indices shift as files grow, so with `step` a record of another step is a `KeyError`. */
  media: {
    takes: OfTag & { kind: 'image' | 'audio'; index: number; sample: number; step?: number };
    gives: Uint8Array;
  };
  /** An attachment's bytes. */
  attachment: { takes: { path: string }; gives: Uint8Array };

  /** With `sketch`, the points are only to be drawn in that picture, and may come rounded. */
  curves: {
    takes: { lines: readonly AskedLine[]; options?: AnyCurveOptions; sketch?: Picture };
    gives: SketchedCurves;
  };
  summarize: {
    takes: { lines: readonly AskedLine[]; options?: JoinOptions & { center?: Center } };
    gives: LineSummary[];
  };
  scores: { takes: { lines: readonly AskedLine[]; options: ScoreOptions }; gives: Score[] };
  /** With `x`, steps are those on that axis. */
  explain: { takes: OfQuantity & { step: number; options?: Pick<AnyCurveOptions, 'x' | 'joins'> }; gives: Unusual[] };
  importance: { takes: { lines: readonly AskedLine[]; options: ImportanceOptions }; gives: Importance };
  spans: { takes: { runs: readonly RunRef[]; options?: JoinOptions }; gives: Span[] };
  distribution: { takes: OfTag & { bins?: number; everyPoint?: boolean }; gives: Distribution };

  /** A report's data is the replies to these three, joined in this order. */
  packStart: { takes: { runs: readonly string[] }; gives: Uint8Array };
  /** Packs at least the first series, and says how many. Ask again for the rest. */
  packSeries: { takes: { series: readonly SeriesToPack[] }; gives: { bytes: Uint8Array; count: number } };
  packEnd: { takes: { note: string }; gives: Uint8Array };

  /** One of a panel's tasks. Only a backend that went through `withTasks` has any. */
  task: { takes: { panel: string; name: string; args: unknown[] }; gives: unknown };
}

export type QueryType = keyof Queries;
export type Request<Type extends QueryType = QueryType> = {
  [Each in Type]: { type: Each } & Queries[Each]['takes'];
}[Type];
export type Reply<Asked extends { type: QueryType }> = Queries[Asked['type']]['gives'];

/** The query that gives every record of each kind of tag. */
export const RECORDS_QUERY = {
  scalar: 'scalars',
  histogram: 'histograms',
  text: 'text',
  image: 'images',
  audio: 'audio',
  prCurve: 'prCurves',
} as const;
