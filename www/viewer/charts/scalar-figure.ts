/** Curves from the core, as a figure. */
import type { Curve, Points } from '../../protocol/data.js';
import { type Ink, runColor } from '../model/colors.js';
import { type Axis, fit, isFlat, scaleOf } from './axis.js';
import type { Figure, Glyph, Shape } from './figure.js';
import type { ScalarData, Trace } from './scalar-data.js';
import { losesRuns, notesOf, runsOn, xName } from './scalar-notes.js';
import { secondAxisOf } from './second-axis.js';

function xAxis(data: ScalarData): Axis {
  const { xRange } = data;
  const { x = 'step', range, logX = false } = data.options;
  const unit = typeof x !== 'string' ? undefined : x === 'wall' ? 'time' : x === 'relative' ? 'duration' : 'whole';
  let extent = range ?? xRange;
  if (extent && unit && !logX && isFlat(extent[0], extent[1], 0)) extent = [extent[0] - 1, extent[0] + 1];
  const ends = extent && extent[0] < extent[1] ? { min: extent[0], max: extent[1] } : fit(extent, logX, 0);
  // Fractional steps, such as epochs, need fractional ticks.
  const fractional = unit === 'whole' && xRange?.some((end) => !Number.isInteger(end));
  return { ...ends, log: logX, unit: fractional ? undefined : unit, label: xName(x, runsOn(data)) };
}

/** The y range, widened to where lines cross the sides of a zoomed plot. */
function withCrossings(
  { traces, yRange, options: { range, clipOutliers } }: ScalarData,
  axis: Axis,
): ScalarData['yRange'] {
  if (!yRange || !range || clipOutliers) return yRange;
  const at = scaleOf(axis);
  let [low, high] = yRange;
  for (const { curve } of traces) {
    const { x, y } = curve;
    if (x.length < 2) continue;
    // The first stretch may cross the left side, at 0, and the last the right, at 1.
    for (const side of [0, 1]) {
      const i = side === 0 ? 0 : x.length - 2;
      const share = (side - at(x[i])) / (at(x[i + 1]) - at(x[i]));
      const crossing = share > 0 && share < 1 ? y[i] + (y[i + 1] - y[i]) * share : NaN;
      if (!Number.isFinite(crossing)) continue;
      low = Math.min(low, crossing);
      high = Math.max(high, crossing);
    }
  }
  return [low, high];
}

function yAxis(yRange: ScalarData['yRange'], logY: boolean, label: string, limits: [number?, number?]): Axis {
  const fitted = fit(yRange, logY, 0.05);
  const [min = fitted.min, max = fitted.max] = limits.map((limit) => (logY && (limit ?? 0) <= 0 ? undefined : limit));
  // One limit beyond all the data still holds, and the other end gives way.
  const apart =
    limits[1] === undefined ? { min, max: fit([min, min], logY, 0).max } : { min: fit([max, max], logY, 0).min, max };
  return { ...(min < max ? { min, max } : apart), log: logY, label };
}

export function scalarAxes(data: ScalarData, label: string, limits: [number?, number?]): Pick<Figure, 'x' | 'y'> {
  const x = xAxis(data);
  return { x, y: yAxis(withCrossings(data, x), data.options.logY ?? false, label, limits) };
}

/** A band may reach below zero, where a log axis does not. */
const floored = (y: Float64Array, { log, min }: Axis) => (log ? y.map((value) => (value <= 0 ? min / 2 : value)) : y);

/** Skips the points that are in range and joined to the one before, which are nearly all. */
function nextToMark(y: Float64Array, raw: Float64Array, min: number, max: number, i: number): number {
  if (i === 0 || i >= y.length || !Number.isFinite(y[i - 1])) return i;
  while (i < y.length && y[i] >= min && y[i] <= max && raw[i] >= min && raw[i] <= max) i++;
  return i;
}

/** A stretch narrower than this share of the plot could not be seen as a line. */
const SPECK = 0.004;

/** Whether the unbroken stretch that begins at `start` is a speck. */
function isSpeck({ x, y }: Points, start: number, across: Axis): boolean {
  const at = scaleOf(across);
  const limit = at(x[start]) + SPECK;
  let end = start + 1;
  while (Number.isFinite(y[end]) && at(x[end]) < limit) end++;
  // In a dense line with many gaps, every stretch is narrow.
  return end === start + 1 ? !Number.isFinite(y[end]) : start === 0 && end === x.length;
}

function marksOf(
  { x, y, raw, nonFinite, branches }: Curve,
  across: Axis,
  [min, max]: [number, number],
): Map<Glyph, [number, number?][]> {
  const marks = new Map<Glyph, [number, number?][]>();
  const mark = (glyph: Glyph, at: [number, number?]) => {
    if (!(at[0] >= across.min && at[0] <= across.max)) return;
    const places = marks.get(glyph) ?? [];
    places.push(at);
    marks.set(glyph, places);
  };
  const unsmoothed = raw ?? y;
  for (let i = nextToMark(y, unsmoothed, min, max, 0); i < x.length; i = nextToMark(y, unsmoothed, min, max, i + 1)) {
    if (!Number.isFinite(y[i])) continue;
    if (!Number.isFinite(y[i - 1]) && isSpeck({ x, y }, i, across)) mark('dot', [x[i], y[i]]);
    if (y[i] > max || unsmoothed[i] > max) mark('above', [x[i], unsmoothed[i] > max ? unsmoothed[i] : y[i]]);
    if (y[i] < min || unsmoothed[i] < min) mark('below', [x[i], unsmoothed[i] < min ? unsmoothed[i] : y[i]]);
  }
  for (const branch of branches) {
    branch.y.forEach((value, i) => {
      if (value > max) mark('above', [branch.x[i], value]);
      else if (value < min) mark('below', [branch.x[i], value]);
    });
  }
  nonFinite?.y.forEach((value, i) =>
    mark(Number.isNaN(value) ? 'cross' : value > 0 ? 'up' : 'down', [nonFinite.x[i], value]),
  );
  return marks;
}

/** How much paler a group is where fewer of its runs contribute. */
const FEWER_RUNS = 0.42;

/** Shapes that are drawn with one strength. `of` takes the part's share of a column, and leaves gaps for the rest. */
interface Part {
  of(column: Float64Array): Float64Array;
  strength: number;
}

function partsOf(trace: Trace): Part[] {
  const counts = trace.curve.runs;
  if (!counts || trace.margin || !losesRuns(trace)) return [{ of: (column) => column, strength: 1 }];
  const isShort = (i: number) => counts[i] < trace.runs.length;
  // The pale part reaches one point into the other, so that the line is not broken.
  const touchesShort = (i: number) => isShort(i - 1) || isShort(i) || isShort(i + 1);
  return [
    { of: (column) => column.map((value, i) => (touchesShort(i) ? value : NaN)), strength: FEWER_RUNS },
    { of: (column) => column.map((value, i) => (isShort(i) ? NaN : value)), strength: 1 },
  ];
}

/** `lit` says which traces stand out; if none does, all are drawn alike. */
export function scalarFigure(
  data: ScalarData,
  label: string,
  limits: [number?, number?],
  ink: Ink,
  lit: (trace: Trace) => boolean,
): Figure {
  const { x, y } = scalarAxes(data, label, limits);
  // A mark states its value, so a rounded point gets none. Only a zoom that is still being answered clips any.
  const [low, high] = data.sketch?.rounded ?? [NaN, NaN];
  const unmarked: [number, number] = [low < y.min ? low : y.min, high > y.max ? high : y.max];
  const anyLit = data.traces.some(lit);
  const back: Shape[] = [];
  const front: Shape[] = [];
  const top: Shape[] = [];
  const glyphs = new Set<Glyph>();
  const crowd = Math.max(0.5, Math.min(1, Math.sqrt(6 / data.traces.length)));
  for (const [owner, trace] of data.traces.entries()) {
    const { curve, dash } = trace;
    const isLit = anyLit && lit(trace);
    const color = runColor(trace.color, ink.dark);
    const strength = anyLit && !isLit ? 0.16 : 1;
    const faint = (alpha: number) => ({
      color,
      alpha: Math.round(100 * alpha * strength * (isLit ? 1.3 : crowd)) / 100,
    });
    const under = isLit ? top : back;
    const over = isLit ? top : front;
    const [lower, upper] =
      trace.margin ?? (curve.low && curve.high ? [curve.low, curve.high].map((y) => ({ x: curve.x, y })) : []);
    const parts = partsOf(trace);
    for (const part of lower ? parts : []) {
      under.push({
        type: 'area',
        lower: { x: lower.x, y: part.of(floored(lower.y, y)) },
        upper: { x: upper.x, y: part.of(upper.y) },
        ...faint(0.17 * part.strength),
      });
    }
    if (curve.raw)
      under.push({
        type: 'stroke',
        points: { x: curve.x, y: curve.raw },
        width: 1,
        ...faint(0.24 * crowd),
        spikeAlpha: 0.8 * strength,
      });
    for (const points of curve.branches) {
      const lone: Shape = { type: 'marks', glyph: 'dot', at: [[points.x[0], points.y[0]]], ...faint(0.3) };
      under.push(points.x.length === 1 ? lone : { type: 'stroke', points, width: 1.5, dash: 2, ...faint(0.5) });
    }
    for (const part of parts) {
      over.push({
        type: 'stroke',
        points: { x: curve.x, y: part.of(curve.y) },
        width: isLit ? 2.5 : data.traces.length > 40 ? 1 : 1.5,
        dash,
        color,
        alpha: Math.round(100 * strength * part.strength) / 100,
      });
    }
    for (const [glyph, at] of marksOf(curve, x, unmarked)) {
      glyphs.add(glyph);
      over.push({ type: 'marks', glyph, at, owner, color, alpha: strength });
    }
  }
  const legend = data.traces.map(({ label, color, dash }) => ({ label, color: runColor(color, ink.dark), dash }));
  return {
    x,
    y,
    right: secondAxisOf(data, y),
    shapes: [...back, ...front, ...top],
    columnar: true,
    legend,
    notes: notesOf(data, glyphs),
  };
}
