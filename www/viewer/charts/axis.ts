/** Axes: where a value falls, and which values get a tick. */
import { formatDuration, formatNumber } from '../../base/format.js';

export interface Axis {
  /** The values at the left or bottom end and at the other. They differ, and `min` may be the greater. */
  min: number;
  max: number;
  label: string;
  log?: boolean;
  unit?: 'whole' | 'duration' | 'time';
  /** Where ticks may stand, if not along the whole axis. */
  ticksWithin?: [number, number];
}

export interface Tick {
  /** From 0 to 1 along the axis. */
  at: number;
  label: string;
}

/** Maps a value to 0 at `min` and 1 at `max`. Halving keeps the span of extreme values finite. */
export function scaleOf({ min, max, log }: Axis): (value: number) => number {
  const from = log ? Math.log(min) : min / 2;
  const span = (log ? Math.log(max) : max / 2) - from;
  return log ? (value) => (Math.log(value) - from) / span : (value) => (value / 2 - from) / span;
}

export function valueAt({ min, max, log }: Axis, share: number): number {
  if (share === 0 || share === 1) return share ? max : min;
  const half = (max / 2 - min / 2) * share;
  return log ? Math.exp(Math.log(min) * (1 - share) + Math.log(max) * share) : min + half + half;
}

/** Whether rounding would show in an axis this short. */
export const isFlat = (low: number, high: number, precision = 1e-13): boolean =>
  high - low <= Math.max(Math.abs(low) * precision, 1e-300);

/** The ends of an axis for data in this range, with a margin on both sides. */
export function fit(
  range: readonly [number, number] | undefined,
  log: boolean,
  margin: number,
): { min: number; max: number } {
  if (!range) return { min: log ? 1 : 0, max: log ? 10 : 1 };
  const [low, high] = range;
  if (log && high < 1e-290) return { min: Math.max(Number.MIN_VALUE, low / 2), max: high * 2 };
  const finite = (value: number) =>
    Math.max(log ? Number.MIN_VALUE : -Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));
  if (isFlat(low, high)) {
    const reach = Math.abs(low) < 1e-290 ? 1 : Math.abs(low) / 2;
    return log
      ? { min: finite(low / 2), max: finite(high * 2) }
      : { min: finite(low - reach), max: finite(high + reach) };
  }
  const axis = { min: low, max: high, log, label: '' };
  return { min: finite(valueAt(axis, -margin)), max: finite(valueAt(axis, 1 + margin)) };
}

function multiples(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  if (!Number.isSafeInteger(first)) return [];
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: Math.max(0, Math.min(length, 50)) || 0 }, (_, i) => (first + i) * step + 0).filter(
    Number.isFinite,
  );
}

function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power * 1.25 >= rough) ?? 10);
}

type Labelled = { value: number; label: string }[];

interface Unit {
  unit: number;
  suffix: string;
}

function countingUnit(size: number, step: number): Unit {
  if (size < 1e4 || step < 100) return { unit: 1, suffix: '' };
  if (size < 1e6 || step < 1e4) return { unit: 1e3, suffix: 'k' };
  return size < 1e9 ? { unit: 1e6, suffix: 'M' } : { unit: 1e9, suffix: 'B' };
}

/** With just the digits that tell neighbours apart. */
function linearTicks(low: number, high: number, most: number, whole = false): Labelled {
  const step = Math.max(whole ? 1 : 0, roundStep(high / most - low / most) || 0);
  const size = Math.max(Math.abs(low), Math.abs(high));
  const magnitude = (value: number) => Math.floor(Math.log10(value) + 1e-9);
  const { unit, suffix } = countingUnit(size, step);
  const label = (value: number) => {
    if (value === 0) return '0';
    if (size >= 1e-3 && size < 1e12) return (value / unit).toFixed(Math.max(0, -magnitude(step / unit))) + suffix;
    const digits = Math.max(1, Math.min(17, magnitude(Math.abs(value)) - magnitude(step) + 1));
    return value.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e');
  };
  return multiples(low, high, step).map((value) => ({ value, label: label(value) }));
}

function logTicks(low: number, high: number, most: number): Labelled {
  const from = Math.log10(low);
  const to = Math.log10(high);
  if (to - from < 0.9) return linearTicks(low, high, most);
  const factors = (to - from) * 3 <= most + 2 ? [1, 2, 5] : (to - from) * 2 <= most + 2 ? [1, 3] : [1];
  const powers = multiples(
    Math.floor(from),
    to,
    factors.length > 1 ? 1 : Math.max(1, Math.ceil((to - from) / (most + 1))),
  );
  const values = powers.flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)));
  const label = (value: number) => (value >= 1e5 ? value.toExponential().replace('e+', 'e') : formatNumber(value));
  return values.filter((value) => value >= low && value <= high).map((value) => ({ value, label: label(value) }));
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const DAY = 86400;

function clockUnit(seconds: number): Unit {
  if (seconds < 180) return { unit: 1, suffix: 's' };
  if (seconds < 3 * 3600) return { unit: 60, suffix: 'min' };
  return seconds < 4 * DAY ? { unit: 3600, suffix: 'h' } : { unit: DAY, suffix: 'd' };
}

function durationTicks(low: number, high: number, most: number): Labelled {
  const { unit, suffix } = clockUnit(high);
  return linearTicks(low / unit, high / unit, most).map(({ value, label }) => ({
    value: value * unit,
    label: value === 0 ? '0' : `${label} ${suffix}`,
  }));
}

/** The part of a stamp that tells apart ticks that are `step` seconds from one another. */
function timeLabel(stamp: string, step: number): string {
  const [date, time = ''] = stamp.split(' ');
  if (step > 20 * DAY) return date;
  if (step >= DAY || (step >= 60 && time.startsWith('00:00'))) return date.slice('2026-'.length);
  if (step < 1) return time.slice('14:'.length);
  return time.slice(0, (step < 60 ? '14:05:09' : '14:05').length);
}

/** In local time. */
function timeTicks(low: number, high: number, most: number): Labelled {
  const rough = (high - low) / most;
  const step =
    rough < 0.5
      ? roundStep(Math.max(rough, 0.001))
      : (CLOCK_STEPS.find((step) => step >= rough) ?? DAY * Math.ceil(roundStep(rough / DAY)));
  const zone = new Date(low * 1000).getTimezoneOffset() * 60;
  return multiples(low - zone, high - zone, step).map((local) => {
    const value = local + zone;
    return { value, label: timeLabel(localStamp(value), step) };
  });
}

/** `2026-03-01 14:05:09.250`. */
function localStamp(seconds: number): string {
  const local = new Date(Math.round(seconds * 1000) - new Date(seconds * 1000).getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? '' : local.toISOString().replace('T', ' ').slice(0, -1);
}

function labelledTicks({ log, unit }: Axis, low: number, high: number, most: number): Labelled {
  if (log) return logTicks(low, high, most);
  if (unit === 'time') return timeTicks(low, high, most);
  if (unit === 'duration') return durationTicks(low, high, most);
  return linearTicks(low, high, most, unit === 'whole');
}

export function ticksOf(axis: Axis, most: number): Tick[] {
  const [low, high] = axis.ticksWithin ?? [Math.min(axis.min, axis.max), Math.max(axis.min, axis.max)];
  const scale = scaleOf(axis);
  return labelledTicks(axis, low, high, Math.max(2, Math.floor(most)))
    .map(({ value, label }) => ({ at: Math.max(0, Math.min(1, scale(value))), label }))
    .sort((a, b) => a.at - b.at);
}

/** Roughly, in pixels. */
export const labelWidth = ({ label }: Tick): number => label.length * 6.6;

/** As many ticks as have room for their labels along this many pixels. */
export function ticksAcross(axis: Axis, pixels: number): Tick[] {
  const ticks = ticksOf(axis, pixels / 64);
  const widest = Math.max(0, ...ticks.map(labelWidth)) + 14;
  const candidates = widest > 50 ? ticksOf(axis, pixels / widest / 1.3) : ticks;
  const kept: Tick[] = [];
  for (const tick of candidates) {
    const previous = kept.at(-1)?.at ?? -Infinity;
    if ((tick.at - previous) * pixels >= widest - 8) kept.push(tick);
  }
  return kept;
}

export function formatOn({ unit }: Axis, value: number): string {
  if (unit === 'time') return localStamp(value).slice(0, 19);
  if (unit === 'whole' && Number.isSafeInteger(value)) return value.toLocaleString('en-US');
  return unit === 'duration' ? formatDuration(value) : formatNumber(value, 6);
}
