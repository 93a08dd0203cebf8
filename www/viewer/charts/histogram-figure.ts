/** Histograms over time, as ridgelines or as percentile bands. */
import { count, formatNumber } from '../../base/format.js';
import type { Distribution } from '../../protocol/data.js';
import { type Ink, mix, runColor } from '../model/colors.js';
import { type Axis, fit, formatOn, valueAt } from './axis.js';
import type { Figure, Frame, Shape } from './figure.js';
import type { Tip } from './tooltip.js';

const PERCENTILES = ['min', '7%', '16%', '31%', 'median', '69%', '84%', '93%', 'max'];
/** More ridges than this hide one another. The bands show every step. */
const MAX_RIDGES = 36;
/** The share of the height that a usual ridge takes. */
const RIDGE = 0.3;

function stepAxis({ steps }: Distribution): Axis {
  const first = steps.at(0) ?? 0;
  const last = steps.at(-1) ?? 0;
  return {
    ...(first < last ? { min: first, max: last } : { min: first - 1, max: first + 1 }),
    unit: 'whole',
    label: 'Step',
  };
}

function clippedNotes({ clippedSteps }: Distribution): string[] {
  const some = [...clippedSteps.slice(0, 3)].join(', ') + (clippedSteps.length > 3 ? ', …' : '');
  return clippedSteps.length > 0 ? [`${count(clippedSteps.length, 'step')} out of range or not finite: ${some}`] : [];
}

function ridgeIndices({ steps: { length } }: Distribution): number[] {
  const shown = Math.min(length, MAX_RIDGES);
  return Array.from({ length: shown }, (_, i) => Math.round((i * (length - 1)) / Math.max(1, shown - 1)));
}

function row({ steps, shares }: Distribution, index: number): Float64Array {
  const bins = shares.length / steps.length;
  return shares.subarray(index * bins, (index + 1) * bins);
}

export function ridgeFigure(data: Distribution, colorIndex: number, ink: Ink): Figure {
  const { steps, range } = data;
  const color = runColor(colorIndex, ink.dark);
  const indices = ridgeIndices(data);
  const x: Axis = { min: range[0], max: range[1], label: 'Value' };
  const { min: first, max: last } = stepAxis(data);
  const alone = steps[0] === steps.at(-1);
  const reach = alone ? 0.7 : (last - first) * RIDGE;
  // Time runs downwards, with the latest step in front.
  const y: Axis = {
    min: alone ? steps[0] + 0.02 : last + reach / 20,
    max: (alone ? steps[0] : first) - reach * 1.35,
    unit: 'whole',
    label: 'Step',
  };
  // One step with all its values in a bin must not flatten the rest.
  const peaks = indices.map((index) => Math.max(...row(data, index))).filter((peak) => peak > 0);
  const usual = peaks.sort((a, b) => a - b)[Math.floor((peaks.length - 1) * 0.75)] ?? 1;
  const shapes = indices.flatMap((index, order): Shape[] => {
    const shares = [0, ...row(data, index), 0];
    const full = Math.max(usual, ...shares.map((share) => share / 1.3));
    const xs = Float64Array.from(shares, (_, i) =>
      valueAt(x, Math.max(0, Math.min(1, (i - 0.5) / (shares.length - 2)))),
    );
    const upper = {
      x: xs,
      y: Float64Array.from(shares, (share) => steps[index] - (share / full) * reach),
    };
    const lower = { x: Float64Array.from(range), y: Float64Array.of(steps[index], steps[index]) };
    const fill = mix(ink.surface, color, 0.12 + (0.43 * (order + 1)) / indices.length);
    return [
      { type: 'area', lower, upper, color: fill, alpha: 0.92 },
      { type: 'stroke', points: upper, width: 1, color, alpha: 0.85 },
    ];
  });
  const sampled =
    indices.length < steps.length ? [`${indices.length} of ${count(steps.length, 'step')}; the bands show all`] : [];
  return {
    x,
    y: { ...y, ticksWithin: [steps[0], steps.at(-1) ?? 0] },
    shapes,
    legend: [],
    notes: [...clippedNotes(data), ...sampled],
  };
}

export function bandFigure(data: Distribution, colorIndex: number, ink: Ink): Figure {
  const { steps, percentiles, range } = data;
  const color = runColor(colorIndex, ink.dark);
  // A lone step is widened, to have an area.
  const x = steps.length === 1 ? Float64Array.of(steps[0] - 0.2, steps[0] + 0.2) : steps;
  const line = (which: number) => ({
    x,
    y: x.map((_, i) => percentiles[Math.min(i, steps.length - 1) * PERCENTILES.length + which]),
  });
  const shapes: Shape[] = [0, 1, 2, 3].map((i) => ({
    type: 'area',
    lower: line(i),
    upper: line(8 - i),
    color,
    alpha: i === 0 ? 0.1 : 0.2,
  }));
  shapes.push({ type: 'stroke', points: line(4), width: 1.5, color, alpha: 1 });
  shapes.push({ type: 'marks', glyph: 'above', at: Array.from(data.clippedSteps, (step) => [step]), color, alpha: 1 });
  return {
    x: stepAxis(data),
    y: { ...fit(range, false, 0.03), label: 'Value' },
    shapes,
    columnar: true,
    legend: [],
    notes: clippedNotes(data),
  };
}

function closest(candidates: Iterable<number>, distance: (index: number) => number): number | undefined {
  let best: number | undefined;
  for (const index of candidates) if (best === undefined || distance(index) < distance(best)) best = index;
  return best;
}

export function histogramTip(
  data: Distribution,
  bands: boolean,
  frame: Frame,
  [left, top]: [number, number],
): Tip | undefined {
  const { steps, percentiles, range } = data;
  const index = bands
    ? closest(steps.keys(), (i) => Math.abs(frame.x(steps[i]) - left))
    : closest(ridgeIndices(data), (i) => Math.abs(frame.y(steps[i]) - top));
  if (index === undefined) return undefined;
  const heading = `Step ${formatOn(stepAxis(data), steps[index])}`;
  const value = (which: number) => percentiles[index * PERCENTILES.length + which];
  const rows = (bands ? [8, 7, 6, 4, 2, 1, 0] : [8, 4, 0]).map((which) => ({
    label: PERCENTILES[which],
    cells: [formatNumber(value(which), 4)],
  }));
  if (bands) return { heading, columns: [''], rows, spot: [steps[index], value(4)] };
  const shares = row(data, index);
  const bin = Math.max(0, Math.min(shares.length - 1, Math.floor((left / frame.width) * shares.length)));
  const edge = (at: number) => valueAt({ min: range[0], max: range[1], label: '' }, at / shares.length);
  const own = {
    label: `${formatNumber(edge(bin), 3)} to ${formatNumber(edge(bin + 1), 3)}`,
    cells: [`${formatNumber(shares[bin] * 100, 3)}%`],
  };
  return { heading, columns: [''], rows: [own, ...rows], spot: [edge(bin + 0.5), steps[index]] };
}
