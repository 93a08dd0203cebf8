/** Colours the points by a column: each of a few values in its own colour, or many numbers along a ramp. */
import type { Column } from '../../lib/projector.js';
import { type Ink, mix, PALETTE_SIZE, type Rgb, runColor } from '../../viewer/model/colors.js';
import { isClassName, isNumeric } from './columns.js';

/** Viridis, without the end that would vanish into the surface. */
const RAMPS = {
  light: [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xd8c50f],
  dark: [0x6a4fb6, 0x3b75af, 0x21a59c, 0x5ec962, 0xfde725],
};
/** Up to so many classes are listed, each with a colour. */
const MAX_CLASSES = 200;
/** Of more, so many of the largest are. */
const LARGEST_CLASSES = 8;

export interface Class {
  /** Its place among the column's values. */
  code: number;
  color: Rgb;
  size: number;
}

export interface Coloring {
  column: Column;
  /** For each of the column's values. */
  colors: Rgb[];
  classes: Class[];
  ramp?: { least: number; most: number; stops: Rgb[] };
  /** The points that are grey: those of smaller classes, or with no number. */
  rest: number;
  grey: Rgb;
}

/** The place of the column to colour by until the user chooses, or -1. */
export function firstColumn(columns: readonly Column[]): number {
  const hasUpTo = (most: number, { values, codes }: Column) =>
    values.length > 1 && values.length <= Math.min(most, codes.length / 2);
  const named = columns.findIndex((column) => isClassName(column) && hasUpTo(MAX_CLASSES, column));
  return named >= 0 ? named : columns.findIndex((column) => hasUpTo(PALETTE_SIZE, column));
}

function alongRamp(stops: Rgb[], share: number): Rgb {
  const place = share * (stops.length - 1);
  const below = Math.min(Math.floor(place), stops.length - 2);
  return mix(stops[below], stops[below + 1], place - below);
}

function byNumber(column: Column, sizes: number[], { dark }: Ink, grey: Rgb): Coloring {
  const numbers = column.values.map((value) => (value.trim() === '' ? NaN : Number(value)));
  const finite = numbers.filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const most = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  const stops = RAMPS[dark ? 'dark' : 'light'];
  const colors = numbers.map((number) =>
    Number.isFinite(number) ? alongRamp(stops, (number - least) / (most - least) || 0) : grey,
  );
  const rest = sizes.reduce((sum, size, code) => (Number.isFinite(numbers[code]) ? sum : sum + size), 0);
  return { column, colors, classes: [], ramp: { least, most, stops }, rest, grey };
}

/** Whole numbers are classes if they are few, or if their column says so and they repeat. */
function isQuantity(column: Column): boolean {
  const { values, codes } = column;
  if (!isNumeric(column)) return false;
  if (values.some((value) => Math.abs(+value % 1) > 0)) return values.length > LARGEST_CLASSES;
  return values.length > PALETTE_SIZE && !(isClassName(column) && values.length <= codes.length / 2);
}

export function coloringOf(column: Column, ink: Ink): Coloring {
  const grey = mix(ink.surface, ink.muted, 0.4);
  const sizes = column.values.map(() => 0);
  for (const code of column.codes) sizes[code]++;
  if (isQuantity(column)) return byNumber(column, sizes, ink, grey);
  const hasFew = sizes.length <= Math.max(PALETTE_SIZE, Math.min(MAX_CLASSES, column.codes.length / 2));
  const all = [...sizes.keys()];
  const codes = hasFew ? all : all.sort((a, b) => sizes[b] - sizes[a]).slice(0, LARGEST_CLASSES);
  const classes = codes.map((code, i) => ({ code, color: runColor(i, ink.dark), size: sizes[code] }));
  const colors = sizes.map(() => grey);
  for (const { code, color } of classes) colors[code] = color;
  const rest = classes.reduce((left, { size }) => left - size, column.codes.length);
  return { column, colors, classes, rest, grey };
}
