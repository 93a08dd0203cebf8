/** Hyperparameters as columns: flat, of mixed types, and comparable. */
import { groupBy } from '../../base/collections.js';
import { formatNumber } from '../../base/format.js';
import { sortNaturally } from '../../lib/metrics.js';
import type { JsonValue } from '../../protocol/data.js';
import { flattened } from '../../protocol/hparams.js';

export type Hparam = string | number | boolean;
export type Hparams = ReadonlyMap<string, Hparam>;

/** Nested maps become keys joined by "/", and lists become text. */
export function flatHparams(nested: Record<string, JsonValue>): Hparams {
  return new Map(
    flattened(nested).map(([key, value]) => [key, typeof value === 'object' ? JSON.stringify(value) : value]),
  );
}

export const hparamText = (value: Hparam | undefined): string =>
  typeof value === 'number' ? formatNumber(value, 12) : String(value ?? '');

let collator: Intl.Collator | undefined;

function compareText(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

/** Numbers, then booleans, then text. */
export function compareValues(a: Hparam, b: Hparam): number {
  const rank = (value: Hparam) => ['number', 'boolean', 'string'].indexOf(typeof value);
  return rank(a) - rank(b) || (typeof a === 'string' ? compareText(a, b as string) : Number(a) - Number(b) || 0);
}

export interface HparamColumn {
  key: string;
  /** Distinct, and in order. */
  values: Hparam[];
  /** Whether the runs disagree on it. Runs with no hyperparameters at all have no say. */
  differs: boolean;
}

export function hparamColumns(runs: readonly { hparams: Hparams }[]): HparamColumn[] {
  const voters = runs.filter(({ hparams }) => hparams.size > 0);
  const all = groupBy(
    voters.flatMap(({ hparams }) => [...hparams]),
    ([key]) => key,
  );
  return sortNaturally([...all], ([key]) => key).map(([key, given]) => {
    const values = [...new Set(given.map(([, value]) => value))].sort(compareValues);
    return { key, values, differs: values.length > 1 || given.length < voters.length };
  });
}
