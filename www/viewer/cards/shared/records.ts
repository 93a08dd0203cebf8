/** A series' records in the order that cards show them. */
import type { Counts, Series } from '../../../protocol/data.js';

/** Indices in step order, and of equal steps in file order. */
export function inStepOrder({ steps, superseded }: Series<unknown>, everyPoint: boolean): number[] {
  const indices = [...steps.keys()].filter((i) => everyPoint || !superseded[i]);
  return indices.sort((a, b) => steps[a] - steps[b]);
}

export function countRecords({ steps, superseded }: Series<unknown>): Counts {
  const kept = steps.filter((_, i) => !superseded[i]);
  let highest = -Infinity;
  let outOfOrder = 0;
  for (const step of kept) {
    if (step < highest) outOfOrder++;
    highest = Math.max(highest, step);
  }
  return { kept: kept.length, superseded: steps.length - kept.length, outOfOrder };
}
