/** Several figures as one picture, with one legend and one caption. */
import type { Figure } from './figure.js';
import { compose, type Picture, type Sheet, withCaption } from './picture.js';

const CELL = { width: 400, plotHeight: 220 };
const TITLE_HEIGHT = 26;

export function composeGrid(title: string, cells: { title: string; figure: Figure }[], sheet: Sheet): Picture {
  const columns = cells.length <= 3 ? cells.length : Math.ceil(Math.sqrt(cells.length));
  const pictures = cells.map((cell) =>
    compose(cell.title, { ...cell.figure, legend: [], notes: [] }, { ...sheet, ...CELL }),
  );
  const rowHeight = pictures[0].height - 12;
  const parts = pictures.map((picture, i) => ({
    picture,
    left: (i % columns) * CELL.width,
    top: TITLE_HEIGHT + Math.floor(i / columns) * rowHeight,
  }));
  const width = columns * CELL.width;
  const keys = new Map(cells.flatMap(({ figure }) => figure.legend).map((key) => [key.label, key]));
  const notes = new Set(cells.flatMap(({ figure }) => figure.notes));
  const grid: Picture = {
    title,
    ink: sheet.ink,
    width,
    height: TITLE_HEIGHT + Math.ceil(cells.length / columns) * rowHeight + 8,
    box: { left: 48, top: 0, width: width - 76, height: 0 },
    under: [],
    data: [],
    over: [],
    texts: [{ text: title, x: width / 2, y: 22, anchor: 'middle', size: 16, bold: true }],
    parts,
  };
  return withCaption(grid, { legend: [...keys.values()], notes: [...notes] }, sheet);
}
