/** Rewriting the user's regular expressions, so that they do the same to some names and mention no others. */
import { captureAll } from '../../lib/metrics.js';

export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Matches just these. */
export const exactly = (names: readonly string[]): string => `^(?:${names.map(literal).join('|')})$`;

/** What has no letters of its own: flags, classes such as `\d` and `[^/]`, counts, wildcards and operators. */
const SYNTAX =
  /\(\?[-imsU]*[:)]|\\[dDwWsSbB]|\[\^?(?:a-z|A-Z|0-9|\\[dws]|[^\p{L}\p{N}\]])+\]|\{[\d,]+\}|\.(?=[*+?{])|(?<!\\)[()|^$*+?]/u;

/** Whether each stretch of plain text in the pattern is part of one of the names. */
export function mentionsOnly(pattern: string, names: readonly string[]): boolean {
  const lowered = names.map((name) => name.toLowerCase());
  const stretches = pattern.split(SYNTAX).map((text) => text.replace(/\\(\W)/g, '$1').toLowerCase());
  return stretches.every((text) => lowered.some((name) => name.includes(text)));
}

/** Matches only this name, and captures the label from it. Several captures make a label with commas. */
function capturing(name: string, label: string): string {
  let pattern = '';
  let from = 0;
  for (const part of name.includes(label) ? [label] : label.split(', ')) {
    const at = Math.max(from, name.indexOf(part, from));
    pattern += `${literal(name.slice(from, at))}(${literal(part)})`;
    from = at + part.length;
  }
  return `^${pattern}${literal(name.slice(from))}$`;
}

function labelsBy(pattern: string, names: string[]): string[] | undefined {
  try {
    return captureAll(pattern, names).map((label) => label ?? '');
  } catch (error) {
    if ((error as { code?: string }).code === 'INVALID_PATTERN') return undefined;
    throw error;
  }
}

/** The plainest pattern that groups these names as the given one does. Nothing if it groups none, or there is none. */
export function sameGrouping(pattern: string, names: string[]): string | undefined {
  const labels = labelsBy(pattern, names);
  if (!labels?.some(Boolean)) return undefined;
  if (mentionsOnly(pattern, names)) return pattern;
  const longestFirst = [...new Set(labels)].filter(Boolean).sort((a, b) => b.length - a.length);
  const oneByOne = names.flatMap((name, i) => (labels[i] ? capturing(name, labels[i]) : []));
  const candidates = [`(${longestFirst.map(literal).join('|')})`, `(?-i)${oneByOne.join('|')}`];
  return candidates.find((candidate) => labelsBy(candidate, names)?.every((label, i) => label === labels[i]));
}
