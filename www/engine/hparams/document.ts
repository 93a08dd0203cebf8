/**
 * One YAML document, through js-yaml, with its errors in plain words. Version 4 is lenient where PyYAML is: version 5
 * refuses a closing bracket or quote in the first column.
 */
import { type EventType, load, type State, YAMLException } from 'js-yaml';
import { pyyamlSchema } from './schema.js';

/** As in read.ts. A module that both imported would end up in every user's bundle. */
const MAX_DEPTH = 64;
const MAX_KEY_ITEMS = 16;

/** What js-yaml's listener is given, beyond its type declarations. */
type ParserState = State & { documents: unknown[] };

interface Wording {
  reason: RegExp;
  say(found: { before: string; after: string; name: string }): string;
  /** The parser notices only further down, so the line to name is where the latest value starts. */
  atValue?: boolean;
  /** What it says has a part of the text in it. */
  quotes?: boolean;
}

const firstLine = (text: string) => text.slice(0, 20).split(/[\r\n]/)[0];

const WORDINGS: Wording[] = [
  { reason: /within a \w+ quoted scalar/, say: () => 'a quote is not closed', atValue: true },
  { reason: /^can not read (a block|an implicit) mapping/, say: () => 'expected a key and a colon', atValue: true },
  { reason: /flow collection/, say: () => 'expected "," or "]" or "}"' },
  {
    reason: /^bad indentation|^end of the stream or/,
    say: ({ after }) => `unexpected "${firstLine(after)}"`,
    quotes: true,
  },
  { reason: /^unidentified alias "(.*)"/, say: ({ name }) => `*${name} has no anchor`, quotes: true },
  { reason: /^nesting exceeded/, say: () => `it is nested more than ${MAX_DEPTH} deep` },
  {
    reason: /^expected hexadecimal|^unknown escape/,
    say: ({ before, after }) =>
      `"${before.slice(before.lastIndexOf('\\'))}${/^\w{0,8}/.exec(after)?.[0]}" is not a valid escape`,
    quotes: true,
  },
];

function errorAt(text: string, position: number, message: string): Error {
  const before = text.trimEnd().slice(0, position);
  return new Error(`line ${before.split(/\r\n?|\n/).length}: ${message}`);
}

/** `valueStart` is at the latest value that the parser began, or at the white space before it. */
function inPlainWords(
  { reason, mark: { position } }: YAMLException,
  text: string,
  valueStart: number,
  mayQuote: boolean,
): Error {
  const wording = WORDINGS.find((wording) => wording.reason.test(reason));
  // Some of the parser's own reasons quote too.
  if (!mayQuote && (!wording || wording.quotes)) return errorAt(text, position, 'it is not valid YAML');
  if (!wording) return errorAt(text, position, reason);
  const name = wording.reason.exec(reason)?.[1] ?? '';
  const message = wording.say({ before: text.slice(0, position), after: text.slice(position), name });
  return errorAt(text, wording.atValue ? text.length - text.slice(valueStart).trimStart().length : position, message);
}

/** js-yaml joins a key that is a tuple with commas, but refuses a tuple inside it. */
function flatKey(tuple: unknown[]): unknown[] {
  return tuple.slice(0, MAX_KEY_ITEMS).map((item) => (item instanceof Object ? '…' : item));
}

/** An alias gives the very object of its anchor, or null from inside it, so the result has no cycles. */
export function parseDocument(text: string, mayQuote: () => boolean): unknown {
  const finished = new WeakSet<object>();
  const openStarts: number[] = [];
  let valueStart = 0;

  function listener(event: EventType, state: ParserState): void {
    const result: unknown = state.result;
    if (event === 'open') {
      valueStart = state.position;
      openStarts.push(valueStart);
      if (state.documents.length === 0) return;
      const marker = text.lastIndexOf('\n---', valueStart);
      throw errorAt(text, marker < 0 ? valueStart : marker + 1, 'unexpected "---"; expected one document');
    }
    const isExplicitKey = text[(openStarts.pop() ?? 0) - 1] === '?';
    if (!(result instanceof Object)) return;
    // Only an alias has a result but no kind.
    if (state.kind !== null) finished.add(result);
    else if (!finished.has(result)) state.result = null;
    if (isExplicitKey && Array.isArray(state.result)) state.result = flatKey(state.result);
  }

  try {
    // With `json`, the later of two equal keys counts, as in PyYAML.
    return load(text, { schema: pyyamlSchema(), json: true, listener });
  } catch (error) {
    throw error instanceof YAMLException ? inPlainWords(error, text, valueStart, mayQuote()) : error;
  }
}
