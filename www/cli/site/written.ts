import type { Problem } from '../../base/problem.js';

/** A site's data, once it is in a folder. */
export interface Written {
  /** Its text, which is yet to be written. */
  manifest: string;
  files: { path: string; size: number }[];
  /** Those that only writing showed. */
  errors: Problem[];
}
