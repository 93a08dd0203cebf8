/** A chart as plain shapes in data coordinates. The screen and the exported picture are both made from it. */
import type { Points } from '../../protocol/data.js';
import type { Rgb } from '../model/colors.js';
import { type Axis, scaleOf } from './axis.js';

interface Painted {
  color: Rgb;
  alpha: number;
}

export interface Stroke extends Painted {
  type: 'stroke';
  points: Points;
  width: number;
  /** An index into `DASHES`. */
  dash?: number;
  /** Of a faint, dense line, where it leaps far out of its usual noise. */
  spikeAlpha?: number;
}

export interface Area extends Painted {
  type: 'area';
  lower: Points;
  upper: Points;
}

export type Glyph = 'dot' | 'cross' | 'up' | 'down' | 'above' | 'below';

export interface Marks extends Painted {
  type: 'marks';
  glyph: Glyph;
  /** Only dots stand at their y; the others sit at the plot's edge. */
  at: [x: number, y?: number][];
  /** The index of the line that they belong to. */
  owner?: number;
}

export type Shape = Stroke | Area | Marks;

export interface Key {
  label: string;
  color: Rgb;
  dash?: number;
}

export interface Figure {
  x: Axis;
  y: Axis;
  /** Another reading of y, on the right. */
  right?: Axis;
  /** From back to front. */
  shapes: Shape[];
  /** Whether x ascends in every shape, so that many points can be painted column by column. */
  columnar?: boolean;
  legend: Key[];
  /** What the reader must know: what was left out, and what the marks mean. */
  notes: string[];
}

const DASHES = [[], [6, 4], [2, 3], [9, 3, 2, 3], [12, 6], [2, 6]];
export const dashOf = (index = 0): number[] => DASHES[index % DASHES.length];

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** In CSS pixels from the plot area's top left corner. */
export type Pointer = [left: number, top: number];

/** Renderers give up on coordinates far outside the picture, so pixels are kept within this. */
export const FAR = 1e6;

/** From data to pixels. */
export interface Frame extends Box {
  x(value: number): number;
  y(value: number): number;
}

export function frameOf(figure: Pick<Figure, 'x' | 'y'>, { left, top, width, height }: Box): Frame {
  const x = scaleOf(figure.x);
  const y = scaleOf(figure.y);
  const near = (pixel: number) => Math.max(-FAR, Math.min(pixel, FAR));
  return {
    left,
    top,
    width,
    height,
    x: (value) => near(left + x(value) * width),
    y: (value) => near(top + (1 - y(value)) * height),
  };
}

/** One SVG path, with how to paint it. */
export interface Path {
  d: string;
  color: Rgb;
  alpha: number;
  /** Filled if absent. */
  width?: number;
  dash?: number[];
}

const round = (pixel: number) => Math.round(pixel * 100) / 100;

/** The unbroken stretches of a line, as "x y" pairs. */
function stretches({ x, y }: Points, frame: Frame): string[][] {
  const all: string[][] = [[]];
  for (let i = 0; i < x.length; i++) {
    const top = frame.y(y[i]);
    if (Number.isFinite(y[i]) && !Number.isNaN(top)) all[all.length - 1].push(`${round(frame.x(x[i]))} ${round(top)}`);
    else if (all[all.length - 1].length > 0) all.push([]);
  }
  return all.filter((pairs) => pairs.length > 0);
}

function outline({ lower, upper }: Area, frame: Frame): string {
  let below = stretches(lower, frame);
  let above = stretches(upper, frame);
  if (below.length !== above.length) {
    below = [below.flat()];
    above = [above.flat()];
  }
  return above.map((pairs, i) => (pairs.length > 0 ? `M${[...pairs, ...below[i].reverse()].join('L')}Z` : '')).join('');
}

const GLYPHS: Record<Glyph, { d: string; edge?: 'top' | 'bottom'; width?: number }> = {
  dot: { d: 'm-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0' },
  cross: { d: 'm-3-3l6 6m0-6l-6 6', edge: 'top', width: 1.6 },
  up: { d: 'm0-4l4 7h-8z', edge: 'top' },
  down: { d: 'm0 4l4-7h-8z', edge: 'bottom' },
  above: { d: 'm-3.5 1l3.5-4l3.5 4', edge: 'top', width: 1.5 },
  below: { d: 'm-3.5-1l3.5 4l3.5-4', edge: 'bottom', width: 1.5 },
};

/** A point, and where its mark is in the frame. */
export interface PlacedMark {
  x: number;
  y: number;
  left: number;
  top: number;
}

/** Of marks that would overlap, the first is placed, and stands for the point that is farthest out of range. */
export function placeMarks({ glyph, at }: Marks, frame: Frame): PlacedMark[] {
  const { edge } = GLYPHS[glyph];
  const places = new Map<string, PlacedMark>();
  for (const [x, y = NaN] of at) {
    const left = frame.x(x) - frame.left;
    const top = edge === 'top' ? 5 : edge === 'bottom' ? frame.height - 5 : frame.y(y) - frame.top;
    if (!(left > -1 && left < frame.width + 1 && top > -1 && top < frame.height + 1)) continue;
    const place = `${left >> (edge ? 4 : 2)} ${top >> 2}`;
    const other = places.get(place);
    if (!other) places.set(place, { x, y, left, top });
    else if (glyph === 'above' ? y > other.y : glyph === 'below' && y < other.y) Object.assign(other, { x, y });
  }
  return [...places.values()];
}

export function pathOf(shape: Shape, frame: Frame): Path {
  const { color, alpha } = shape;
  if (shape.type === 'area') return { d: outline(shape, frame), color, alpha };
  if (shape.type === 'stroke') {
    const d = stretches(shape.points, frame).map((pairs) => `M${pairs.join('L')}`);
    return { d: d.join(''), color, alpha, width: shape.width, dash: dashOf(shape.dash) };
  }
  const { d, width } = GLYPHS[shape.glyph];
  const draw = ({ left, top }: PlacedMark) => `M${round(frame.left + left)} ${round(frame.top + top)}${d}`;
  return { d: placeMarks(shape, frame).map(draw).join(''), color, alpha, width };
}
