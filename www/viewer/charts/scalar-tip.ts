/** Which points of a scalar chart the pointer is near. */
import { formatNumber } from '../../base/format.js';
import type { Curve } from '../../protocol/data.js';
import { type Ink, runColor } from '../model/colors.js';
import { type Axis, formatOn } from './axis.js';
import type { Frame, Pointer } from './figure.js';
import type { Mark } from './marks.js';
import type { ScalarData, Trace } from './scalar-data.js';
import { BAND_NAMES, isInSteps } from './scalar-notes.js';
import { firstAtOrAfter, hasPointNear, passesThrough } from './scalar-reach.js';
import { unmoved } from './second-axis.js';
import type { Tip } from './tooltip.js';

export const MAX_ROWS = 10;
const MAX_RUNS_NAMED = 3;
/** Within this many pixels of the cursor's column, a much closer point wins, which makes a spike easy to hit. */
const REACH = 4;
/** A line that ends, or has a gap, is listed this many pixels beyond its last point. */
const NEAR = 6;
/** The same where no other line is near, so that a lone point is easy to hit. */
const NEAR_IF_ALONE = 24;

function nearest({ x, y, raw }: Curve, frame: Frame, left: number, top: number) {
  const across = (i: number) => Math.abs(frame.x(x[i]) - left);
  const down = (value = NaN) => (Number.isFinite(value) ? Math.abs(frame.y(value) - top) : top);
  // The plot's edges mean its first and last points.
  left = left < 2 ? 0 : left > frame.width - 2 ? frame.width : left;
  const after = Math.min(
    x.length - 1,
    firstAtOrAfter(x, (value) => frame.x(value) >= left),
  );
  // A zoomed line has a point beyond each side, which counts only if there is none inside.
  const remoteness = (i: number) =>
    across(i) + (frame.x(x[i]) < -1 || frame.x(x[i]) > frame.width + 1 ? frame.width : 0);
  let index = after > 0 && remoteness(after - 1) < remoteness(after) ? after - 1 : after;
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
  /** Indices of the traces that have data there, the nearest first. */
  order: number[];
  touching: boolean;
}

export function pointedAt(data: ScalarData, frame: Frame, [left, top]: Pointer, mark?: Mark): Pointed | undefined {
  const { traces, xRange } = data;
  const found = traces
    .flatMap((trace, order) =>
      trace.curve.x.length > 0 ? { trace, order, ...nearest(trace.curve, frame, left, top) } : [],
    )
    .sort((a, b) => a.distance - b.distance);
  const isHere = (trace: Trace) => hasPointNear(trace, frame, left, NEAR) || passesThrough(trace, frame, left, xRange);
  /** A line that ends at the very point that is described belongs with the others. */
  const listedAt = (x: number) =>
    found.filter(({ trace }) => isHere(trace) || hasPointNear(trace, frame, frame.x(x), 0)).map(({ order }) => order);
  if (mark && traces[mark.owner]?.curve.x.length > 0) {
    const others = listedAt(mark.x).filter((order) => order !== mark.owner);
    return { spot: [mark.x, mark.y], order: [mark.owner, ...others], touching: false };
  }
  const first =
    found.find(({ trace }) => isHere(trace)) ??
    found.find(({ trace }) => hasPointNear(trace, frame, left, NEAR_IF_ALONE));
  if (!first) return undefined;
  const { x, y, raw } = first.trace.curve;
  const i = first.index;
  const onRaw = raw && Math.abs(frame.y(raw[i]) - top) + 2 * REACH < Math.abs(frame.y(y[i]) - top);
  const others = listedAt(x[i]).filter((order) => order !== first.order);
  return { spot: [x[i], (onRaw ? raw : y)[i]], order: [first.order, ...others], touching: first.distance < 10 };
}

/** Of the points at or nearest to `at`, the one whose value is nearest to `value`. */
function indexAt({ x, y, raw }: Curve, [at, value]: Pointed['spot']): number {
  let index = Math.min(
    x.length - 1,
    firstAtOrAfter(x, (other) => other >= at),
  );
  if (index > 0 && at - x[index - 1] < x[index] - at) return index - 1;
  while (x[index + 1] === at && !Object.is(y[index], value) && !Object.is(raw?.[index], value)) index++;
  return index;
}

/** The step of the point that is pointed at. A group's line has none, unless x is in steps. */
export function stepAt({ traces, options: { x = 'step' } }: ScalarData, { spot, order }: Pointed): number | undefined {
  const { curve } = traces[order[0]];
  return (isInSteps(x) ? curve.x : curve.step)?.[indexAt(curve, spot)];
}

/** A log axis turns the unsmoothed values that it cannot show into gaps. */
function rawText({ y, raw = y }: Curve, i: number): string {
  return Number.isNaN(raw[i]) && Number.isFinite(y[i]) ? '≤ 0' : formatNumber(raw[i]);
}

/** With a digit fewer than its centre, unless rounding would then put the centre outside it. */
function bandText(low: number, center: number, high: number): string {
  const shown = (value: number, digits: number) => Number(formatNumber(value, digits));
  const digits = shown(low, 4) < shown(center, 5) && shown(center, 5) < shown(high, 4) ? 4 : 5;
  return `${formatNumber(low, digits)} – ${formatNumber(high, digits)}`;
}

const placeText = (axis: Axis, x: number) => `${axis.unit === 'time' ? '' : `${axis.label} `}${formatOn(axis, x)}`;

function runsText(labels: string[], group: string): string {
  if (labels.length === 0) return `a run of ${group}`;
  const more = labels.length - MAX_RUNS_NAMED;
  return labels.slice(0, MAX_RUNS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The step and the value that a mark stands for. `culprits` are the runs of a group that logged it, once known. */
export function markText({ traces }: ScalarData, { x, y, owner }: Mark, axis: Axis, culprits: string[] = []): string {
  if (!traces[owner]) return '';
  const { curve, label, axis: own } = traces[owner];
  const i = indexAt(curve, [x, y]);
  const isSuperseded = curve.branches.some((branch) => branch.x.some((at, j) => at === x && branch.y[j] === y));
  const isOnLine = curve.x[i] === x && (Object.is(curve.y[i], y) || Object.is(curve.raw?.[i], y));
  const step = curve.step && isOnLine ? `, step ${formatNumber(curve.step[i], 15)}` : '';
  const isSmoothed = curve.raw && isOnLine && !Object.is(curve.raw[i], y);
  const kind = isSuperseded && !isOnLine ? ' (superseded)' : isSmoothed ? ' (smoothed)' : '';
  const whose = curve.runs && !Number.isFinite(y) ? runsText(culprits, label) : label;
  return `${placeText(axis, x)}${step}: ${formatNumber(own?.fromFirst(y) ?? y)}${kind} in ${whose}`;
}

/** The first stays first. The others go by the values that their rows state, which decimated lines only come near. */
function inRowOrder([first, ...others]: Trace[], spot: Pointed['spot']): Trace[] {
  const distance = ({ curve }: Trace) => {
    const value = curve.y[indexAt(curve, spot)];
    if (!Number.isFinite(value)) return Number.MAX_VALUE;
    // A NaN or an infinity has no place to be near, so the highest come first.
    return Number.isFinite(spot[1]) ? Math.abs(value - spot[1]) : -value;
  };
  return [first, ...others.sort((a, b) => distance(a) - distance(b))];
}

export function scalarTip({ traces, options }: ScalarData, pointed: Pointed, axis: Axis, ink: Ink): Tip {
  const { spot, order, touching } = pointed;
  const { center = 'mean', band = 'std' } = options;
  const short = center === 'iqm' ? 'IQM' : center;
  const listed = order.slice(0, MAX_ROWS).map((index) => traces[index]);
  const shown = inRowOrder(listed, spot);
  const isSmoothed = shown.some(({ curve }) => curve.raw);
  // The drawn value comes first, then the band around it, and only then what it was before smoothing.
  const rows = shown.map((trace) => {
    const i = indexAt(trace.curve, spot);
    const { label, fullName, color, dash, curve, runs } = unmoved(trace);
    const cells = [
      formatNumber(curve.y[i]),
      curve.low && curve.high ? bandText(curve.low[i], curve.y[i], curve.high[i]) : '',
      isSmoothed ? rawText(curve, i) : '',
      curve.runs ? `${curve.runs[i]} of ${runs.length}` : '',
      curve.x[i] === spot[0] ? '' : formatOn(axis, curve.x[i]),
      curve.step ? formatNumber(curve.step[i], 15) : '',
    ];
    return { label, fullName, color: runColor(color, ink.dark), dash, cells };
  });
  const names = shown.some(({ curve }) => curve.runs)
    ? {
        plain: { mean: 'Mean', median: 'Median', iqm: 'IQM' }[center],
        smoothed: `Smoothed ${short}`,
        raw: `Raw ${short}`,
      }
    : { plain: 'Value', smoothed: 'Smoothed', raw: 'Value' };
  const hasBand = shown.some(({ curve }) => curve.low);
  return {
    heading: placeText(axis, spot[0]),
    columns: [isSmoothed ? names.smoothed : names.plain, 'Band', names.raw, 'Runs', 'At', 'Step'],
    rows,
    more: order.length - rows.length,
    notes: hasBand ? [`Band: ${BAND_NAMES[band]} of the ${isSmoothed ? 'smoothed ' : ''}runs`] : [],
    spot,
    touched: touching ? shown[0].runs : undefined,
  };
}
