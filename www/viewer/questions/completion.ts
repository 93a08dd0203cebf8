/** What could be typed at the caret of an expression. */
import { quoted } from '../model/derived.js';

export interface Completions {
  /** The part of the text that a choice replaces. */
  from: number;
  to: number;
  choices: string[];
}

export interface Names {
  tags: readonly string[];
  runs: readonly string[];
  hparams: readonly string[];
}

const WORDS = [
  'step',
  'wall_time',
  'exp(',
  'log(',
  'log10(',
  'sqrt(',
  'abs(',
  'min(',
  'max(',
  'diff(',
  'cumsum(',
  'cummin(',
  'cummax(',
  'rolling_mean(',
  'hparam(',
  'run(',
];
const MOST_CHOICES = 8;
/** Whole names and what is between them, up to a quote that is not closed. */
const UP_TO_OPEN_QUOTE = /^(?:[^"]|"(?:\\.|[^"\\])*")*/s;

function matching(names: readonly string[], typed: string): string[] {
  const lower = typed.toLowerCase();
  const found = names.filter((name) => name.toLowerCase().includes(lower));
  const starts = (name: string) => Number(name.toLowerCase().startsWith(lower));
  return found.sort((a, b) => starts(b) - starts(a)).map(quoted);
}

export function completionsAt(text: string, caret: number, { tags, runs, hparams }: Names): Completions {
  const before = text.slice(0, caret);
  const closed = UP_TO_OPEN_QUOTE.exec(before)?.[0] ?? '';
  if (closed.length === caret) {
    const word = /(?<![\w.])[a-z_][\w/]*$/i.exec(before)?.[0] ?? '';
    const words = WORDS.filter((own) => own.startsWith(word) && own !== word);
    const choices = word === '' || WORDS.includes(word) ? [] : [...words, ...matching(tags, word)];
    return { from: caret - word.length, to: caret, choices: choices.slice(0, MOST_CHOICES) };
  }
  const call = /(hparam|run)\s*\(\s*$/.exec(closed)?.[1];
  const names = call === undefined ? tags : call === 'run' ? runs : hparams;
  // The rest of the name goes too, if its closing quote is there already.
  const after = text.slice(caret);
  const isClosed = (after.match(/(?<!\\)"/g)?.length ?? 0) % 2 === 1;
  const to = isClosed ? caret + after.search(/(?<!\\)"/) + 1 : caret;
  return { from: closed.length, to, choices: matching(names, before.slice(closed.length + 1)).slice(0, MOST_CHOICES) };
}
