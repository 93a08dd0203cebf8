/** The metrics that runs are most likely to be ranked by. */
import { metricOf } from '../../model/brushes.js';
import { interest, leafOf } from '../../model/interest.js';
import type { Run } from '../../model/runs.js';
import type { Tags } from '../../model/tags.js';

const anyWord = (words: string) => new RegExp(`(^|[^a-z])(${words})($|[^a-z])`, 'i');

/** Schedules, speeds and counters. */
const NO_RESULT = anyWord(
  'lr|learning.rate|momentum|decay|scale|accum\\w*|grad\\w*|norm|sps|fps|speed|throughput|per.sec(ond)?|flos|flops|' +
    'time|runtime|timestamp|elapsed|duration|seconds|memory|mem|gpu|cpu|count|num|size|length|len|tokens|samples|done|pid',
);
const COUNTER =
  /^((global|total|train|n)_)?(step|epoch|iter|iteration|timestep|update|episode)s?(_total)?$|training_iteration|_since_restore$/i;
const HELD_OUT = anyWord('val|valid|validation|eval|evaluation|test|dev');
/** What `add_hparams` logs is the score that the user chose for the trial. */
const FINAL = /^hparams?\/|(^|[/_])(final|best)[/_]/i;
const RETURN = /return|reward|rew_mean|success/i;

const isScore = (tag: string) => /loss|acc(?!um)|error|score|reward|return|ppl|perplexity/i.test(leafOf(tag));

/** Below 0 for what says nothing of how well a run did. */
export function merit(tag: string): number {
  const leaf = leafOf(tag);
  const isBookkeeping = NO_RESULT.test(leaf) || COUNTER.test(leaf) || (NO_RESULT.test(tag) && !isScore(tag));
  if (isBookkeeping && !(isScore(tag) && !/scale|weight|time|grad/i.test(leaf))) return -2;
  // Lightning logs -1 under this name unless it is told otherwise.
  if (tag === 'hp_metric') return -1;
  let score = Math.max(0, interest(tag.replace(/^hparams?\//, '')));
  if (FINAL.test(tag)) score += 5;
  else if (HELD_OUT.test(tag)) score += 3;
  // In reinforcement learning, losses say little.
  if (RETURN.test(leaf)) score += 3;
  return score;
}

/** The best two, best first. One that few runs have comes late. */
export function usualMetrics(tags: Tags, runs: readonly Run[]): string[] {
  const holders = new Map<number | undefined, number>();
  for (const run of runs) for (const index of run.tags) holders.set(index, (holders.get(index) ?? 0) + 1);
  const counts = tags.scalars.map((tag) => holders.get(tags.indexOf('scalar', tag)) ?? 0);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  const scored = tags.scalars.map((tag, i) => {
    const score = merit(tag);
    return { tag, score: score > 0 && counts[i] < most / 2 ? score / 4 : score };
  });
  const [best, ...rest] = scored.sort((a, b) => b.score - a.score);
  if (!best) return [];
  const isLoss = (tag: string) => /loss/i.test(tag);
  // A loss and an accuracy say more than two losses.
  const second = rest.find(({ tag, score }) => score > 0 && isLoss(tag) !== isLoss(best.tag)) ?? rest.at(0);
  return second && second.score >= Math.min(0, best.score) ? [best.tag, second.tag] : [best.tag];
}

/** The usual metrics, and those that the view sorts by or ends the parallel coordinates in. */
export function withNamed(usual: string[], tags: Tags, ...columnIds: string[]): string[] {
  const named = columnIds.flatMap((id) => metricOf(id)?.tag ?? []);
  const more = named.filter((tag) => !usual.includes(tag) && tags.indexOf('scalar', tag) !== undefined);
  return more.length > 0 ? [...new Set([...usual, ...more])] : usual;
}
