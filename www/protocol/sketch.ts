/** Curves that are only to be looked at. A backend beyond a network may round these to the picture. */
import type { Curves } from './data.js';

/** The plot that the curves are for. */
export interface Picture {
  /** Its size in the screen's own pixels, or more. */
  columns: number;
  rows: number;
  /** The ends of the y axis that the user has set. */
  yMin?: number;
  yMax?: number;
}

/** How the points were rounded. None of them may be shown as a number, except as `rounded` says. */
export interface Sketch {
  /** No x has moved by more than this. On a log axis, it is of the logarithm to base 2. */
  xSlack: number;
  /** A point with any value outside this range, or not finite, is exact in every column. */
  rounded: [low: number, high: number];
}

/** Without `sketch`, every number is exact. The ranges, the weight and the counts always are. */
export type SketchedCurves = Curves & { sketch?: Sketch };
