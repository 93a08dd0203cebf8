/** What an export says in its footer, so that opening it needs no pages. This is a stored format. */

/** Other tools copy a footer's keys into files with other rows, so the index counts only in a file of this writer. */
export const PARQUET_WRITER = 'tensorpane version 1';
export const PARQUET_INDEX_KEY = 'tensorpane.index';

/** As JSON. `run`, `tag` and `rows` have an item for each stretch of rows that share a run and a tag, in file order. */
export interface ParquetIndex {
  version: 1;
  runs: string[];
  tags: string[];
  run: number[];
  tag: number[];
  rows: number[];
  /** The stretches for which `startsOver` holds. */
  startsOver: number[];
}

/** A training that starts over begins within this many of the points that the last one began with. */
export const OPENING_POINTS = 3;

/** Whether a series, or a start of it that is long enough, may have repeats. Those supersede it from its beginning. */
export function startsOver(superseded: ArrayLike<number>): boolean {
  return Array.from({ length: OPENING_POINTS }, (_, i) => superseded[i]).includes(1);
}
