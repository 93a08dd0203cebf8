import type { Series } from '../protocol/data.js';

/** Consecutive points of one run's tag. */
export interface Slice extends Series<Float64Array> {
  run: string;
  tag: string;
}

/** Small enough that writing one does not hold up a page. */
export const SLICE_ROWS = 16_384;
