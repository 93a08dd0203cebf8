import { failure } from '../base/errors.js';
import type { TagInfo } from './data.js';
import type { Catalog } from './state.js';

/** The tags of one run, or of all, in natural order. */
export function tagsIn({ runs, tags }: Catalog, run?: string): TagInfo[] {
  const indices = run === undefined ? [...tags.keys()] : runs.find(({ name }) => name === run)?.tags;
  if (!indices) throw failure('KeyError', 'UNKNOWN_RUN', `there is no run "${run}"`);
  return indices.toSorted((a, b) => a - b).map((index) => ({ ...tags[index] }));
}
