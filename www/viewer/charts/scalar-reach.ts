/** Where a line has data, as opposed to where it merely has a nearest point. */
import type { Frame } from './figure.js';
import type { ScalarData, Trace } from './scalar-data.js';

/** An interval is a gap if it is this many times as long as those around it. */
const GAP = 8;
/** How many intervals on each side count as around it. */
const AROUND = 3;

export function firstAtOrAfter(sorted: ArrayLike<number>, holds: (value: number) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The usual length of the intervals around the one that ends at `end`, if there are enough of them to tell. */
function usualInterval(x: Float64Array, end: number, place: (value: number) => number): number | undefined {
  const lengths: number[] = [];
  for (let i = Math.max(1, end - AROUND); i <= Math.min(x.length - 1, end + AROUND); i++) {
    if (i !== end && x[i] > x[i - 1]) lengths.push(place(x[i]) - place(x[i - 1]));
  }
  return lengths.length < 2 ? undefined : lengths.sort((a, b) => a - b)[lengths.length >> 1];
}

/** As if each run's points were spread over the whole chart. */
const meanInterval = ({ curve, runs }: Trace, [from, to]: [number, number]) =>
  (to - from) / Math.max(1, curve.counts.kept / runs.length - 1);

/** About how far apart a line's points are near `at`. Decimation can only make the drawn ones look farther apart. */
export function pointSpacing(trace: Trace, at: number, whole: [number, number]): number {
  const { x } = trace.curve;
  const index = firstAtOrAfter(x, (value) => value >= at);
  return Math.min(usualInterval(x, index, Number) ?? Infinity, meanInterval(trace, whole));
}

/** Whether a line has a point within `reach` pixels of a column. */
export function hasPointNear({ curve: { x } }: Trace, frame: Frame, left: number, reach: number): boolean {
  const index = firstAtOrAfter(x, (value) => frame.x(value) >= left - reach);
  return index < x.length && frame.x(x[index]) <= left + reach;
}

/** Whether a line crosses a column at its usual pace, however slow that is. */
export function passesThrough(trace: Trace, frame: Frame, left: number, whole: ScalarData['xRange']): boolean {
  const { x } = trace.curve;
  const end = firstAtOrAfter(x, (value) => frame.x(value) >= left);
  if (end === 0 || end === x.length || !whole) return false;
  const usual = usualInterval(x, end, (value) => frame.x(value));
  if (usual) return frame.x(x[end]) - frame.x(x[end - 1]) <= GAP * usual;
  // Zoomed far in, few of the line's points are at hand.
  return x[end] - x[end - 1] <= GAP * meanInterval(trace, whole);
}
