/** What the panel of a pinned step shows. */
import type { Curve, Unusual } from '../../protocol/data.js';
import type { ChartOptions } from '../../protocol/queries.js';
import { planTraces, type Planned } from '../cards/scalar/lines.js';
import { hasTag, type Run, specOf } from '../model/runs.js';
import { centerOf, type Moment, settingsOf } from '../model/view.js';
import type { Context } from '../ui/context.js';

export interface Reading extends Planned {
  /** Of its point nearest to the step. Nothing if the line has ended by then, or has not begun. */
  point: { step: number; value: number } | undefined;
}

export interface Suspects {
  found: Unusual[];
  /** The pinned tag's, and then those of the first few found. */
  curves: Curve[];
  range: [number, number];
}

const MOST_READINGS = 200;
const MOST_SUSPECTS = 11;
const POINTS_AROUND = 40;

const axisOf = ({ counter }: Moment): ChartOptions['x'] =>
  counter === undefined ? 'step' : ({ tag: counter, countsSteps: true } as { tag: string });

function nearestTo(step: number, { x, y }: Curve): Reading['point'] {
  if (!(x[0] <= step && step <= x[x.length - 1])) return undefined;
  const at = x.reduce((best, own, i) => (Math.abs(own - step) <= Math.abs(x[best] - step) ? i : best), 0);
  return { step: x[at], value: y[at] };
}

/** The chart's lines, unsmoothed. */
export async function loadReadings(context: Context, moment: Moment, signal: AbortSignal): Promise<Reading[]> {
  const { backend, view } = context;
  const { tag, step } = moment;
  const tags = [...new Set([tag, ...(settingsOf(view, `scalar:${tag}`).overlay ?? [])])];
  const planned = planTraces(
    tags.map((own) => ({ tag: own, label: own })),
    context,
  ).slice(0, MOST_READINGS);
  const options: ChartOptions = { x: axisOf(moment), range: [step, step], center: centerOf(view), band: 'none' };
  const { curves } = await backend.query(
    { type: 'curves', lines: planned.map(({ lines }) => lines[0]), options },
    signal,
  );
  return planned.map((trace, i) => ({ ...trace, point: nearestTo(step, curves[i]) }));
}

export async function loadSuspects(
  { backend, tags }: Context,
  moment: Moment,
  run: Run,
  signal: AbortSignal,
): Promise<Suspects> {
  const { tag, step } = moment;
  const index = tags.indexOf('scalar', tag);
  const x = axisOf(moment);
  const spec = specOf(run, index);
  const found = hasTag(run, index)
    ? await backend.query({ type: 'explain', run: spec, tag, step, options: { x } }, signal)
    : [];
  const lines = [tag, ...found.slice(0, MOST_SUSPECTS).map((other) => other.tag)].map((own) => ({
    run: spec,
    tag: own,
  }));
  const ask = (asked: typeof lines, options: ChartOptions) =>
    backend.query({ type: 'curves', lines: asked, options: { x, pixels: 150, ...options } }, signal);
  const whole = await ask(lines.slice(0, 1), {});
  const [first, last] = whole.xRange ?? [step, step];
  const reach = (POINTS_AROUND * (last - first)) / Math.max(1, whole.curves[0].counts.kept - 1) || 1;
  const range: [number, number] = [Math.max(first, step - reach), Math.min(last, step + reach)];
  if (!(range[0] < range[1])) range.splice(0, 2, step - reach, step + reach);
  return { found, curves: (await ask(lines, { range })).curves, range };
}
