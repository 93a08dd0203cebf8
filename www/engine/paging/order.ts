/** The rows of a table may come in any order, but the rule for restarts needs the order in which they were logged. */
import { OPENING_POINTS, startsOver } from '../../protocol/parquet-index.js';
import type { Columns } from './source.js';

export function joined(parts: readonly Columns[]): Columns {
  if (parts.length === 1) return parts[0];
  const count = parts.reduce((sum, { steps }) => sum + steps.length, 0);
  const all: Columns = { steps: new Float64Array(count), values: new Float64Array(count) };
  if (parts.some(({ wallTimes }) => wallTimes)) all.wallTimes = new Float64Array(count).fill(NaN);
  if (parts.some(({ superseded }) => superseded)) all.superseded = new Uint8Array(count);
  let at = 0;
  for (const { steps, values, wallTimes = [], superseded = [] } of parts) {
    all.steps.set(steps, at);
    all.values.set(values, at);
    all.wallTimes?.set(wallTimes, at);
    all.superseded?.set(superseded, at);
    at += steps.length;
  }
  return all;
}

export function alwaysRise(steps: Float64Array): boolean {
  for (let i = 1; i < steps.length; i++) if (steps[i] <= steps[i - 1]) return false;
  return true;
}

/** Whether so many of the steps fall that no logger wrote them in this order. */
export const areShuffled = (falls: number, steps: number): boolean => falls > 2 && falls > steps / 4;

function fallsIn(steps: Float64Array): number {
  let falls = 0;
  for (let i = 1; i < steps.length; i++) if (steps[i] < steps[i - 1]) falls++;
  return falls;
}

function sortedBy(columns: Columns, compare: (a: number, b: number) => number): Columns {
  // An array's sort is stable, and quick on long stretches that are in order.
  const order = Array.from(columns.steps.keys()).sort(compare);
  const pick = <Column extends Float64Array | Uint8Array>(column: Column) => {
    const picked = column.slice() as Column;
    for (let i = 0; i < order.length; i++) picked[i] = column[order[i]];
    return picked;
  };
  const { steps, values, wallTimes, superseded } = columns;
  return {
    steps: pick(steps),
    values: pick(values),
    wallTimes: wallTimes && pick(wallTimes),
    superseded: superseded && pick(superseded),
  };
}

/** By wall time if there is one. Otherwise by step, unless steps repeat in an order that a logger may have written. */
export function inLoggedOrder(columns: Columns): Columns {
  const { steps, wallTimes } = columns;
  if (alwaysRise(steps)) return columns;
  if (wallTimes?.every(Number.isFinite)) {
    return sortedBy(columns, (a, b) => wallTimes[a] - wallTimes[b] || steps[a] - steps[b]);
  }
  const byStep = sortedBy(columns, (a, b) => steps[a] - steps[b]);
  return alwaysRise(byStep.steps) || areShuffled(fallsIn(steps), steps.length) ? byStep : columns;
}

/** Whether the series may give its run repeats. */
export function mayStartOver({ steps, superseded }: Columns): boolean {
  if (superseded) return startsOver(superseded);
  const opening = Math.max(...steps.subarray(0, OPENING_POINTS));
  for (let i = 1; i < steps.length; i++) if (steps[i] < steps[i - 1] && steps[i] <= opening) return true;
  return false;
}
