/** A logged table, as a tensor of text with its header as the first row. */
import { failure } from '../../base/errors.js';
import { count } from '../../base/format.js';

/** Every step's table is held in memory. */
const MAX_CELLS = 10_000;
const MAX_CELL_LENGTH = 10_000;

function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'string') return cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH)}…` : cell;
  if (typeof cell === 'number') return String(cell);
  const { _type: type } = cell as { _type?: unknown };
  return typeof type === 'string' ? `(${type})` : cellText(JSON.stringify(cell));
}

export function tableText(columns: unknown, rows: unknown): { shape: number[]; strings: string[] } {
  if (!Array.isArray(columns) || !Array.isArray(rows) || !rows.every(Array.isArray)) {
    throw failure('ValueError', 'NOT_A_LOG', 'it is not a table with columns and rows');
  }
  const header: unknown[] = columns.slice(0, MAX_CELLS);
  const kept: unknown[][] = rows.slice(0, Math.floor(MAX_CELLS / Math.max(1, header.length)));
  if (kept.length < rows.length) kept.push([`… and ${count(rows.length - kept.length, 'more row')}`]);
  const strings = [header, ...kept].flatMap((row) => header.map((_, column) => cellText(row[column])));
  return { shape: [1 + kept.length, header.length], strings };
}
