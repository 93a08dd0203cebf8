/** Which points of a scalar chart the pointer is near. */
import { formatNumber } from '../../base/format.js';
import type { Curve, CurveOptions } from '../../protocol/data.js';
import { type Ink, runColor } from '../model/colors.js';
import { type Axis, formatOn } from './axis.js';
import type { Frame } from './figure.js';
import type { Trace } from './scalar-data.js';
import type { Tip } from './tooltip.js';

export const MAX_ROWS = 10;
/** Within this many pixels of the cursor's column, a much closer point wins, which makes a spike easy to hit. */
const REACH = 4;

function firstAtOrAfter(sorted: ArrayLike<number>, holds: (value: number) => boolean): number {
  let low = 0;
  let high = sorted.length;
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
  // The plot's edges mean its first and last points.
  left = left < 2 ? 0 : left > frame.width - 2 ? frame.width : left;
  const after = Math.min(
    x.length - 1,
    firstAtOrAfter(x, (value) => frame.x(value) >= left),
  );
  let index = after > 0 && across(after - 1) < across(after) ? after - 1 : after;
  const distance = (i: number) =>
    Math.hypot(across(i), Math.min(down(y[i]), raw && Number.isFinite(raw[i]) ? down(raw[i]) + 2 * REACH : Infinity));
  const toBeat = distance(index) - 3 * REACH;
  for (let i = firstAtOrAfter(x, (value) => frame.x(value) >= left - REACH); i < x.length && across(i) <= REACH; i++) {
    if (distance(i) < Math.min(toBeat, distance(index))) index = i;
  }
  return { index, distance: distance(index) };
}

export interface Pointed {
  /** The nearest point, in data coordinates. */
  spot: [x: number, y: number];
  /** Indices of the traces, the nearest first. */
  order: number[];
  touching: boolean;
}

export function pointedAt(traces: Trace[], frame: Frame, [left, top]: [number, number]): Pointed | undefined {
  const found = traces.flatMap(({ curve }, trace) =>
    curve.x.length > 0 ? { trace, ...nearest(curve, frame, left, top) } : [],
  );
  const first = found.sort((a, b) => a.distance - b.distance).at(0);
  if (!first) return undefined;
  const { x, y, raw } = traces[first.trace].curve;
  const i = first.index;
  const onRaw = raw && Math.abs(frame.y(raw[i]) - top) + 2 * REACH < Math.abs(frame.y(y[i]) - top);
  return { spot: [x[i], (onRaw ? raw : y)[i]], order: found.map(({ trace }) => trace), touching: first.distance < 10 };
}

/** Of the points at or nearest to `at`, the one whose value is nearest to `value`. */
function indexAt({ x, y, raw }: Curve, [at, value]: Pointed['spot']): number {
  let index = Math.min(
    x.length - 1,
    firstAtOrAfter(x, (other) => other >= at),
  );
  if (index > 0 && at - x[index - 1] < x[index] - at) return index - 1;
  while (x[index + 1] === at && y[index] !== value && raw?.[index] !== value) index++;
  return index;
}

export function scalarTip(
  traces: Trace[],
  options: CurveOptions,
  { spot, order, touching }: Pointed,
  axis: Axis,
  ink: Ink,
): Tip {
  const shown = order.slice(0, MAX_ROWS).map((index) => traces[index]);
  const rows = shown.map(({ label, color, dash, curve, runs }) => {
    const i = indexAt(curve, spot);
    const cells = [
      curve.raw ? formatNumber(curve.y[i]) : '',
      formatNumber((curve.raw ?? curve.y)[i]),
      curve.low && curve.high ? `${formatNumber(curve.low[i], 4)} – ${formatNumber(curve.high[i], 4)}` : '',
      curve.runs ? `${curve.runs[i]} of ${runs.length}` : '',
      curve.x[i] === spot[0] ? '' : formatOn(axis, curve.x[i]),
      curve.step ? formatNumber(curve.step[i], 15) : '',
    ];
    return { label, color: runColor(color, ink.dark), dash, cells };
  });
  const center = options.center === 'median' ? 'Median' : 'Mean';
  return {
    heading: `${options.x === 'wall' ? '' : `${axis.label} `}${formatOn(axis, spot[0])}`,
    columns: ['Smoothed', shown.some(({ curve }) => curve.runs) ? center : 'Value', 'Band', 'Runs', 'At', 'Step'],
    rows,
    more: order.length - rows.length,
    spot,
    touched: touching ? shown[0].runs : undefined,
  };
}
