/** A series' records in the order that cards show them. */
import type { Counts, Series } from '../../../protocol/data.js';

/** Indices in step order, and of equal steps in file order. */
export function inStepOrder({ steps, superseded }: Series<unknown>, everyPoint: boolean): number[] {
  const indices = [...steps.keys()].filter((i) => everyPoint || !superseded[i]);
  return indices.sort((a, b) => steps[a] - steps[b]);
}

export function countRecords({ steps, wallTimes, superseded }: Series<unknown>): Counts {
  const counts = { kept: 0, superseded: 0, outOfOrder: 0 };
  let highest = -Infinity;
  for (const [i, step] of steps.entries()) {
    // The clock goes back where the next of several writers begins, and each of those is in order.
    if (wallTimes[i] < wallTimes[i - 1]) highest = -Infinity;
    if (superseded[i]) {
      counts.superseded++;
      continue;
    }
    counts.kept++;
    if (step < highest) counts.outOfOrder++;
    highest = Math.max(highest, step);
  }
  return counts;
}
