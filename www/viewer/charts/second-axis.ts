/** Lines on a y axis of their own are moved into the units of the first, so that they are drawn and pointed at as any other. */
import type { Curve, Points } from '../../protocol/data.js';
import { type Axis, fit, scaleOf, valueAt } from './axis.js';
import type { ScalarData, Trace } from './scalar-data.js';

type Convert = (value: number) => number;

function between(from: Axis, to: Axis): Convert {
  const shareOf = scaleOf(from);
  return (value) => (Number.isFinite(value) && !(from.log && value <= 0) ? valueAt(to, shareOf(value)) : value);
}

export function moved(curve: Curve, convert: Convert): Curve {
  const points = (own: Points) => ({ x: own.x, y: own.y.map(convert) });
  const { raw, low, high, branches } = curve;
  const columns = { raw: raw?.map(convert), low: low?.map(convert), high: high?.map(convert) };
  return { ...curve, ...points(curve), ...columns, branches: branches.map(points) };
}

export function onTwoAxes(first: ScalarData, second: ScalarData): ScalarData {
  const log = first.options.logY ?? false;
  const [left, right] = [first, second].map(({ yRange }): Axis => ({ ...fit(yRange, log, 0), log, label: '' }));
  const axis = { toFirst: between(right, left), fromFirst: between(left, right) };
  const traces = second.traces.map((trace): Trace => ({ ...trace, curve: moved(trace.curve, axis.toFirst), axis }));
  const ends = [first, second].flatMap(({ xRange }) => xRange ?? []);
  return {
    ...first,
    traces: [...first.traces, ...traces],
    xRange: ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : undefined,
    yRange: [left.min, left.max],
  };
}

/** The trace with its true values, for stating them. */
export const unmoved = (trace: Trace): Trace =>
  trace.axis ? { ...trace, curve: moved(trace.curve, trace.axis.fromFirst) } : trace;

export function secondAxisOf({ traces }: ScalarData, { min, max, log }: Axis): Axis | undefined {
  const own = traces.filter(({ axis }) => axis);
  const label = [...new Set(own.map(({ cardTag }) => cardTag.tag))].join(', ');
  const convert = own.at(0)?.axis?.fromFirst;
  return convert && { min: convert(min), max: convert(max), log, label };
}
