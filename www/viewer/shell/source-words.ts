/** How sources are named in a sentence. */

const MAX_NAMED = 4;

/** A list that stays short: "a, b and c", or "a, b, c and 7 more". */
export function nameAll(names: readonly string[]): string {
  const kept = MAX_NAMED - 1;
  const parts = names.length > MAX_NAMED ? [...names.slice(0, kept), `${names.length - kept} more`] : names;
  return new Intl.ListFormat('en-GB').format(parts);
}

export const quoted = (name: string): string => `“${name}”`;
