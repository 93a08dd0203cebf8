/** Which of a run's other scalars behave unusually around a step. */
import { analysisCore } from '../../core/analysis.js';
import type { Curve, Unusual } from '../../protocol/data.js';
import type { Request } from '../../protocol/queries.js';
import { type Ask, expect } from './host.js';
import { hasExpression } from './is-analysed.js';
import { scalarTagsOf } from './spans.js';
import type { Sources } from './sources.js';

/** In points of the tag that was asked about. A tag with few points that near is read again from farther around. */
const REACHES = [150, 15_000];
const ENOUGH_POINTS = 100;
/** So that a site or a Parquet file need not have every series in memory at once. */
const TAGS_AT_ONCE = 250;

export async function explain(request: Request<'explain'>, sources: Sources, ask: Ask): Promise<Unusual[]> {
  const { run, step, options: { x, joins } = {} } = request;
  expect(Number.isFinite(step), 'step to be a finite number');
  const own = hasExpression(request) ? { expression: request.expression } : { tag: request.tag };
  // A line would be empty where the run lacks the tag, and that is an error here.
  await sources.scalars(run, own);
  const { curves } = await ask({ type: 'curves', lines: [{ run, ...own }], options: { x, joins } });
  const spacing = analysisCore().spacingNear(curves[0].x, step);
  const [tags] = await scalarTagsOf([run], sources);
  const found: Unusual[] = [];

  async function judge(tags: string[], [points, ...farther]: number[]): Promise<void> {
    const reach = spacing > 0 ? points * spacing : Number.MAX_VALUE / 4;
    const options = { x, joins, range: [step - reach, step + reach] } as const;
    const { curves } = await ask({ type: 'curves', lines: tags.map((tag) => ({ run, tag })), options });
    const isSparse = ({ x, counts }: Curve) => farther.length > 0 && x.length < Math.min(ENOUGH_POINTS, counts.kept);
    for (const [i, curve] of curves.entries()) {
      if (isSparse(curve)) continue;
      const spike = analysisCore().spikeNear(curve.x, curve.y, step, spacing) as Omit<Unusual, 'tag'> | undefined;
      if (spike) found.push({ tag: tags[i], ...spike });
    }
    const sparse = tags.filter((_, i) => isSparse(curves[i]));
    if (sparse.length > 0) await judge(sparse, farther);
  }

  const others = tags.filter((tag) => tag !== own.tag);
  for (let from = 0; from < others.length; from += TAGS_AT_ONCE) {
    await judge(others.slice(from, from + TAGS_AT_ONCE), REACHES);
  }
  return found.sort((a, b) => b.score - a.score || a.step - b.step);
}
