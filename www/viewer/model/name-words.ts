/** A run's name as words. A decimal number, a date or a time of day is one word, with its punctuation. */

export interface Word {
  text: string;
  start: number;
  end: number;
  /** A `stamp` says when a run started, and an `id` is random or a trial's serial number. */
  kind: 'stamp' | 'id' | 'number' | 'text';
}

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const DAY = String.raw`20\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:0[1-9]|[12]\d|3[01])`;
const DATE = String.raw`(?:${DAY}|${MONTH}[0-3]\d)`;
const TIME = String.raw`[0-2]\d[-_:.]?[0-5]\d(?:[-_:.]?[0-5]\d(?:\.\d+)?)?`;
/** Seconds or milliseconds from 2014 to 2039. A round number is a count of steps or tokens. */
const EPOCH = String.raw`(?!\d{4}0{6})(?:1[4-9]|2[01])\d{8}(?:\d{3}|\.\d+)?`;
const STAMP = String.raw`${DATE}(?:T${TIME}Z?)?|(?<=${DATE}[-_/ ])${TIME}|${EPOCH}`;

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const HASH = String.raw`(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}`;
/** What Ray Tune puts before a trial's number: `00017` in `8f3a2_00017_17`, or a hash that may be all digits. */
const RAY_TRIAL = String.raw`(?<=_[\da-f]{5}_)\d{5}(?=_\d)|(?<=_)(?!\d+000_)[\da-f]{8}(?=_\d+_[\w.]+=)`;

const SIGN = String.raw`(?:(?<![\p{L}\p{N}-])[-+]?\.?(?=\d))?`;
const LETTERS = String.raw`(?:[\p{L}\p{M}\p{N}\p{S}#]|(?<=\d)\.(?=\d)|(?<=\d[eE])-(?=\d))`;
const PART = String.raw`(?:(?![=|~])${LETTERS})`;

const WORD = new RegExp(
  `(?<stamp>${STAMP})(?!${PART})|(?<id>${UUID}|${HASH}|${RAY_TRIAL})(?!${PART})|${SIGN}${PART}+`,
  'gu',
);
const NUMBER = /^[-+]?\.?\d[\d._,]*(e[-+]?\d+)?$/i;

export function wordsOf(name: string): Word[] {
  return Array.from(name.matchAll(WORD), ({ 0: text, index: start, groups }) => {
    let kind: Word['kind'] = NUMBER.test(text) ? 'number' : 'text';
    if (groups?.stamp) kind = 'stamp';
    if (groups?.id) kind = 'id';
    return { text, start, end: start + text.length, kind };
  });
}
