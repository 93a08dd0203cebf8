/** Zooming and panning. Gestures speak in shares of the axes, so they work alike on linear, log and time axes. */
import { type Axis, isFlat, scaleOf, valueAt } from './axis.js';

export type Span = [from: number, to: number];

/** In shares of each axis, from the left and from the bottom. It may reach beyond them. An absent axis is left alone. */
export interface Region {
  x?: Span;
  y?: Span;
}

/** A hold on a chart's axes as they were when a gesture began. */
export interface Grip {
  /** Fills the plot with this region of those axes. */
  show(region: Region): void;
  restore(): void;
}

export interface Zoomer {
  /** Which axes can be panned. */
  readonly zoomed: { x: boolean; y: boolean };
  /** Nothing while there is no data. */
  grip(): Grip | undefined;
  reset(): void;
}

export const shifted = (by: number): Span => [by, 1 + by];

/** `factor` times as long, with what was at `from` now at `to`. */
export const scaled = (factor: number, from: number, to = from): Span => [from - to * factor, from + (1 - to) * factor];

const ROUNDING = 1e-9;

/** The x range for a span, slid back if it leaves the data. `null` is everything, and `undefined` no change. */
export function xRangeOf(axis: Axis, [from, to]: Span, whole: Span): Span | null | undefined {
  // The zoom is shared, so it may reach beyond this chart's data already.
  const least = Math.min(whole[0], axis.min);
  const most = Math.max(whole[1], axis.max);
  const [first, last] = [least, most].map(scaleOf(axis));
  const length = to - from;
  if (length >= last - first - ROUNDING) return length > 1 + ROUNDING ? null : undefined;
  const start = Math.max(first, Math.min(from, last - length));
  const low = start <= first + ROUNDING ? least : valueAt(axis, start);
  const high = start + length >= last - ROUNDING ? most : valueAt(axis, start + length);
  return isFlat(whole[0], whole[1], 0) || isFlat(low, high, 1e-12) ? undefined : [low, high];
}

/** Without the digits that no pixel could show, since people read and edit these numbers. */
export function rounded([low, high]: Span): Span {
  const round = (value: number) => {
    const shared = Math.ceil(Math.log10(Math.abs(value) / (high - low)));
    return Number(value.toPrecision(Math.min(17, 4 + Math.max(0, shared))));
  };
  return [round(low), round(high)];
}

/** Nothing if an axis could not show it. */
export function yRangeOf(axis: Axis, [from, to]: Span): Span | undefined {
  const low = valueAt(axis, from);
  const high = valueAt(axis, to);
  const isDrawable = Number.isFinite(high - low) && !isFlat(low, high, 1e-12) && !(axis.log && low <= 0);
  return isDrawable ? rounded([low, high]) : undefined;
}
