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

/** A grid to search has lists too, but under such names as `steps` and `epochs`. */
const isStep = (name: string) => /^(_?step|global_step|round|iter|iteration|epoch)$/i.test(name);

/** Lists under every name, or maps with the same keys, as pandas writes its columns. */
function areColumns(text: string): boolean {
  let document: object;
  try {
    document = parseJson(text) as object;
  } catch (error) {
    // Reading it as settings reports the fault.
    if (error instanceof SyntaxError) return false;
    throw error;
  }
  const names = Object.keys(document);
  const columns: unknown[] = Object.values(document);
  if (columns.length === 0 || !columns.every((column) => column instanceof Object)) return false;
  if (columns.every(Array.isArray)) return columns.every((column) => column.length > 1) && names.some(isStep);
  const rowsOf = (column: object) => Object.keys(column).join();
  return /^\d+,\d/.test(rowsOf(columns[0])) && new Set(columns.map(rowsOf)).size === 1;
}

/** Whether the text is shaped like a table of several rows, and not like one map. */
function hasRows(text: string): boolean {
  const start = text.trimStart();
  const isJsonLines = /^\{.*\}\s*\n\{/.test(start);
  return start.startsWith('[') || isJsonLines || (start.startsWith('{') && areColumns(start));
}

/** A table is served as it is, so settings that mention a secret are never taken for one. */
export const holdsRows = (text: string): boolean => hasRows(text) && !mentionsSecret(text);

/** Such a file may be a log's first row, or settings under any name. */
const isOneMap = (text: string): boolean => /^\s*\{/.test(text) && !/\[\s*\{/.test(text) && !hasRows(text);

/** `isNamed` says that its file has a name such as settings have. */
export const looksLikeSecrets = (text: string, isNamed: boolean): boolean =>
  (isNamed || isOneMap(text)) && mentionsSecret(text);
