/** Where each card of a tab goes. Sizes are known beforehand, so only the cards on screen need to exist. */
import { runsWith } from '../cards/shared/card.js';
import { MAX_RUNS } from '../cards/shared/stepper.js';
import type { Card } from '../model/cards.js';
import type { Facet } from '../model/facets.js';
import type { Subject } from '../model/groups.js';
import type { ChartSettings, View } from '../model/view.js';
import type { Context } from '../ui/context.js';

/** A card, or one run's if its definition keeps runs apart. */
export interface Cell {
  key: string;
  card: Card;
  subject?: Subject;
  /** An index into the facets, if its tag has a chart for each. */
  facet?: number;
  /** How many tiles it has side by side. */
  runs: number;
}

export interface Placed extends Cell {
  left: number;
  top: number;
  width: number;
  height: number;
  /** Of runs, inside the card. */
  columns: number;
}

const GAP = 12;
const SIZES = {
  small: { leastWidth: 270, usualHeight: 200 },
  medium: { leastWidth: 350, usualHeight: 262 },
  large: { leastWidth: 520, usualHeight: 360 },
};
/** Of a card with tiles: its title and its slider. */
const FRAME_HEIGHT = 76;

export const expandedIds = (charts: ChartSettings[]): string[] =>
  charts.filter(({ expanded }) => expanded).map(({ id }) => id);

/** Cards that none of the selected runs has are left out, unless they have a warning to give. */
export function cellsOf(cards: readonly Card[], tags: Context['tags'], drawnRuns: Context['drawnRuns']): Cell[] {
  const present = new Set<number | undefined>();
  for (const { runs } of drawnRuns) for (const index of runs[0].tags) present.add(index);
  return cards.flatMap((card): Cell | Cell[] => {
    const { id, definition } = card;
    if (!card.warnings && !card.tags.some(({ tag }) => present.has(tags.indexOf(definition.kind, tag)))) return [];
    if (definition.runs === 'together') return { key: id, card, runs: 1 };
    const subjects = runsWith({ tags, drawnRuns }, card);
    if (definition.runs !== 'apart') return { key: id, card, runs: Math.min(subjects.length, MAX_RUNS) };
    return subjects.map((subject) => ({ key: JSON.stringify([id, subject.fullName]), card, subject, runs: 1 }));
  });
}

/** A scalar's card becomes one for each facet that has it. */
export function facetedCells(cells: Cell[], tags: Context['tags'], facets: readonly Facet[]): Cell[] {
  if (facets.length === 0) return cells;
  const cards = cells.map(({ card }) => card).filter(({ definition }) => definition.kind === 'scalar');
  const held = facets.map(({ drawnRuns }) => new Set(cellsOf(cards, tags, drawnRuns).map(({ card }) => card)));
  return cells.flatMap((cell) => {
    const own = [...held.keys()].filter((facet) => held[facet].has(cell.card));
    return own.length > 0 ? own.map((facet) => ({ ...cell, facet, key: `${cell.key} ${facets[facet].name}` })) : cell;
  });
}

export function place(
  cells: Cell[],
  charts: ChartSettings[],
  size: View['size'],
  room: number,
  screen: number,
): { placed: Placed[]; height: number } {
  const expanded = new Set(expandedIds(charts));
  const { leastWidth, usualHeight } = SIZES[size];
  // A few cards share the whole width, but one alone does not grow past two columns' worth.
  const fitting = Math.max(1, Math.floor((room - GAP) / (leastWidth + GAP)));
  const wanted = cells.reduce((sum, { runs }) => sum + runs, 0);
  const columns = Math.min(fitting, Math.max(2, wanted));
  const pitch = (room - GAP) / columns;
  const rowHeight = Math.round(usualHeight * Math.min(1.3, Math.max(1, pitch / leastWidth / 1.15)));
  const placed: Placed[] = [];
  let column = 0;
  let top = 0;
  let bottom = 0;
  for (const cell of cells) {
    const isLarge = expanded.has(cell.card.id) || (cell.card.isOfSearch === true && cell.facet === undefined);
    const { runs } = cell.card.definition;
    const tiles = typeof runs === 'object' ? runs : undefined;
    const perColumn = tiles && !isLarge && cell.runs > columns ? tiles.perColumn : 1;
    const span = isLarge ? columns : Math.min(columns, Math.ceil(cell.runs / perColumn));
    const inner = Math.min(cell.runs, span * perColumn);
    const rows = Math.ceil(cell.runs / inner);
    const content = tiles && rows > 1 ? FRAME_HEIGHT + rows * tiles.height(pitch / perColumn) : 0;
    const height = Math.max(isLarge ? Math.max(rowHeight, screen - 2 * GAP) : rowHeight, content);
    if (column + span > columns) {
      column = 0;
      top = bottom;
    }
    placed.push({
      ...cell,
      left: Math.round(GAP + column * pitch),
      top,
      width: Math.round(span * pitch - GAP),
      height,
      columns: inner,
    });
    column += span;
    bottom = Math.max(bottom, top + height + GAP);
  }
  return { placed, height: bottom };
}
