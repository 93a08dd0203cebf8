/** Which points of a scalar chart the pointer is near. */
import type { Curve } from '../../lib/logs/types.js';
import { type Ink, runColor } from '../colors.js';
import { formatNumber } from '../format.js';
import { type Axis, formatOn } from './axis.js';
import type { Frame } from './figure.js';
import type { ScalarData } from './scalar-figure.js';
import type { Tip } from './tooltip.js';

const MAX_ROWS = 10;
/** Within this many pixels of the cursor's column, the closest point wins, which makes a spike easy to hit. */
const REACH = 4;

function firstAtOrAfter(sorted: ArrayLike<number>, holds: (value: number) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

function nearest({ x, y, raw }: Curve, frame: Frame, left: number, top: number) {
  const across = (i: number) => Math.abs(frame.x(x[i]) - left);
  const down = (value = NaN) => (Number.isFinite(value) ? Math.abs(frame.y(value) - top) : top);
  const after = Math.min(
    x.length - 1,
    firstAtOrAfter(x, (value) => frame.x(value) >= left),
  );
  let index = after > 0 && across(after - 1) < across(after) ? after - 1 : after;
  const distance = (i: number) =>
    Math.hypot(across(i), Math.min(down(y[i]), raw && Number.isFinite(raw[i]) ? down(raw[i]) + 2 * REACH : Infinity));
  for (let i = firstAtOrAfter(x, (value) => frame.x(value) >= left - REACH); i < x.length && across(i) <= REACH; i++) {
    if (distance(i) < distance(index)) index = i;
  }
  return { index, distance: distance(index), across: across(index) };
}

export function scalarTip(
  { traces, options }: ScalarData,
  axis: Axis,
  frame: Frame,
  [left, top]: [number, number],
  ink: Ink,
): Tip | undefined {
  const found = traces
    .filter(({ curve }) => curve.x.length > 0)
    .map((trace) => ({ trace, ...nearest(trace.curve, frame, left, top) }));
  const first = found.sort((a, b) => a.distance - b.distance)[0] as (typeof found)[number] | undefined;
  if (!first) return undefined;
  const at = first.trace.curve.x[first.index];
  const rows = found.slice(0, MAX_ROWS).map(({ trace: { label, color, dash, curve, runs }, index }) => {
    // The same x as the first row, where the line has it.
    const same = firstAtOrAfter(curve.x, (value) => value >= at);
    const i = curve !== first.trace.curve && curve.x[same] === at ? same : index;
    const cells = [
      curve.raw ? formatNumber(curve.y[i]) : '',
      formatNumber((curve.raw ?? curve.y)[i]),
      curve.low && curve.high ? `${formatNumber(curve.low[i], 4)} – ${formatNumber(curve.high[i], 4)}` : '',
      curve.runs ? `${curve.runs[i]} of ${runs.length}` : '',
      curve.x[i] === at ? '' : formatOn(axis, curve.x[i]),
      curve.step ? formatNumber(curve.step[i], 15) : '',
    ];
    return { label, color: runColor(color, ink.dark), dash, cells };
  });
  const { y, raw } = first.trace.curve;
  const onRaw = raw && Math.abs(frame.y(raw[first.index]) - top) + 2 * REACH < Math.abs(frame.y(y[first.index]) - top);
  return {
    heading: `${options.x === 'wall' ? '' : `${axis.label} `}${formatOn(axis, at)}`,
    columns: [
      'Smoothed',
      found.some(({ trace }) => trace.curve.runs) ? (options.center === 'median' ? 'Median' : 'Mean') : 'Value',
      'Band',
      'Runs',
      'At',
      'Step',
    ],
    rows,
    more: found.length - rows.length,
    spot: [at, (onRaw ? raw : y)[first.index]],
    touched: first.distance < 10 ? first.trace.runs : undefined,
  };
}
