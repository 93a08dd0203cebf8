/** Where the axes of the parallel coordinates stand, so that every label has room. */
import { shortened } from '../../../base/format.js';
import { leafOf } from '../../model/interest.js';
import { measurer } from '../../ui/text-width.js';
import type { Dimension } from './dimensions.js';

export const LABEL_GAP = 10;
const NARROW = 560;
const EDGE = 4;
const LEAST_PITCH = 52;

export const tickText = (label: string): string => shortened(label, 28);

export const tickWidth = (label: string, font: string): number => measurer(`11px ${font}`)(tickText(label));

/** In little room, only the last part of a path. */
export function headingText({ heading }: Dimension, room: number): string {
  return room < NARROW ? shortened(leafOf(heading), 16) : shortened(heading, 32);
}

/** Labels are to the left of their axis, but those of the last one are to its right. */
export function placeAxes(dimensions: Dimension[], room: number, font: string): { xs: number[]; width: number } {
  const nameWidth = measurer(`12px ${font}`);
  const labels = dimensions.map(
    ({ ticks }) => LABEL_GAP + Math.max(0, ...ticks.map(({ label }) => tickWidth(label, font))),
  );
  const halves = dimensions.map((dimension) => nameWidth(headingText(dimension, room)) / 2);
  const last = dimensions.length - 1;
  const left = EDGE + Math.max(labels[0], halves[0]);
  const right = EDGE + Math.max(labels[last], halves[last]);
  const least = halves
    .slice(1)
    .map((half, i) =>
      Math.max(LEAST_PITCH, halves[i] + half + LABEL_GAP, i + 1 < last ? labels[i + 1] + 2 * LABEL_GAP : 0),
    );
  // Gaps are equal, except for those that must be wider.
  let spare = room - left - right;
  let open = least.length;
  for (const gap of least.toSorted((a, b) => b - a)) {
    if (gap <= spare / open) break;
    spare -= gap;
    open -= 1;
  }
  const pitch = open > 0 ? spare / open : 0;
  const xs = [left];
  for (const gap of least) xs.push(xs[xs.length - 1] + Math.max(gap, pitch));
  return { xs: xs.map(Math.round), width: Math.floor(xs[last] + right) };
}
