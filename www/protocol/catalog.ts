import { failure } from '../base/errors.js';
import type { TagInfo } from './data.js';
import type { About, Catalog } from './state.js';

/** By tag, what the run says about it, or with no run the first that says something. */
function aboutTags({ about = [] }: Catalog, run: number | undefined): Map<number, About> {
  const said = run === undefined ? about.toReversed() : about.filter(({ runs }) => runs.includes(run));
  return new Map(said.map((entry) => [entry.tag, entry]));
}

/** The tags of one run, or of all, in natural order. */
export function tagsIn(catalog: Catalog, run?: string): TagInfo[] {
  const { runs, tags } = catalog;
  const place = run === undefined ? undefined : runs.findIndex(({ name }) => name === run);
  if (place === -1) throw failure('KeyError', 'UNKNOWN_RUN', `there is no run "${run}"`);
  const indices = place === undefined ? [...tags.keys()] : runs[place].tags;
  const about = aboutTags(catalog, place);
  const described = (index: number): TagInfo => {
    const { displayName, description } = about.get(index) ?? {};
    return { ...tags[index], ...(displayName && { displayName }), ...(description && { description }) };
  };
  return indices.toSorted((a, b) => a - b).map(described);
}
