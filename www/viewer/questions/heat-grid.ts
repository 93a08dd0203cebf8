/** Many lines as the rows of a picture. */
import type { Curve } from '../../protocol/data.js';
import { type Axis, fit, scaleOf } from '../charts/axis.js';
import { mix, type Rgb } from '../model/colors.js';

/** From dark to light, so that it reads in grey too. */
const RAMP = [0x1b1247, 0x3b4a9b, 0x238f9b, 0x66c95e, 0xfbe731];
export const NOT_FINITE: Rgb = 0xff2d55;
/** Positive values that span this factor get a log scale. */
const LOG_SPAN = 8;

export function colorAt(share: number): Rgb {
  const place = Math.max(0, Math.min(1, share)) * (RAMP.length - 1);
  const below = Math.min(RAMP.length - 2, Math.floor(place));
  return mix(RAMP[below], RAMP[below + 1], place - below);
}

export function scaleOver(range: readonly [number, number] | undefined): Axis {
  const log = range !== undefined && range[0] > 0 && range[1] / range[0] >= LOG_SPAN;
  return { ...fit(range, log, 0), log, label: '' };
}

/**
 * For each column, the index of the point that it shows, or -1. Of several it is the one farthest from the line's median, so
 * a spike shows; with none, the nearest. Nothing is shown beyond the line's ends.
 */
export function pointsByColumn({ x, y }: Curve, across: Axis, columns: number): Int32Array {
  const shareOf = scaleOf(across);
  const columnOf = (at: number) => Math.min(columns - 1, Math.floor(shareOf(at) * columns));
  const sorted = y.filter(Number.isFinite).sort();
  const oddness = (i: number) => (Number.isFinite(y[i]) ? Math.abs(y[i] - sorted[sorted.length >> 1]) : Infinity);
  const shown = new Int32Array(columns).fill(-1);
  for (let i = 0; i < x.length; i++) {
    const from = columnOf(((x[i - 1] ?? x[i]) + x[i]) / 2);
    const to = columnOf(((x[i + 1] ?? x[i]) + x[i]) / 2);
    for (let column = Math.max(0, from); column <= to; column++) {
      if (shown[column] < 0 || oddness(i) > oddness(shown[column])) shown[column] = i;
    }
  }
  return shown;
}
