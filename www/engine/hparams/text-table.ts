/** Hyperparameters that were logged as text: a table of names and values, as CleanRL writes it. */
import type { JsonValue } from '../../protocol/data.js';
import { withoutSecrets } from './secrets.js';
import type { Hparams } from './sets.js';

const WORDS = new Map<string, JsonValue>([
  ['True', true],
  ['true', true],
  ['False', false],
  ['false', false],
  ['None', null],
  ['null', null],
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

/** As Python prints a number, so `007` and a commit such as `12e4567` stay text. */
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?$/i;

function typed(cell: string): JsonValue {
  const word = WORDS.get(cell);
  if (word !== undefined) return word;
  const number = Number(cell);
  const isExact = /^-?\d+$/.test(cell) ? Number.isSafeInteger(number) : Number.isFinite(number);
  return NUMBER.test(cell) && isExact ? number : cell;
}

/** The line below the header of a table of two columns. */
const RULE = /^\|?:?-+:?\|:?-+:?\|?$/;

/** Writers do not escape a bar in a value, so a row is cut only at its first. */
function cellsOf(line: string): [string, string][] {
  const row = line.trim().replace(/^\||\|$/g, '');
  const bar = row.indexOf('|');
  return bar < 0 ? [] : [[row.slice(0, bar), row.slice(bar + 1)]];
}

function markdownRows(text: string): [string, string][] {
  const lines = text.split('\n');
  const rule = lines.findIndex((line) => RULE.test(line.replace(/\s/g, '')));
  if (rule < 0) return [];
  const end = lines.findIndex((line, i) => i > rule && line.trim() === '');
  return lines.slice(rule + 1, end < 0 ? undefined : end).flatMap(cellsOf);
}

function rowsOf(shape: number[], strings: string[]): [string, string][] {
  if (shape.length !== 2 || shape[1] !== 2) return strings.length === 1 ? markdownRows(strings[0]) : [];
  return Array.from({ length: shape[0] }, (_, row) => [strings[2 * row], strings[2 * row + 1]]);
}

/** From Markdown, or from a matrix of strings with two columns. Empty for any other text. */
export function tableHparams({ shape, strings }: { shape: number[]; strings: string[] }): Hparams {
  const named = rowsOf(shape, strings).filter(([name]) => name.trim() !== '');
  return withoutSecrets(Object.fromEntries(named.map(([name, cell]) => [name.trim(), typed(cell.trim())])));
}
