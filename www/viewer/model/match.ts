import { messageOf } from '../../base/errors.js';
import { captureAll } from '../../lib/metrics.js';

export interface Matches<Item> {
  items: readonly Item[];
  /** Set if the pattern is no regular expression; it is then looked for as plain text. */
  error?: string;
}

/** The items with a name that matches. */
export function matching<Item>(
  pattern: string,
  items: readonly Item[],
  namesOf: (item: Item) => string | string[],
): Matches<Item> {
  if (pattern === '') return { items };
  const names = [...new Set(items.flatMap(namesOf))];
  const having = (found: string[]) => {
    const wanted = new Set(found);
    return items.filter((item) => [namesOf(item)].flat().some((name) => wanted.has(name)));
  };
  try {
    const captures = captureAll(pattern, names);
    return { items: having(names.filter((_, i) => captures[i] !== undefined)) };
  } catch (error) {
    const text = pattern.toLowerCase();
    return { items: having(names.filter((name) => name.toLowerCase().includes(text))), error: messageOf(error) };
  }
}
