/** The numbers behind a scalar chart. */
import { exportPoints } from '../../../export/points.js';
import type { CardTag } from '../../model/cards.js';
import { withResults } from '../../model/runs.js';
import type { Context } from '../../ui/context.js';
import { planTraces } from './lines.js';

export function chartCsv(
  context: Context,
  cardTags: CardTag[],
  signal: AbortSignal,
): AsyncIterable<string | Uint8Array> {
  const { backend, view } = context;
  const runs = new Set(planTraces(cardTags, context).flatMap(({ runs }) => runs));
  const tags = new Set(cardTags.flatMap(({ tag, margin }) => [tag, ...(margin ?? [])]));
  if (typeof view.x === 'object') tags.add(view.x.tag);
  return exportPoints(backend, 'csv', { runs: withResults([...runs]), tags }, signal);
}
