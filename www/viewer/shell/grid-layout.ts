/** Where each card of a tab goes. Sizes are known beforehand, so only the cards on screen need to exist. */
import { runsWith } from '../cards/shared/card.js';
import { MAX_RUNS } from '../cards/shared/stepper.js';
import type { Card } from '../model/cards.js';
import type { Subject } from '../model/groups.js';
import type { ChartSettings, View } from '../model/view.js';
import type { Context } from '../ui/context.js';

/** A card, or for histograms and text, one run's. */
export interface Cell {
  key: string;
  card: Card;
  subject?: Subject;
  /** How many runs an image or audio card has side by side. */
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
const SIZES = { small: [270, 200], medium: [350, 262], large: [520, 360] };

/** Cards that none of the selected runs has are left out. */
export function cellsOf(cards: readonly Card[], tags: Context['tags'], drawnRuns: Context['drawnRuns']): Cell[] {
  const present = new Set<number | undefined>();
  for (const { runs } of drawnRuns) for (const index of runs[0].tags) present.add(index);
  return cards.flatMap((card): Cell | Cell[] => {
    const { id, kind, series } = card;
    if (!series.some(({ tag }) => present.has(tags.indexOf(kind, tag)))) return [];
    if (kind === 'scalar' || kind === 'prCurve') return { key: id, card, runs: 1 };
    const subjects = runsWith({ tags, drawnRuns }, card);
    if (kind === 'image' || kind === 'audio') return { key: id, card, runs: Math.min(subjects.length, MAX_RUNS) };
    return subjects.map((subject) => ({ key: JSON.stringify([id, subject.label]), card, subject, runs: 1 }));
  });
}

export function place(
  cells: Cell[],
  charts: ChartSettings[],
  size: View['size'],
  room: number,
  screen: number,
): { placed: Placed[]; height: number } {
  const expanded = new Set(charts.filter((chart) => chart.expanded).map(({ id }) => id));
  const [least, usual] = SIZES[size];
  // A few cards share the whole width, but one alone does not grow past two columns' worth.
  const fitting = Math.max(1, Math.floor((room - GAP) / (least + GAP)));
  const columns = Math.min(
    fitting,
    Math.max(
      2,
      cells.reduce((sum, { runs }) => sum + runs, 0),
    ),
  );
  const pitch = (room - GAP) / columns;
  const rowHeight = Math.round(usual * Math.min(1.3, Math.max(1, pitch / least / 1.15)));
  const placed: Placed[] = [];
  let [column, top, bottom] = [0, 0, 0];
  for (const cell of cells) {
    const isLarge = expanded.has(cell.card.id);
    const perColumn = cell.card.kind === 'image' && !isLarge && cell.runs > columns ? 2 : 1;
    const span = isLarge ? columns : Math.min(columns, Math.ceil(cell.runs / perColumn));
    const inner = Math.min(cell.runs, span * perColumn);
    const rows = Math.ceil(cell.runs / inner);
    const content = 76 + rows * (cell.card.kind === 'audio' ? 70 : Math.round(pitch / perColumn / 1.2));
    const height = Math.max(isLarge ? Math.max(rowHeight, screen - 2 * GAP) : rowHeight, rows > 1 ? content : 0);
    if (column + span > columns) [column, top] = [0, bottom];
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
