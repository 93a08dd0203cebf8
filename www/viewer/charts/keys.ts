/** What the keys do on a plot. */
import type { Pointer } from './figure.js';
import type { Size } from './gesture-regions.js';
import { type Region, scaled, shifted, type Zoomer } from './zoom.js';

const READING = 'Arrow keys read values, and comma and full stop take small steps.';
const ZOOMING = 'Plus and minus zoom x, Y and Shift+Y zoom y, Shift with arrows pans, and 0 resets.';
const MARKS = 'M finds the next mark, and Enter goes to its step.';

export const keyHelp = (zooms: boolean): string => (zooms ? `${READING} ${ZOOMING} ${MARKS}` : READING);

/** In pixels. */
const SMALL_STEP = 2;
/** In shares of the plot. */
const STEP = 1 / 40;
const PAN = 1 / 5;

/** Where a key moves the pointer to, if it does. */
export function movedByKey(key: string, [left, top]: Pointer, { width, height }: Size): Pointer | undefined {
  const stride = width * STEP;
  const moves: Partial<Record<string, Pointer>> = {
    ArrowLeft: [left - stride, top],
    ArrowRight: [left + stride, top],
    ArrowUp: [left, top - stride],
    ArrowDown: [left, top + stride],
    ',': [left - SMALL_STEP, top],
    '.': [left + SMALL_STEP, top],
    Home: [0, top],
    End: [width, top],
  };
  const to = moves[key];
  return to && [Math.max(0, Math.min(to[0], width)), Math.max(0, Math.min(to[1], height))];
}

/** The region that a key zooms or pans to, if it does. */
export function regionByKey(
  { key, shiftKey }: KeyboardEvent,
  [left, top]: Pointer,
  { width, height }: Size,
  zoomed: Zoomer['zoomed'],
): Region | undefined {
  if (key === '+' || key === '=') return { x: scaled(1 / 2, left / width) };
  if (key === '-') return { x: scaled(2, left / width) };
  if (key.toLowerCase() === 'y') return { y: scaled(shiftKey ? 2 : 1 / 2, 1 - top / height) };
  if (!shiftKey) return undefined;
  if (key === 'ArrowLeft' || key === 'ArrowRight') return { x: shifted(key === 'ArrowLeft' ? -PAN : PAN) };
  if (key === 'ArrowDown' || key === 'ArrowUp') return zoomed.y ? { y: shifted(key === 'ArrowDown' ? -PAN : PAN) } : {};
  return undefined;
}
