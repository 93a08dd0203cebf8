/**
 * Curves as pixel-sized numbers. Every point is kept, and moves by at most a quarter of a pixel. Some stay exact: the
 * ends of each line, and whatever is outside the picture or not finite, since a chart states those in its marks.
 * Sites store these bytes, so every version stays readable. They are meant to be deflated.
 */
import { failure } from '../../base/errors.js';
import type { Curve, AnyCurveOptions, Curves, Points } from '../data.js';
import type { Picture, SketchedCurves } from '../sketch.js';
import { Varints, VarintWriter } from './varints.js';
import { decodeValue, encodeValue, malformed } from './wire.js';

export const SKETCH_VERSION = 1;

const STEPS_IN_A_PIXEL = 2;
/** Up to this many points cost little as they are, and a tooltip over them need not wait. */
const FEW_POINTS = 4096;

const VALUES = ['y', 'raw', 'low', 'high'] as const;
/** `y` comes before `raw`, which is stored as its distance from it. */
const COLUMNS = ['x', ...VALUES, 'runs', 'step'] as const;
type Column = (typeof COLUMNS)[number];
type Line = Points & Partial<Record<Column, Float64Array>>;

/** Even steps from `low` to `high`. On a log axis, `step` is one of the logarithm to base 2. */
interface Grid {
  low: number;
  high: number;
  step: number;
  log: boolean;
}

interface Outline {
  length: number;
  columns: Column[];
}

type Facts = Omit<Curve, Column | 'branches' | 'nonFinite'>;

interface Stored extends Omit<Curves, 'curves'> {
  version: number;
  grids: Record<'x' | 'y', Grid>;
  curves: (Facts & { line: Outline; branches: Outline[]; nonFinite?: Outline })[];
  /** For each point, 1 if it is exact. */
  isExact: Uint8Array;
  /** For each column, the places on its grid of the points that are not exact, as differences. */
  places: Record<Column, Uint8Array>;
  exact: Record<Column, Float64Array>;
}

const forColumns = <Value>(make: (column: Column) => Value) =>
  Object.fromEntries(COLUMNS.map((column) => [column, make(column)])) as Record<Column, Value>;

/** The step is a power of two, so that evenly spaced whole numbers stay so wherever there is room for them. */
function gridOf(low: number, high: number, log: boolean, pixels: number): Grid {
  const span = log ? Math.log2(high) - Math.log2(low) : high - low;
  const step = span === 0 ? Number.MIN_VALUE : 2 ** Math.floor(Math.log2(span / (pixels * STEPS_IN_A_PIXEL)));
  // Nothing lies on a grid with no ends, so every point is then exact.
  return step > 0 && step < Infinity ? { low, high, step, log } : { low: NaN, high: NaN, step: 0, log };
}

function placesOn({ low, step, log }: Grid, values: Float64Array): Float64Array {
  const places = new Float64Array(values.length);
  const origin = log ? Math.log2(low) : low;
  for (let i = 0; i < values.length; i++) {
    places[i] = Math.floor(((log ? Math.log2(values[i]) : values[i]) - origin) / step + 0.5);
  }
  return places;
}

function valuesOn({ low, high, step, log }: Grid, places: Float64Array): Float64Array {
  const values = new Float64Array(places.length);
  const origin = log ? Math.log2(low) : low;
  for (let i = 0; i < places.length; i++) {
    const along = origin + places[i] * step;
    const value = log ? 2 ** along : along;
    values[i] = value < low ? low : value > high ? high : value;
  }
  return values;
}

/** Each is stored as its distance from its place in `bases`, or else from the one before it. */
function writePlaces(into: VarintWriter, places: Float64Array, isExact: Uint8Array, bases?: Float64Array): void {
  let before = 0;
  for (let i = 0; i < places.length; i++) {
    if (isExact[i]) continue;
    into.write(places[i] - (bases ? bases[i] : before));
    before = places[i];
  }
}

function readPlaces(from: Varints, isExact: Uint8Array, bases?: Float64Array): Float64Array {
  const places = new Float64Array(isExact.length);
  let before = 0;
  for (let i = 0; i < places.length; i++) {
    if (isExact[i]) continue;
    before = (bases ? bases[i] : before) + from.read();
    places[i] = before;
  }
  return places;
}

function gridsOf({ xRange, yRange }: Curves, options: AnyCurveOptions, picture: Picture): Stored['grids'] {
  const { range, logX = false, logY = false } = options;
  const [left, right] = range ?? xRange ?? [NaN, NaN];
  const [bottom, top] = yRange ?? [NaN, NaN];
  const limitOr = (limit: number | undefined, end: number) =>
    limit === undefined || (logY && limit <= 0) ? end : limit;
  return {
    x: gridOf(left, right, logX, picture.columns),
    y: gridOf(limitOr(picture.yMin, bottom), limitOr(picture.yMax, top), logY, picture.rows),
  };
}

function linesOf({ curves }: Curves): Line[] {
  return curves.flatMap((curve) => [curve, ...curve.branches, ...(curve.nonFinite ? [curve.nonFinite] : [])]);
}

const pointsIn = (curves: Curves) => linesOf(curves).reduce((sum, { x }) => sum + x.length, 0);

export const isWorthSketching = (curves: Curves): boolean => pointsIn(curves) > FEW_POINTS;

function exactPointsOf(line: Line, grids: Stored['grids'], isExact: Uint8Array): void {
  for (const column of ['x', ...VALUES] as const) {
    const { low, high } = column === 'x' ? grids.x : grids.y;
    const values = line[column] ?? [];
    for (let i = 0; i < values.length; i++) if (!(values[i] >= low && values[i] <= high)) isExact[i] = 1;
  }
  isExact.fill(1, 0, 1).fill(1, -1);
}

/** `options` are those that gave the curves. */
export function encodeSketch(whole: Curves, options: AnyCurveOptions, picture: Picture): Uint8Array {
  const grids = gridsOf(whole, options, picture);
  const isExact = new Uint8Array(pointsIn(whole));
  const places = forColumns(() => new VarintWriter());
  const exact = forColumns((): number[] => []);
  let done = 0;

  function write(line: Line): Outline {
    const { length } = line.x;
    const isExactHere = isExact.subarray(done, done + length);
    done += length;
    exactPointsOf(line, grids, isExactHere);
    let yPlaces: Float64Array | undefined;
    for (const column of COLUMNS) {
      const values = line[column];
      if (!values) continue;
      const kept = exact[column];
      for (let i = isExactHere.indexOf(1); i >= 0; i = isExactHere.indexOf(1, i + 1)) kept.push(values[i]);
      // Only a tooltip shows the step, and it asks for the exact point.
      if (column === 'step') continue;
      const own = column === 'runs' ? values : placesOn(column === 'x' ? grids.x : grids.y, values);
      if (column === 'y') yPlaces = own;
      writePlaces(places[column], own, isExactHere, column === 'raw' ? yPlaces : undefined);
    }
    return { length, columns: COLUMNS.filter((column) => line[column]) };
  }

  const curves = whole.curves.map((curve) => {
    const facts = Object.entries(curve).filter(([key]) => !(COLUMNS as readonly string[]).includes(key));
    return {
      ...(Object.fromEntries(facts) as Facts),
      line: write(curve),
      branches: curve.branches.map(write),
      nonFinite: curve.nonFinite && write(curve.nonFinite),
    };
  });
  return encodeValue({
    ...whole,
    version: SKETCH_VERSION,
    grids,
    curves,
    isExact,
    places: forColumns((column) => places[column].finish()),
    exact: forColumns((column) => Float64Array.from(exact[column])),
  } satisfies Stored);
}

function storedIn(bytes: Uint8Array): Stored {
  const stored = decodeValue(bytes) as Stored | null;
  const version = stored?.version;
  if (typeof version === 'number' && version > SKETCH_VERSION) {
    throw failure('ValueError', 'NEWER_FORMAT', `the curves have version ${version}; update tensorpane to open them`);
  }
  const isGrid = (grid: Grid | undefined) => [grid?.low, grid?.high, grid?.step].every((n) => typeof n === 'number');
  const hasColumn = (column: Column) =>
    stored?.places?.[column] instanceof Uint8Array && stored.exact?.[column] instanceof Float64Array;
  const isWhole =
    stored?.version === SKETCH_VERSION &&
    isGrid(stored.grids?.x) &&
    isGrid(stored.grids?.y) &&
    Array.isArray(stored.curves) &&
    stored.curves.every((curve) => Array.isArray(curve?.branches)) &&
    stored.isExact instanceof Uint8Array &&
    COLUMNS.every(hasColumn);
  if (!isWhole) throw malformed('is no sketch of curves');
  return stored;
}

/** Rounding may have carried a point past an exact neighbour. */
function keepAscending(x: Float64Array, isExact: Uint8Array): void {
  for (let i = 1; i < x.length; i++) if (!isExact[i] && x[i] < x[i - 1]) x[i] = x[i - 1];
  for (let i = x.length - 2; i >= 0; i--) if (!isExact[i] && x[i] > x[i + 1]) x[i] = x[i + 1];
}

export function decodeSketch(bytes: Uint8Array): SketchedCurves {
  const stored = storedIn(bytes);
  const { grids, isExact, exact, xRange, yRange, smoothing } = stored;
  const places = forColumns((column) => new Varints(stored.places[column]));
  const exactRead = forColumns(() => 0);
  let done = 0;

  function read(outline: Outline | undefined): Line {
    const { length = NaN, columns } = outline ?? {};
    const fits = Number.isInteger(length) && length >= 0 && done + length <= isExact.length;
    if (!fits || !Array.isArray(columns) || !columns.includes('x') || !columns.includes('y')) {
      throw malformed('has a line that its points do not fit');
    }
    const isExactHere = isExact.subarray(done, done + length);
    done += length;
    const line = {} as Line;
    let yPlaces: Float64Array | undefined;
    for (const column of COLUMNS.filter((column) => columns.includes(column))) {
      const own =
        column === 'step'
          ? new Float64Array(length).fill(NaN)
          : readPlaces(places[column], isExactHere, column === 'raw' ? yPlaces : undefined);
      if (column === 'y') yPlaces = own;
      const values = column === 'step' || column === 'runs' ? own : valuesOn(column === 'x' ? grids.x : grids.y, own);
      for (let i = 0; i < length; i++) if (isExactHere[i]) values[i] = exact[column][exactRead[column]++];
      if (exactRead[column] > exact[column].length) throw malformed('is cut short');
      line[column] = values;
    }
    keepAscending(line.x, isExactHere);
    return line;
  }

  const curves = stored.curves.map(({ line, branches, nonFinite, ...facts }): Curve => ({
    ...facts,
    ...read(line),
    branches: branches.map(read),
    ...(nonFinite && { nonFinite: read(nonFinite) }),
  }));
  return { curves, xRange, yRange, smoothing, sketch: { xSlack: grids.x.step, rounded: [grids.y.low, grids.y.high] } };
}
