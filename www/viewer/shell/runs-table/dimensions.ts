/** The axes of the parallel coordinates, and where each run crosses them. */
import { fit, scaleOf, type Tick, ticksOf } from '../../charts/axis.js';
import { compareValues, type Hparam, type HparamColumn, hparamText } from '../../model/hparams.js';
import { type Column, hparamColumn, type Row } from './columns.js';

export interface Dimension {
  id: string;
  name: string;
  ticks: Tick[];
  /** From 0 at the bottom to 1. A run without the value is below that. */
  at(row: Row): number;
}

export const MISSING = -0.1;
const MAX_AXES = 24;
const MAX_LABELS = 10;

/** A few values are evenly spaced. Many numbers get a scale, a logarithmic one if they span orders of magnitude. */
function dimension(column: Column, rows: Row[]): Dimension {
  const known = (value: Hparam | undefined): value is Hparam =>
    value !== undefined && (typeof value !== 'number' || Number.isFinite(value));
  const values = [...new Set(rows.map(column.value).filter(known))].sort(compareValues);
  let place: (value: Hparam) => number;
  let ticks: Tick[];
  if (values.length > (column.tag === undefined ? 6 : 0) && values.every((value) => typeof value === 'number')) {
    const low = values[0];
    const high = values[values.length - 1];
    const log = low > 0 && high / low >= 100;
    const axis = {
      ...fit([low, high], log, 0.03),
      log,
      label: '',
      unit: values.every(Number.isInteger) ? ('whole' as const) : undefined,
    };
    place = scaleOf(axis) as typeof place;
    ticks = ticksOf(axis, 5);
  } else {
    const shares = new Map(
      values.map((value, i) => [value, values.length > 1 ? 0.03 + (0.94 * i) / (values.length - 1) : 0.5]),
    );
    place = (value) => shares.get(value) ?? MISSING;
    ticks = values
      .filter((_, i) => i % Math.ceil(values.length / MAX_LABELS) === 0)
      .map((value) => ({ at: place(value), label: hparamText(value) }));
  }
  if (!rows.map(column.value).every(known)) ticks.push({ at: MISSING, label: 'none' });
  const at = (row: Row) => (known(column.value(row)) ? place(column.value(row) as Hparam) : MISSING);
  return { id: column.id, name: column.tag ?? column.name, ticks, at };
}

export function layOut(
  groups: Row[],
  hparams: HparamColumn[],
  target: Column,
): { rows: Row[]; dimensions: Dimension[] } {
  const rows = groups
    .flatMap((row) => (row.isGroup ? row.members : row))
    .filter(({ runs }) => runs[0].hparams.size > 0);
  const columns = hparams
    .filter(({ differs }) => differs)
    .slice(0, MAX_AXES)
    .map(({ key }) => hparamColumn(key));
  return { rows, dimensions: [...columns, target].map((column) => dimension(column, rows)) };
}
