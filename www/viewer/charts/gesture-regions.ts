/** The region of a plot that a drag or a pinch asks for. */
import type { Pointer } from './figure.js';
import { type Region, scaled, shifted, type Span } from './zoom.js';

export interface Size {
  width: number;
  height: number;
}

/** In pixels. A selection that is shorter selects nothing, and a hand wobbles by less than a box's height. */
const LEAST_WIDTH = 5;
const LEAST_HEIGHT = 12;
const LEAST_BOX_HEIGHT = 30;
/** A box's corner may overshoot the plot by this much. Farther out, the hand has only strayed. */
const OVERSHOOT = 40;

export const distance = (a: Pointer, b: Pointer): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const isWithin = ([left, top]: Pointer, { width, height }: Size, margin: number): boolean =>
  left >= -margin && left <= width + margin && top >= -margin && top <= height + margin;

function spanOf(a: number, b: number, length: number, least: number): Span | undefined {
  const [from, to] = [Math.min(a, b), Math.max(a, b)].map((pixel) => Math.max(0, Math.min(pixel, length)));
  return to - from < least ? undefined : [from / length, to / length];
}

/** A sideways drag selects x, an upright one y, and a clear diagonal both. */
export function selectedRegion(start: Pointer, end: Pointer, size: Size): Region {
  const { width, height } = size;
  const across = Math.abs(end[0] - start[0]);
  const down = Math.abs(end[1] - start[1]);
  const x = spanOf(start[0], end[0], width, LEAST_WIDTH);
  const y = spanOf(height - start[1], height - end[1], height, LEAST_HEIGHT);
  if (down > 3 * across) return { y };
  const isBox = down >= Math.max(LEAST_BOX_HEIGHT, across / 4) && isWithin(end, size, OVERSHOOT);
  return isBox ? { x, y } : { x };
}

/** What was under the pointer stays under it. */
export function pannedRegion(start: Pointer, end: Pointer, size: Size, axes: { x: boolean; y: boolean }): Region {
  return {
    x: axes.x ? shifted((start[0] - end[0]) / size.width) : undefined,
    y: axes.y ? shifted((end[1] - start[1]) / size.height) : undefined,
  };
}

/** Fingers that start one above the other zoom y, and any others x. What was between them stays between them. */
export function pinchedRegion(start: Pointer[], end: Pointer[], { width, height }: Size): Region {
  const factor = Math.max(1, distance(start[0], start[1])) / Math.max(1, distance(end[0], end[1]));
  const across = ([a, b]: Pointer[]) => (a[0] + b[0]) / 2 / width;
  const up = ([a, b]: Pointer[]) => 1 - (a[1] + b[1]) / 2 / height;
  const isUpright = Math.abs(start[0][1] - start[1][1]) > 2 * Math.abs(start[0][0] - start[1][0]);
  return isUpright ? { y: scaled(factor, up(start), up(end)) } : { x: scaled(factor, across(start), across(end)) };
}
