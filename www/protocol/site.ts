/** What a site holds. `tensorpane site` writes these shapes, and users keep them, so every version stays readable. */
import type { Problem } from '../base/problem.js';
import type { CurveOptions, LineSummary } from './data.js';
import type { Attachment, Catalog, RunFacts } from './state.js';

/** Some bytes: their CRC-32, and then for each piece a place in the manifest's files, an offset and a length. */
export type Stored = number[];

/** One image or sound is a `Stored` in JSON, in place of its bytes. */
export interface SiteSeries {
  count: number;
  /** For scalars: the first and the last of the tables that have its points. */
  tables?: [number, number];
  /** For other kinds: a report's data, gzipped, with only this series. */
  pack?: Stored;
  /** Of the whole series. If its run has several repeats, then of those joined, and of each. */
  verdicts?: Verdict[];
}

/**
 * How a series looks in one scope. That was concluded from all of its run's files and tags, which a reader never has at
 * once. The points say themselves which are superseded in the whole series.
 */
export interface Verdict {
  outOfOrder: number;
  /** The start and end of the points that are in the scope. */
  points: [number, number];
  /** Starts and ends, in turn. */
  superseded: number[];
  /** In threes: from the point at this index on, a step loses this and then gains this. */
  shifts: number[];
}

/** Gzipped JSON, as `encodeNote` writes it. */
export interface SiteIndex {
  catalog: Catalog;
  facts: RunFacts[];
  problems: Problem[];
  attachments: (Pick<Attachment, 'path' | 'kind' | 'arrays' | 'shape'> & { bytes: Stored })[];
  /** For each run of the catalog, and each of its tags. */
  series: SiteSeries[][];
  /** Parquet files, each whole. */
  tables: Stored[];
  /** By the place of a tag in the catalog. */
  overviews: Record<number, Stored>;
}

/** One tag's lines as a first screen draws them. Gzipped, as `encodeValue` writes it. */
export interface Overview {
  /** What the lines were decimated and rounded to. */
  pixels: number;
  rows: number;
  /** The automatic weight of all the lines together, which each was smoothed with. */
  smoothing: number;
  lines: {
    run: string;
    sketch: Uint8Array;
    summary: LineSummary;
    /** Its automatic weight if it is drawn alone. */
    ownSmoothing: number;
  }[];
}

/** One line of an overview. */
export interface Outline {
  overview: Overview;
  line: Overview['lines'][number];
}

export const OVERVIEW_OPTIONS = { x: 'step', superseded: true } as const satisfies CurveOptions;
