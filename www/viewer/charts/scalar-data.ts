/** What a scalar chart is drawn from. */
import type { Curve, Points } from '../../protocol/data.js';
import type { ChartOptions, LineRef } from '../../protocol/queries.js';
import type { Sketch } from '../../protocol/sketch.js';
import type { CardTag } from '../model/cards.js';
import type { Run } from '../model/runs.js';

export interface Trace {
  /** Without what the runs' names share. */
  label: string;
  fullName: string;
  color: number;
  dash: number;
  runs: readonly Run[];
  cardTag: CardTag;
  line: LineRef;
  curve: Curve;
  margin?: [Points, Points];
  /** Set if it is on a second y axis. Its values have then been moved into the units of the first. */
  axis?: Record<'toFirst' | 'fromFirst', (value: number) => number>;
}

export interface ScalarData {
  traces: Trace[];
  options: ChartOptions;
  xRange?: [number, number];
  yRange?: [number, number];
  /** The weight that the lines were smoothed with. */
  smoothing?: number;
  /** Set if the points are rounded, and so are only for drawing. */
  sketch?: Sketch;
}
