/** The catalog's tags as cards, in tabs. */
import { groupBy } from '../../base/collections.js';
import { groupTags } from '../../lib/metrics.js';
import type { Catalog } from '../../protocol/state.js';
import { type CardDefinition, shows } from './card-definition.js';
import { promote } from './promote.js';

/** One of the tags on a card. A margin chart's has two more, for the edges of its band. */
export interface CardTag {
  tag: string;
  label: string;
  margin?: [lower: string, upper: string];
}

export interface Card {
  /** Views store it. */
  id: string;
  definition: CardDefinition;
  /** Its tag, unless the definition joins tags. */
  path: string;
  tags: CardTag[];
  /** Why it lacks some of what it was meant to show. Such a card is listed even if it has nothing. */
  warnings?: string[];
  /** It has all that a search found. It fills the tab, and cannot be pinned. */
  isOfSearch?: boolean;
}

export function newCard(definition: CardDefinition, path: string, tags: CardTag[]): Card {
  return { id: `${definition.id}:${path}`, definition, path, tags };
}

/** The cards that a card's promoted tags had. */
export function beforePromotion({ id, definition, path, tags }: Card): Card[] {
  const moved = id.startsWith(`${definition.id}:`) ? tags.filter(({ tag }) => tag !== path) : [];
  return moved.map(({ tag }) => newCard(definition, tag, [{ tag, label: tag }]));
}

/** With other paths promoted, the pins of charts that are gone pass to the charts that their tags go back to. */
export function movedPins(
  catalog: Catalog,
  definitions: readonly CardDefinition[],
  { pins, promoted }: { pins: readonly string[]; promoted: readonly string[] },
  next: readonly string[],
): string[] {
  const cardsWith = (paths: readonly string[]) =>
    new Map(definitions.flatMap((definition) => cardsOf(definition, catalog, paths)).map((card) => [card.id, card]));
  const before = cardsWith(promoted);
  const after = cardsWith(next);
  const moved = pins.flatMap((id) => {
    const card = before.get(id);
    const originals = card && !after.has(id) ? beforePromotion(card) : [];
    return originals.length > 0 ? originals.map((original) => original.id) : id;
  });
  return [...new Set(moved)];
}

function cardsOf(definition: CardDefinition, catalog: Catalog, promoted: readonly string[]): Card[] {
  const tags = catalog.tags.filter((tag) => shows(definition, tag)).map(({ tag }) => tag);
  const moved = promote(tags, definition.joinsTags ? promoted : []);
  const cards = new Map<string, Card>();
  for (const tag of tags) {
    for (const { path, label } of moved.get(tag) ?? [{ path: tag, label: tag }]) {
      const card = cards.get(path) ?? newCard(definition, path, []);
      card.tags.push({ tag, label });
      cards.set(path, card);
    }
  }
  // Training comes before evaluation, as its path was promoted first, and so gets the solid line.
  const order = ({ label }: CardTag) => promoted.indexOf(label);
  for (const card of cards.values()) card.tags.sort((a, b) => order(a) - order(b));
  return [...cards.values()];
}

/** By first path segment. Within a tab, each definition's cards stay together, and those that compare runs lead. */
export function cardsByTab(
  catalog: Catalog,
  definitions: readonly CardDefinition[],
  promoted: readonly string[],
): Map<string, Card[]> {
  const ranked = definitions.toSorted((a, b) => Number(b.runs === 'together') - Number(a.runs === 'together'));
  const cards = ranked.flatMap((definition) => cardsOf(definition, catalog, promoted));
  const byPath = groupBy(cards, ({ path }) => path);
  const inOrder = (paths: string[]) =>
    paths
      .flatMap((path) => byPath.get(path) ?? [])
      .sort((a, b) => ranked.indexOf(a.definition) - ranked.indexOf(b.definition));
  return new Map(Array.from(groupTags(byPath.keys()), ([name, paths]) => [name, inOrder(paths)]));
}
