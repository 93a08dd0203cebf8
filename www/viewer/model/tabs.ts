/** Which tabs there are, and which is open. */
import type { Kind } from '../../protocol/data.js';
import { type Card, cardsByTab, customCards, interest, type Tags } from './cards.js';
import type { Contents } from './contents.js';
import { matching } from './match.js';
import { memo } from './memo.js';
import { MODEL_METRICS } from './promote.js';
import type { View } from './view.js';

export interface Tab {
  id: string;
  name: string;
  /** A panel has none. */
  cards?: readonly Card[];
  /** What the cards' titles may leave out. */
  prefix?: string;
}

/** A tab that is not made of cards. */
export interface PanelTab {
  /** Views store it, as the open tab and as the key of the panel's settings. */
  id: string;
  title: string;
  /** Whether there is something to show. It is asked on every change, so it should be quick. */
  applies(contents: Contents): boolean;
}

export interface Tabs {
  all: Tab[];
  open: Tab | undefined;
  searchError?: string;
}

export const tagTab = (name: string): string => `tag:${name}`;

const ofKind = (cards: readonly Card[], kind: Kind | 'all') =>
  kind === 'all' ? cards : cards.filter((card) => card.kind === kind);

function mostUseful(tabs: Tab[]): Tab | undefined {
  const score = ({ id, cards = [] }: Tab) => {
    if (id === 'pinned' || id === tagTab(MODEL_METRICS)) return Infinity;
    const scalars = cards.filter(({ kind }) => kind === 'scalar').slice(0, 200);
    const best = Math.max(-2, ...scalars.map(({ path }) => interest(path)));
    return id.startsWith('tag:') ? best + Math.min(scalars.length, 12) / 20 : id === 'runs' || id === 'other' ? -4 : -3;
  };
  const scores = tabs.map(score);
  return tabs[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), -Infinity))];
}

export function createTabber(panels: readonly PanelTab[]): (contents: Contents, tags: Tags, view: View) => Tabs {
  const [grouped, customOf] = [memo(cardsByTab), memo(customCards)];
  const everyCard = memo((groups: Map<string, Card[]>, custom: Card[]) => [...[...groups.values()].flat(), ...custom]);
  const tagTabs = memo((groups: Map<string, Card[]>, kind: View['kind']) =>
    Array.from(groups, ([name, cards]): Tab => ({
      id: tagTab(name),
      name: name || 'General',
      cards: ofKind(cards, kind),
      prefix: name && cards.length > 1 ? `${name}/` : '',
    })).filter(({ cards }) => cards?.length),
  );
  const pinned = memo((cards: Card[], pins: string[], kind: View['kind']) =>
    ofKind(
      pins.flatMap((id) => cards.find((card) => card.id === id) ?? []),
      kind,
    ),
  );
  const found = memo((cards: Card[], search: string, kind: View['kind']) =>
    // A promoted tag is also found by its original name.
    matching(search, ofKind(cards, kind), ({ path, series }) => [path, ...series.map(({ tag }) => tag)]),
  );
  /** Once a load has ended, new tags no longer move the user to another tab. */
  let chosen: string | undefined;

  return (contents, tags, view) => {
    const { catalog, facts, partial } = contents;
    const kind = tags.kinds.includes(view.kind as Kind) ? view.kind : 'all';
    const [groups, custom] = [grouped(catalog, view.promoted), customOf(facts, tags)];
    const cards = everyCard(groups, custom);
    const [pins, search] = [pinned(cards, view.pins, kind), view.search ? found(cards, view.search, kind) : undefined];
    const all = [
      search && { id: 'search', name: 'Search', cards: search.items },
      pins.length > 0 && { id: 'pinned', name: 'Pinned', cards: pins },
      ...tagTabs(groups, kind),
      custom.length > 0 && ['all', 'scalar'].includes(kind) && { id: 'custom', name: 'Custom charts', cards: custom },
      catalog.runs.length > 0 && { id: 'runs', name: 'Runs table' },
      ...panels.filter((panel) => panel.applies(contents)).map(({ id, title }) => ({ id, name: title })),
      catalog.tags.some(({ kind }) => kind === 'other') && { id: 'other', name: 'Not drawn' },
    ].filter((tab): tab is Tab => Boolean(tab));
    const byId = (wanted: string | undefined) => all.find(({ id }) => id === wanted);
    const open = byId('search') ?? byId(view.tab) ?? byId(chosen) ?? mostUseful(all);
    if (!partial && !search && open?.cards) chosen = open.id;
    return { all, open, searchError: search?.error };
  };
}
