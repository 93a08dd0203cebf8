/** The values of a settings file. */
import { failure, messageOf } from '../../base/errors.js';
import type { JsonValue } from '../../protocol/data.js';
import { parseJson } from './json.js';
import { mentionsSecret, withoutSecrets } from './secrets.js';
import type { Hparams } from './sets.js';
import type { SettingsText } from './text.js';

const MAX_DEPTH = 64;
/** Aliases can make a small file stand for an enormous value. */
const MAX_VALUES = 100_000;
const MAX_TEXT = 8 << 20;
const MAX_KEY_LENGTH = 4096;

/** A copy in which no two places share an object. */
function expandAliases(document: unknown): JsonValue {
  let values = 0;
  let characters = 0;
  function expand(value: unknown, depth: number): JsonValue {
    values += 1;
    if (typeof value === 'string') characters += value.length;
    if (values > MAX_VALUES) throw new Error(`it has more than ${MAX_VALUES} values`);
    if (characters > MAX_TEXT) throw new Error('it stands for more than 8 MiB of text');
    if (typeof value !== 'object' || value === null) return (value ?? null) as JsonValue;
    if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
    if (Array.isArray(value)) return value.map((item) => expand(item, depth + 1));
    const expandKey = (key: string) => expand(key.slice(0, MAX_KEY_LENGTH), depth) as string;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [expandKey(key), expand(item, depth + 1)]));
  }
  return expand(document, 0);
}

export interface Dialect {
  syntax: 'json' | 'yaml';
  /** Whether an error may quote the file. It never quotes one that mentions a secret. */
  mayQuote: boolean;
}

async function parserFor({ syntax, mayQuote }: Dialect): Promise<(text: string) => unknown> {
  if (syntax === 'json') return parseJson;
  const { parseDocument } = await import('./document.js');
  return (text) => parseDocument(text, () => mayQuote && !mentionsSecret(text));
}

/** Without secrets. */
export async function parseSettings({ text, isCut }: SettingsText, dialect: Dialect): Promise<Hparams> {
  const parse = await parserFor(dialect);
  try {
    if (isCut) throw new Error('it is over the limit of 1 MiB');
    const hparams = expandAliases(parse(text) ?? {});
    if (typeof hparams !== 'object' || hparams === null || Array.isArray(hparams)) throw new Error('it is not a map');
    return withoutSecrets(hparams);
  } catch (error) {
    throw failure('ValueError', 'BAD_YAML', `its hyperparameters cannot be read: ${messageOf(error).split('\n')[0]}`);
  }
}
