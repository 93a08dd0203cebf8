/** The store's side of a query that needs a series' payloads, some of which may be only in their files. */
import type { Store } from '../../../build/logs/glue.js';
import type { Kind } from '../../protocol/data.js';
import type { Place } from './reread.js';

/** What `reread` gave for `count` places. */
export interface Supply {
  file: number;
  count: number;
  bytes: Uint8Array;
}

/** A series, and all that has been read of it for one query. */
export interface Need {
  run: string;
  tag: string;
  kind: Kind;
  supplies: Supply[];
}

export type Attempt<Answer> = { answer: Answer } | { missing: Place[] };

/** It is synchronous, so that no other query can push the supplies out of the cache before they are used. */
export function attempt<Answer>(store: Store, need: Need, answer: () => Answer): Attempt<Answer> {
  const { run, tag, kind, supplies } = need;
  for (const { file, count, bytes } of supplies) store.supply(run, tag, kind, file, count, bytes);
  const missing = store.missing(run, tag, kind) as Place[];
  return missing.length > 0 ? { missing } : { answer: answer() };
}

/** Enough for most logs, which then never depend on their files again. */
const SMALL_BUDGET = 32 << 20;

/** While the store holds less than this of histograms, text and curves, a file's are kept in it. */
export function budgetFor(isCheapToReread: boolean, memoryLimit: number): number {
  return Math.min(memoryLimit / 2, isCheapToReread ? SMALL_BUDGET : Infinity);
}
