/** When each run began and ended, by its scalars. */
import { inParallel } from '../../base/collections.js';
import type { AnyCurveOptions, Curve, Span } from '../../protocol/data.js';
import type { Request, RunRef } from '../../protocol/queries.js';
import { type Ask, expect } from './host.js';
import type { Sources } from './sources.js';

/** Of a run with more, this many are looked at, evenly spread. */
const MOST_TAGS = 64;

export async function scalarTagsOf(runs: readonly RunRef[], sources: Sources): Promise<string[][]> {
  const catalog = await sources.ask({ type: 'catalog' });
  const indices = new Map(catalog.runs.map(({ name, tags }) => [name, tags]));
  return runs.map((run) => {
    const own = new Set(sources.jobsOf(run).flatMap((job) => indices.get(job) ?? []));
    const tags = [...own].sort((a, b) => a - b).map((index) => catalog.tags[index]);
    return tags.filter(({ kind }) => kind === 'scalar').map(({ tag }) => tag);
  });
}

/** A lone point counts only if there is no line, since a result may be added long after training. */
function spanOf(curves: Curve[]): [first: number, last: number] {
  const lines = curves.filter(({ counts }) => counts.kept > 1);
  const xs = (lines.length > 0 ? lines : curves).flatMap(({ x }) => [...x]);
  return xs.length > 0 ? [Math.min(...xs), Math.max(...xs)] : [NaN, NaN];
}

export async function spans({ runs, options }: Request<'spans'>, sources: Sources, ask: Ask): Promise<Span[]> {
  expect(Array.isArray(runs), 'runs to be a list');
  const tagsOf = await scalarTagsOf(runs, sources);
  const all: Span[] = [];
  await inParallel([...tagsOf.entries()], 4, async ([i, tags]) => {
    const stride = Math.ceil(tags.length / MOST_TAGS);
    const lines = tags.filter((_, place) => place % stride === 0).map((tag) => ({ run: runs[i] as RunRef, tag }));
    const rangeOf = async (own: AnyCurveOptions) =>
      spanOf((await ask({ type: 'curves', lines, options: { ...own, joins: options?.joins, pixels: 1 } })).curves);
    const [start, end] = await rangeOf({ x: 'wall', everyPoint: true });
    const [, lastStep] = await rangeOf({});
    all[i] = { start, end, lastStep };
  });
  return all;
}
