/** What the trackers' runs have in common. */
import type { JsonValue } from '../../protocol/data.js';

/** System metrics are sampled by the clock, and their steps only count the samples. */
export const SYSTEM_AXIS = { tags: 'system/*', x: 'relative' } as const;

const MAX_DEPTH = 64;

/** A parsed value as a hyperparameter. What is nested too deeply for the code that cleans and shows them is cut off. */
export function settingsFrom(value: unknown, depth = 0): JsonValue | undefined {
  if (typeof value !== 'object' || value === null) return value as JsonValue | undefined;
  if (depth >= MAX_DEPTH) return '…';
  const inner = (item: unknown) => settingsFrom(item, depth + 1) ?? null;
  if (Array.isArray(value)) return value.map(inner);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
}
