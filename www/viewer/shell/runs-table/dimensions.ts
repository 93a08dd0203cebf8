/** The axes of the parallel coordinates: where each run crosses them, and what a stretch of one lets through. */
import { formatNumber } from '../../../base/format.js';
import { fit, scaleOf, type Tick, ticksOf, valueAt } from '../../charts/axis.js';
import { axisName, covers, isPlaced } from '../../model/brushes.js';
import { compareValues, type Hparam, hparamText } from '../../model/hparams.js';
import { shortLabels } from '../../model/labels.js';
import type { Brush } from '../../model/view.js';
import type { Column, Row } from './columns.js';

/** Part of an axis, which runs from 0 at the bottom to 1. */
export type Stretch = [from: number, to: number];

interface Scale {
  ticks: Tick[];
  place(value: Hparam): number;
  /** Nothing if the stretch holds no value. */
  limitsOf(stretch: Stretch): Omit<Brush, 'id'> | undefined;
  stretchesOf(brush: Brush): Stretch[];
  /** What the arrow keys step through, from the bottom. */
  stops: Stretch[];
}

export interface Dimension extends Pick<Scale, 'ticks' | 'stretchesOf' | 'stops'> {
  id: string;
  name: string;
  /** What stands above it. */
  heading: string;
  /** A run without the value is below the axis. */
  at(row: Row): number;
  brushOf(stretch: Stretch): Brush | undefined;
}

export const MISSING = -0.1;
const AROUND_MISSING: Stretch = [MISSING - 0.035, MISSING + 0.035];
const MARGIN = 0.03;
const MAX_LABELS = 10;
/** A hyperparameter with more numbers than this gets a scale. */
const MAX_SPACED = 6;

const isNumber = (value: Hparam) => typeof value === 'number';

/** With no more digits than a pixel tells. */
function roundedAt(share: number, valueOf: (share: number) => number): number {
  const value = valueOf(share);
  const pixel = Math.abs(valueOf(share + 0.003) - value);
  const digits = Math.ceil(Math.log10(Math.abs(value) / pixel)) + 1;
  return Number(value.toPrecision(Math.max(1, Math.min(17, digits)) || 1));
}

/** Logarithmic if the numbers span orders of magnitude. A stretch that passes the least or greatest is open there. */
function continuous(values: number[]): Scale {
  const low = values[0];
  const high = values[values.length - 1];
  const log = low > 0 && high / low >= 100;
  const unit = values.every(Number.isInteger) ? ('whole' as const) : undefined;
  const axis = { ...fit([low, high], log, MARGIN), log, label: '', unit };
  const place = scaleOf(axis);
  const end = (share: number) => roundedAt(share, (at) => valueAt(axis, at));
  const within = (share: number) => Math.max(0, Math.min(1, share));
  const placeEnd = (value: number) => (log && value <= 0 ? 0 : within(place(value)));
  return {
    ticks: ticksOf(axis, 5),
    place: (value) => place(value as number),
    limitsOf([from, to]) {
      if (to < 0 || from > 1) return undefined;
      return { ...(from > place(low) && { min: end(from) }), ...(to < place(high) && { max: end(to) }) };
    },
    stretchesOf({ min, max, values }) {
      if (values) return values.filter(isNumber).map((value) => [placeEnd(value) - 0.01, placeEnd(value) + 0.01]);
      return [[min === undefined ? 0 : placeEnd(min), max === undefined ? 1 : placeEnd(max)]];
    },
    stops: [0, 1, 2, 3, 4, 5, 6].map((i) => [i / 8, i / 8 + 0.25]),
  };
}

/** Numbers get only the digits that tell them apart. */
function labelsOf(values: Hparam[]): string[] {
  const brief = values.map((value) => (typeof value === 'number' ? formatNumber(value, 4) : hparamText(value)));
  return shortLabels(new Set(brief).size === values.length ? brief : values.map(hparamText));
}

function evenlySpaced(values: Hparam[]): Scale {
  const pitch = (1 - 2 * MARGIN) / Math.max(1, values.length - 1);
  const shares = values.map((_, i) => (values.length > 1 ? MARGIN + pitch * i : 0.5));
  const places = new Map(values.map((value, i) => [value, shares[i]]));
  const reach = Math.min(0.045, pitch / 3);
  const labels = labelsOf(values);
  return {
    ticks: shares
      .map((at, i) => ({ at, label: labels[i] }))
      .filter((_, i) => i % Math.ceil(values.length / MAX_LABELS) === 0),
    place: (value) => places.get(value) ?? MISSING,
    limitsOf([from, to]) {
      const inside = values.filter((_, i) => from <= shares[i] && shares[i] <= to);
      if (inside.length === 0) return undefined;
      return values.every(isNumber) ? { min: inside[0] as number, max: inside.at(-1) as number } : { values: inside };
    },
    stretchesOf(brush) {
      const stretches: Stretch[] = [];
      const inside = values.map((value) => covers(brush, value));
      for (const [i, share] of shares.entries()) {
        if (inside[i] && inside[i - 1]) stretches[stretches.length - 1][1] = share + reach;
        else if (inside[i]) stretches.push([share - reach, share + reach]);
      }
      return stretches;
    },
    stops: shares.map((share) => [share - reach, share + reach]),
  };
}

export function dimensionOf(column: Column, rows: Row[]): Dimension {
  const { id } = column;
  const all = rows.map(column.value);
  const values = [...new Set(all.filter(isPlaced))].sort(compareValues);
  const hasScale = values.length > (column.tag === undefined ? MAX_SPACED : 0);
  const scale = hasScale && values.every(isNumber) ? continuous(values) : evenlySpaced(values);
  const hasMissing = !all.every(isPlaced);
  return {
    id,
    name: axisName(id),
    heading: column.tag !== undefined && column.name === 'last' ? column.tag : axisName(id),
    ticks: hasMissing ? [...scale.ticks, { at: MISSING, label: 'none' }] : scale.ticks,
    stops: hasMissing ? [AROUND_MISSING, ...scale.stops] : scale.stops,
    at(row) {
      const value = column.value(row);
      return isPlaced(value) ? scale.place(value) : MISSING;
    },
    brushOf([from, to]) {
      const limits = scale.limitsOf([from, to]);
      const missing = hasMissing && from <= MISSING && MISSING <= to;
      return missing ? { id, ...(limits ?? { values: [] }), missing } : limits && { id, ...limits };
    },
    stretchesOf: (brush) => [...(brush.missing && hasMissing ? [AROUND_MISSING] : []), ...scale.stretchesOf(brush)],
  };
}

/** The next stop up or down from what is brushed, or with `widen` all the way to it. The first is at the end. */
export function stepped({ stops }: Dimension, now: Stretch[], direction: 1 | -1, widen: boolean): Stretch | undefined {
  if (now.length === 0) return stops.at(direction > 0 ? -1 : 0);
  const from = now[0][0];
  const to = now[now.length - 1][1];
  const slack = Math.min(0.02, 0.25 / stops.length);
  const next =
    direction > 0 ? stops.find(([, end]) => end > to + slack) : stops.findLast(([start]) => start < from - slack);
  return next && widen ? [Math.min(from, next[0]), Math.max(to, next[1])] : next;
}
