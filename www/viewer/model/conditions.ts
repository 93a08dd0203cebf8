/** Filters on hyperparameters, whose values are typed as they would be in Python. */
import { parseTypedNumber } from '../../base/typed-number.js';
import { compareValues, type Hparam, type Hparams } from './hparams.js';
import type { Condition } from './view.js';

const WORDS = new Map<string, Hparam | null>([
  ['true', true],
  ['false', false],
  ['none', null],
  ['null', null],
  ['nan', NaN],
  ['inf', Infinity],
  ['infinity', Infinity],
  ['∞', Infinity],
  ['-inf', -Infinity],
  ['-infinity', -Infinity],
  ['-∞', -Infinity],
]);

const QUOTED = /^(['"])(.*)\1$/s;
const BRACKETED = /^[[(].*[\])]$/s;
const LIST_PIECE = /'[^']*'|"(?:[^"\\]|\\.)*"|[[\]()]|[^\s,[\]()]+/g;
/** Text such as `007` or `1.10` is a name, and not the number that it resembles. */
const NUMBER_AS_NAME = /^0\d|\.\d+0$|[,_]/;

/** Every spelling of one list becomes the same text. A tuple is a list. */
function listText(text: string): string {
  const piece = (part: string) => {
    if (/^[[\]()]$/.test(part)) return '[('.includes(part) ? '[' : ']';
    const value = literal(part);
    return typeof value === 'string' ? JSON.stringify(value) : String(value);
  };
  return (text.match(LIST_PIECE) ?? []).map(piece).join(' ');
}

/** `null` is Python's `None`. */
function literal(typed: string): Hparam | null {
  const text = typed.trim();
  const word = WORDS.get(text.toLowerCase());
  if (word !== undefined) return word;
  if (BRACKETED.test(text)) return listText(text);
  return parseTypedNumber(text.replace(/(?<=\d)_(?=\d)/g, '')) ?? QUOTED.exec(text)?.[2] ?? text;
}

/** Many writers turn values into text, so `'True'` and `'1e-3'` are what they spell. */
function ownValue(own: Hparam): Hparam | null {
  if (typeof own !== 'string') return own;
  return NUMBER_AS_NAME.test(own) && !BRACKETED.test(own) ? own : literal(own);
}

/** As far as the table shows them, or as a 32-bit float holds what was typed. */
function compareNumbers(own: number, wanted: number): number {
  const isSame =
    own.toPrecision(12) === wanted.toPrecision(12) || (!Number.isInteger(own) && own === Math.fround(wanted));
  return isSame ? 0 : own - wanted;
}

/** Natural order holds `a01` and `a1` equal. */
const compareTexts = (own: string, wanted: string) => compareValues(own, wanted) || Number(own !== wanted);

/** NaN if the two have no order. As in Python, `True` is 1. */
function compare(own: Hparam, typed: string, wanted: Hparam | null): number {
  if (own === typed) return 0;
  const value = ownValue(own);
  if (value === null || wanted === null) return value === wanted ? 0 : NaN;
  if (typeof value === 'string') return typeof wanted === 'string' ? compareTexts(value, wanted) : NaN;
  if (typeof wanted === 'string') return own === wanted ? 0 : NaN;
  return compareNumbers(Number(value), Number(wanted));
}

/** A condition with no value yet lets every run through. */
export function testOf({ key, op, value }: Condition): (hparams: Hparams) => boolean {
  const typed = value.trim();
  if (typed === '') return () => true;
  const wanted = literal(typed);
  return (hparams) => {
    // `add_hparams` leaves out a value that is None.
    const own = hparams.get(key) ?? (hparams.size > 0 ? 'None' : undefined);
    const order = own === undefined ? NaN : compare(own, typed, wanted);
    return { '=': order === 0, '≠': order !== 0, '≤': order <= 0, '≥': order >= 0 }[op];
  };
}

/** Why what was typed can match none of these values. */
export function mistakeIn(typed: string, values: readonly Hparam[]): string | undefined {
  if (typed.trim() === '' || values.length === 0 || typeof literal(typed) !== 'string') return undefined;
  if (values.every((value) => typeof value === 'number')) return 'Type a number, such as 1000, 0.001 or 1e-3.';
  return values.every((value) => typeof value === 'boolean') ? 'Type True or False.' : undefined;
}
