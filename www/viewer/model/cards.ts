/** The catalog's tags as cards, in tabs. */
import { groupBy } from '../../base/collections.js';
import { groupTags } from '../../lib/metrics.js';
import type { Kind } from '../../protocol/data.js';
import type { Catalog, RunFacts } from '../../protocol/state.js';
import { matching } from './match.js';
import { promote } from './promote.js';

/** One of the tags on a card. A margin chart's has two more, for the edges of its band. */
export interface Series {
  tag: string;
  label: string;
  margin?: [lower: string, upper: string];
}

export interface Card {
  id: string;
  kind: Exclude<Kind, 'other'>;
  path: string;
  series: Series[];
}

export interface Tags {
  indexOf(kind: Kind, tag: string): number | undefined;
  scalars: string[];
  kinds: Kind[];
  /** The tags to offer on one chart with this one, such as val/loss for train/loss. */
  siblings(tag: string): string[];
}

const SPLIT = 'train|training|val|valid|validation|eval|evaluation|test';
const SPLIT_LAST = new RegExp(`^(.+)[/_](?:${SPLIT})$`, 'i');
const SPLIT_FIRST = new RegExp(`^(?:${SPLIT})_`, 'i');
/** More tags than this with one ending are layers or classes, not splits. */
const MAX_SIBLINGS = 8;

function family(tag: string): string {
  const stem = SPLIT_LAST.exec(tag)?.[1];
  if (stem !== undefined) return `stem ${stem}`;
  return `rest ${tag.includes('/') ? tag.slice(tag.indexOf('/') + 1) : tag.replace(SPLIT_FIRST, '').replace(/_(epoch|step)$/, '')}`;
}

export function indexTags({ tags }: Catalog): Tags {
  const indices = new Map(tags.map(({ kind, tag }, i) => [`${kind}:${tag}`, i]));
  const scalars = tags.filter(({ kind }) => kind === 'scalar').map(({ tag }) => tag);
  let families: Map<string, string[]> | undefined;
  return {
    indexOf: (kind, tag) => indices.get(`${kind}:${tag}`),
    scalars,
    kinds: [...new Set(tags.map(({ kind }) => kind))].filter((kind) => kind !== 'other'),
    siblings(tag) {
      const members = (families ??= groupBy(scalars, family)).get(family(tag)) ?? [];
      return members.length <= MAX_SIBLINGS && members.includes(tag) ? members.filter((other) => other !== tag) : [];
    },
  };
}

const KIND_ORDER: Kind[] = ['scalar', 'prCurve', 'histogram', 'image', 'audio', 'text'];

/** By first path segment. Within a tab, kinds stay together. */
export function cardsByTab({ tags }: Catalog, promoted: readonly string[]): Map<string, Card[]> {
  const moved = promote(
    tags.filter(({ kind }) => kind === 'scalar').map(({ tag }) => tag),
    promoted,
  );
  const cards = new Map<string, Card>();
  for (const { tag, kind } of tags) {
    if (kind === 'other') continue;
    for (const { path, label } of (kind === 'scalar' && moved.get(tag)) || [{ path: tag, label: tag }]) {
      const id = `${kind}:${path}`;
      if (!cards.has(id)) cards.set(id, { id, kind, path, series: [] });
      cards.get(id)?.series.push({ tag, label });
    }
  }
  const byPath = groupBy(cards.values(), ({ path }) => path);
  // Training comes before evaluation, as its path was promoted first, and so gets the solid line.
  const order = ({ label }: Series) => promoted.indexOf(label);
  for (const { series } of cards.values()) if (series.length > 1) series.sort((a, b) => order(a) - order(b));
  const inOrder = (paths: string[]) =>
    paths
      .flatMap((path) => byPath.get(path) ?? [])
      .sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
  return new Map(Array.from(groupTags(byPath.keys()), ([name, paths]) => [name, inOrder(paths)]));
}

/** The charts of the runs' custom-scalar layouts. Of those with one title, the first counts. */
export function customCards(facts: readonly RunFacts[], { scalars }: Tags): Card[] {
  const cards = new Map<string, Card>();
  for (const category of facts.flatMap(({ layout }) => layout)) {
    for (const { title, multiline, margin } of category.charts) {
      const path = `${category.title}/${title}`;
      if (cards.has(path)) continue;
      // TensorBoard matches these from the start of the tag, and minds their case.
      const tags = new Set(multiline.flatMap((pattern) => matching(`(?-i)^(?:${pattern})`, scalars, String).items));
      const margins = margin.map(({ value, lower, upper }): Series => ({
        tag: value,
        label: value,
        margin: [lower, upper],
      }));
      cards.set(path, {
        id: `custom:${path}`,
        kind: 'scalar',
        path,
        series: [...Array.from(tags, (tag) => ({ tag, label: tag })), ...margins],
      });
    }
  }
  return [...cards.values()];
}

/** How likely a tag is to be what the user came to see. */
export function interest(tag: string): number {
  const leaf = tag.slice(tag.lastIndexOf('/') + 1);
  const telling = /loss|acc|reward|rew_|return|error|score|perplexity|(^|[/_])(f1|auc|map|bleu|ppl|wer)/i;
  // Results logged with hyperparameters are single points.
  if (/^(hp_metric$|hparams?\/)/.test(tag)) return -1;
  if (!telling.test(tag)) return 0;
  const plain =
    /^((train|val|eval|test|epoch)_)?(loss|acc|accuracy|reward|ep_rew_mean|episode_(reward|return)_mean)$/i.test(leaf);
  return (
    1 +
    Number(telling.test(leaf) || /^loss\//i.test(tag)) +
    Number(plain) +
    Number(/val|test/i.test(tag)) / 2 -
    Number(/total_|policy|_(max|min|std)$/.test(tag))
  );
}
