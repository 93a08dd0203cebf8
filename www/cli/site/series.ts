import { groupBy } from '../../base/collections.js';
import { byCodePoint } from '../../export/slice.js';
import type { Kind } from '../../protocol/data.js';
import type { Reply, Request } from '../../protocol/queries.js';
import type { SiteSeries } from '../../protocol/site.js';
import type { Catalog } from '../../protocol/state.js';

export type Ask = <Asked extends Request>(request: Asked) => Promise<Reply<Asked>>;

export interface SeriesOfSite {
  run: string;
  repeats: number;
  tag: string;
  /** Among the catalog's tags. */
  tagIndex: number;
  kind: Kind;
  /** What the index says of it, which is filled in as it is written. */
  entry: SiteSeries;
}

/** `entries` are in the catalog's order. `byTag` has a list for each tag, and is in the order of an export. */
export function listSeries({ runs, tags }: Catalog): { entries: SiteSeries[][]; byTag: SeriesOfSite[][] } {
  const all = runs.map(({ name: run, repeats, tags: indices }) =>
    indices.map((tagIndex): SeriesOfSite => {
      const { tag, kind } = tags[tagIndex];
      return { run, repeats, tag, tagIndex, kind, entry: { count: 0 } };
    }),
  );
  const sorted = all.flat().sort((a, b) => byCodePoint(a.tag, b.tag) || byCodePoint(a.run, b.run));
  return {
    entries: all.map((ofRun) => ofRun.map(({ entry }) => entry)),
    byTag: [...groupBy(sorted, ({ tagIndex }) => tagIndex).values()],
  };
}
