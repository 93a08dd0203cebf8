/** The numbers behind a scalar chart. */
import { combinedCsv } from '../../../export/combined.js';
import { exportPoints } from '../../../export/points.js';
import type { ChartOptions } from '../../../protocol/queries.js';
import type { CardTag } from '../../model/cards.js';
import { hasTag, specOf, withResults } from '../../model/runs.js';
import type { Context } from '../../ui/context.js';
import { planTraces } from './lines.js';

/** Every point of each run. */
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

export function hasGroups({ drawn, tags }: Context, cardTags: CardTag[]): boolean {
  const indices = cardTags.map(({ tag }) => tags.indexOf('scalar', tag));
  return drawn.some(({ isGroup, runs }) => isGroup && runs.some((run) => indices.some((index) => hasTag(run, index))));
}

/** The centres and bands that the chart draws. A run that is in no group is a group of one. */
export function groupsCsv(
  { backend, drawn, tags }: Context,
  cardTags: CardTag[],
  options: ChartOptions,
  signal: AbortSignal,
): AsyncIterable<string> {
  const lines = cardTags.flatMap((cardTag) =>
    drawn.flatMap((subject) => {
      const runs = subject.runs.filter((run) => hasTag(run, tags.indexOf('scalar', cardTag.tag)));
      if (runs.length === 0) return [];
      return [cardTag.tag, ...(cardTag.margin ?? [])].map((tag) => ({
        group: subject.fullName,
        runs: runs.map((run) => specOf(run, tags.indexOf('scalar', tag))),
        tag,
      }));
    }),
  );
  return combinedCsv(backend, lines, options, signal);
}
