/** Settings in JSON, as Python writes it. */
import { mentionsSecret } from './secrets.js';

/** A string, which may lack its end, or one of the numbers that Python writes and JSON lacks. */
const STRING_OR_WORD = /"[^"\\]*(?:\\.[^"\\]*)*"?|\b(?:Infinity|NaN)\b/g;
const NAN = '\0NaN';
const IN_JSON = new Map([
  ['Infinity', '1e999'],
  ['NaN', JSON.stringify(NAN)],
]);

/** The error never quotes the text, as those of `JSON.parse` do. */
export function parseJson(text: string): unknown {
  if (text.trim() === '') return null;
  const isPythons = /Infinity|NaN/.test(text);
  const strict = isPythons ? text.replace(STRING_OR_WORD, (token) => IN_JSON.get(token) ?? token) : text;
  const revive = (_: string, value: unknown) => (value === NAN ? NaN : value);
  try {
    return JSON.parse(strict, isPythons ? revive : undefined);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new SyntaxError('it is nested too deeply', { cause: error });
    const position = /in JSON at position (\d+)/.exec(error.message)?.[1];
    const line = position === undefined ? '' : `line ${strict.slice(0, Number(position)).split('\n').length}: `;
    throw new SyntaxError(`${line}it is not valid JSON`, { cause: error });
  }
}

/** Lists under every name, or maps with the same keys, as pandas writes its columns. */
function areColumns(text: string): boolean {
  let columns: unknown[];
  try {
    columns = Object.values(parseJson(text) as object);
  } catch (error) {
    // Reading it as settings reports the fault.
    if (error instanceof SyntaxError) return false;
    throw error;
  }
  if (columns.length === 0 || !columns.every((column) => column instanceof Object)) return false;
  if (columns.every(Array.isArray)) return columns.every((column) => column.length > 1);
  const rowsOf = (column: object) => Object.keys(column).join();
  return /^\d+,\d/.test(rowsOf(columns[0])) && new Set(columns.map(rowsOf)).size === 1;
}

/**
 * Whether the text is shaped like a table of several rows, and not like one map of settings. A table is served as it
 * is, so text that mentions a secret is never one.
 */
export function holdsRows(text: string): boolean {
  const start = text.trimStart();
  const isJsonLines = /^\{.*\}\s*\n\{/.test(start);
  const hasRows = start.startsWith('[') || isJsonLines || (start.startsWith('{') && areColumns(start));
  return hasRows && !mentionsSecret(text);
}
