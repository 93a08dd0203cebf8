import { messageOf } from '../../lib/errors.js';
import { captureAll } from '../../lib/metrics.js';

export interface Matches<Item> {
  items: readonly Item[];
  /** Set if the pattern is no regular expression; it is then looked for as plain text. */
  error?: string;
}

export function matching<Item>(pattern: string, items: readonly Item[], nameOf: (item: Item) => string): Matches<Item> {
  if (pattern === '') return { items };
  try {
    const captures = captureAll(pattern, items.map(nameOf));
    return { items: items.filter((_, i) => captures[i] !== undefined) };
  } catch (error) {
    const text = pattern.toLowerCase();
    return { items: items.filter((item) => nameOf(item).toLowerCase().includes(text)), error: messageOf(error) };
  }
}
