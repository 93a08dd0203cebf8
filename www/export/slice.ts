import type { Series } from '../protocol/data.js';

/** Consecutive points of one run's tag. */
export interface Slice extends Series<Float64Array> {
  run: string;
  tag: string;
}

/** Small enough that writing one does not hold up a page. */
export const SLICE_ROWS = 16_384;

/** The order of UTF-8 bytes, which is Parquet's and SQL's. `<` would put an emoji before U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
