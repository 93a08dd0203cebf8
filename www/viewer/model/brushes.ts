/** The filters that are drawn along the axes of the parallel coordinates. */
import { formatNumber } from '../../base/format.js';
import { type Hparam, hparamText } from './hparams.js';
import type { Run } from './runs.js';
import type { Brush } from './view.js';

export const STATISTICS = ['last', 'min', 'max'] as const;

export interface Metric {
  statistic: (typeof STATISTICS)[number];
  tag: string;
}

/** By the id of a metric's column, and then by a run's. */
export type MetricValues = ReadonlyMap<string, ReadonlyMap<string, number | undefined>>;

const MAX_VALUES_NAMED = 3;

/** A column's id is `name`, `hparam:KEY`, or a statistic and a tag, as in `min:val/loss`. */
export function metricOf(id: string): Metric | undefined {
  const statistic = STATISTICS.find((name) => id.startsWith(`${name}:`));
  return statistic && { statistic, tag: id.slice(statistic.length + 1) };
}

const keyOf = (id: string) => id.replace(/^hparam:/, '');

/** Whether a value has a place on an axis. */
export const isPlaced = (value: Hparam | undefined): value is Hparam =>
  value !== undefined && (typeof value !== 'number' || Number.isFinite(value));

export function covers({ min, max, values, missing }: Brush, value: Hparam | undefined): boolean {
  if (!isPlaced(value)) return missing === true;
  if (values) return values.includes(value);
  return typeof value === 'number' && value >= (min ?? -Infinity) && value <= (max ?? Infinity);
}

/** With no `metrics`, a brush on one lets no run through. One on a metric that they lack lets every run through. */
export function brushed(runs: ReadonlySet<Run>, brushes: Brush[], metrics: MetricValues | undefined): ReadonlySet<Run> {
  if (brushes.length === 0) return runs;
  const tests = brushes.map((brush): ((run: Run) => boolean) => {
    if (!metricOf(brush.id)) return ({ hparams }) => covers(brush, hparams.get(keyOf(brush.id)));
    if (!metrics) return () => false;
    const values = metrics.get(brush.id);
    return ({ id }) => !values || covers(brush, values.get(id));
  });
  return new Set([...runs].filter((run) => tests.every((passes) => passes(run))));
}

/** `undefined` clears the axis. */
export function withBrush(brushes: Brush[], id: string, brush: Brush | undefined): Brush[] {
  const index = brushes.findIndex((other) => other.id === id);
  if (index < 0) return brush ? [...brushes, brush] : brushes;
  return brush ? brushes.with(index, brush) : brushes.toSpliced(index, 1);
}

export function axisName(id: string): string {
  const metric = metricOf(id);
  return metric ? `${metric.statistic} of ${metric.tag}` : keyOf(id);
}

function rangeText({ min, max }: Brush): string {
  const [low, high] = [min, max].map((end) => (end === undefined ? undefined : formatNumber(end, 6)));
  if (low === undefined) return high === undefined ? 'any number' : `≤ ${high}`;
  if (high === undefined) return `≥ ${low}`;
  return low === high ? low : `${low} to ${high}`;
}

/** What it lets through, in words. */
export function brushText(brush: Brush): string {
  const { values, missing } = brush;
  const parts = values ? values.map(hparamText) : [rangeText(brush)];
  const named = parts.length > MAX_VALUES_NAMED ? [`${parts.length} values`] : parts;
  return [...named, ...(missing ? ['none'] : [])].join(', ');
}
