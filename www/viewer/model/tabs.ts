/** Which tabs there are, and which is open. */
import type { TagInfo } from '../../protocol/data.js';
import type { CardDefinition } from './card-definition.js';
import { beforePromotion, type Card, cardsByTab } from './cards.js';
import type { Contents } from './contents.js';
import { customCards } from './custom-cards.js';
import { interest, leafOf } from './interest.js';
import { type Matches, matching } from './match.js';
import { memo } from './memo.js';
import { MODEL_METRICS } from './promote.js';
import { isOnlyEmbeddings } from './run-sources.js';
import type { Tags } from './tags.js';
import type { View } from './view.js';

export interface Tab {
  id: string;
  name: string;
  /** A panel has none. */
  cards?: readonly Card[];
  /** What the cards' titles may leave out. */
  prefix?: string;
  /** For "Not drawn": the indices of its tags. */
  undrawn?: readonly number[];
}

/** A tab that is not made of cards. */
export interface PanelTab {
  /** Views store it, as the open tab and as the key of the panel's settings. */
  id: string;
  title: string;
  /** Whether there is something to show. It is asked on every change, so it should be quick. */
  applies(contents: Contents): boolean;
  /** For a panel that shows part of the logs themselves: the tags that it takes off "Not drawn". */
  takes?(tag: TagInfo): boolean;
}

export interface Tabs {
  all: Tab[];
  open: Tab | undefined;
  /** Another may take its place as more is loaded. */
  isTentative?: boolean;
  searchError?: string;
}

/** The ids of the viewer's own tabs, which views store. */
export const SEARCH_TAB = 'search';
export const PINNED_TAB = 'pinned';
export const RUNS_TAB = 'runs';
export const NOT_DRAWN_TAB = 'other';
const CUSTOM_TAB = 'custom';

export const tagTab = (name: string): string => `tag:${name}`;
export const isTagTab = ({ id }: Tab): boolean => id.startsWith('tag:');

/** With no definition, all of them. */
const only = (cards: readonly Card[], wanted: CardDefinition | undefined) =>
  wanted ? cards.filter(({ definition }) => definition === wanted) : cards;

function usefulness(tab: Tab): number {
  const { id, cards = [] } = tab;
  if (id === PINNED_TAB || id === tagTab(MODEL_METRICS)) return Infinity;
  if (id === RUNS_TAB || id === NOT_DRAWN_TAB) return -4;
  if (!isTagTab(tab) || id === tagTab('system')) return -3;
  const scalars = cards.filter(({ definition }) => definition.kind === 'scalar').slice(0, 200);
  const best = Math.max(-2, ...scalars.map(({ path }) => interest(path)));
  return best + Math.min(scalars.length, 12) / 20;
}

function mostUseful(tabs: Tab[]): Tab | undefined {
  const scores = tabs.map(usefulness);
  const highest = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return tabs[scores.indexOf(highest)];
}

function tagTabs(groups: Map<string, Card[]>, wanted: CardDefinition | undefined): Tab[] {
  const tabs = Array.from(groups, ([name, cards]) => ({
    id: tagTab(name),
    name: name || 'General',
    cards: only(cards, wanted),
    prefix: name && cards.length > 1 ? `${name}/` : '',
  }));
  return tabs.filter(({ cards }) => cards.length > 0);
}

/**
 * A chart that was pinned stays as it was when its tag is promoted. With `hadLeaves`, some runs' tags were once only the
 * last parts of what they are now.
 */
function pinnedCards(
  cards: Card[],
  pins: string[],
  wanted: CardDefinition | undefined,
  hadLeaves: boolean,
): readonly Card[] {
  const find = (among: Card[], id: string) => among.find((card) => card.id === id);
  const byLeaf = (id: string) =>
    cards.filter((card) => hadLeaves && `${card.definition.id}:${leafOf(card.path)}` === id);
  const pinned = pins.flatMap((id) => find(cards, id) ?? find(cards.flatMap(beforePromotion), id) ?? byLeaf(id));
  return only([...new Set(pinned)], wanted);
}

function foundCards(cards: Card[], search: string, wanted: CardDefinition | undefined, known: Tags): Matches<Card> {
  // A promoted tag is also found by its original name, and any tag by its display names.
  const namesOf = ({ definition, path, tags }: Card) => {
    const about = tags.flatMap(({ tag }) => known.about(definition.kind, tag));
    return [path, ...tags.map(({ tag }) => tag), ...about.flatMap(({ displayName }) => displayName || [])];
  };
  return matching(search, only(cards, wanted), namesOf);
}

export type Tabber = (contents: Contents, tags: Tags, view: View) => Tabs;

export function createTabber(definitions: readonly CardDefinition[], panels: readonly PanelTab[]): Tabber {
  const groupsOf = memo(cardsByTab);
  const customOf = memo(customCards);
  const everyCard = memo((groups: Map<string, Card[]>, custom: Card[]) => [...[...groups.values()].flat(), ...custom]);
  const tagTabsOf = memo(tagTabs);
  const pinnedOf = memo(pinnedCards);
  const foundOf = memo(foundCards);
  const narrowed = memo(only);
  /** Once a load has ended, new tags no longer move the user to another tab. */
  let chosen: string | undefined;
  /** Where a view that names no tab opened, and so where Back leads to. */
  let first: string | undefined;

  return (contents, tags, view) => {
    const { catalog, facts, partial } = contents;
    const wanted = tags.definitions.find(({ id }) => id === view.kind);
    const groups = groupsOf(catalog, definitions, view.promoted);
    const allCustom = customOf(facts, definitions, tags);
    const custom = narrowed(allCustom, wanted);
    const cards = everyCard(groups, allCustom);
    const pins = pinnedOf(
      cards,
      view.pins,
      wanted,
      facts.some(({ tracker }) => tracker?.formerRuns),
    );
    const search = view.search ? foundOf(cards, view.search, wanted, tags) : undefined;
    const shownPanels = panels.filter((panel) => panel.applies(contents));
    const isInPanel = (index: number) => shownPanels.some((panel) => panel.takes?.(catalog.tags[index]));
    const undrawn = tags.undrawn.filter((index) => !isInPanel(index));
    const all = [
      search && { id: SEARCH_TAB, name: 'Search', cards: search.items },
      pins.length > 0 && { id: PINNED_TAB, name: 'Pinned', cards: pins },
      ...tagTabsOf(groups, wanted),
      custom.length > 0 && { id: CUSTOM_TAB, name: 'Custom charts', cards: custom },
      catalog.runs.some((run) => !isOnlyEmbeddings(run, catalog)) && { id: RUNS_TAB, name: 'Runs table' },
      ...shownPanels.map(({ id, title }) => ({ id, name: title })),
      undrawn.length > 0 && { id: NOT_DRAWN_TAB, name: 'Not drawn', undrawn },
    ].filter((tab): tab is Tab => Boolean(tab));
    const byId = (id: string | undefined) => all.find((tab) => tab.id === id);
    const open = byId(SEARCH_TAB) ?? byId(view.tab || first) ?? byId(chosen) ?? mostUseful(all);
    if (!partial && !search && open?.cards) {
      chosen = open.id;
      if (!view.tab) first = open.id;
    }
    return { all, open, isTentative: partial && !view.tab && !search, searchError: search?.error };
  };
}
