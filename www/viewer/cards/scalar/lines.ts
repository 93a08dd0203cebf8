/** Which lines a scalar card has, and asking for their points. */
import type { Backend } from '../../../protocol/backend.js';
import type { Curve } from '../../../protocol/data.js';
import type { ChartOptions, LineRef } from '../../../protocol/queries.js';
import type { Picture } from '../../../protocol/sketch.js';
import type { Mark } from '../../charts/marks.js';
import type { ScalarData, Trace } from '../../charts/scalar-data.js';
import { moved, onTwoAxes } from '../../charts/second-axis.js';
import type { CardTag } from '../../model/cards.js';
import type { Model } from '../../model/model.js';
import { hasTag, type Run, specOf } from '../../model/runs.js';
import { bandOf, centerOf, type ChartSettings, type View } from '../../model/view.js';

/** A trace before its points have come. A margin chart's has three lines. */
export type Planned = Omit<Trace, 'line' | 'curve' | 'margin'> & { lines: LineRef[] };

/** Lines times pixel columns. */
const MAX_COLUMNS = 60_000;
/** An interval is resampled at each point that is drawn. */
const BOOTSTRAP_COLUMNS = 160;

/** Leaves out the leading path segments that all labels share. */
export function withShortLabels(tags: CardTag[]): CardTag[] {
  const first = tags.at(0)?.label ?? '';
  let shared = first.lastIndexOf('/') + 1;
  while (shared > 0 && !tags.every(({ label }) => label.startsWith(first.slice(0, shared)))) {
    shared = first.slice(0, shared - 1).lastIndexOf('/') + 1;
  }
  return tags.map((one) => ({ ...one, label: one.label.slice(shared) }));
}

export function planTraces(cardTags: CardTag[], { drawn, tags }: Model): Planned[] {
  const planned = cardTags.flatMap((cardTag, index) =>
    drawn.flatMap((subject) => {
      const runs = subject.runs.filter((run) => hasTag(run, tags.indexOf('scalar', cardTag.tag)));
      if (runs.length === 0) return [];
      const line = (tag: string) => {
        const spec = (run: Run) => specOf(run, tags.indexOf('scalar', tag));
        return subject.isGroup ? { runs: runs.map(spec), tag } : { run: spec(runs[0]), tag };
      };
      return { subject, cardTag, index, runs, lines: [cardTag.tag, ...(cardTag.margin ?? [])].map(line) };
    }),
  );
  // With one run on the chart, colour is free to tell the tags apart.
  const byTag = cardTags.length > 1 && planned.every(({ subject }) => subject === planned[0].subject);
  const named = (name: string, { label }: CardTag) => (cardTags.length > 1 ? `${name} · ${label}` : name);
  return planned.map(({ subject, cardTag, index, runs, lines }) => ({
    label: named(subject.label, cardTag),
    fullName: named((subject.isGroup ? undefined : runs[0].alias) ?? subject.fullName, cardTag),
    color: subject.color + (byTag ? index : 0),
    dash: byTag ? 0 : index,
    runs,
    cardTag,
    lines,
  }));
}

/** A log axis cannot start at or below zero. */
export function rangeOf({ zoom, logX }: View): ChartOptions['range'] {
  if (!zoom) return undefined;
  const [from, to] = zoom;
  if (!logX || from > 0) return zoom;
  if (to <= 0) return undefined;
  return [to > 1 ? 1 : to / 1000, to];
}

export function curveOptions(view: View, settings: ChartSettings): ChartOptions {
  const { x, logX, clipOutliers, superseded } = view;
  const { smoothing = view.smoothing, logY = view.logY, everyPoint } = settings;
  const center = centerOf(view);
  const band = bandOf(view);
  return { x, range: rangeOf(view), logX, logY, smoothing, clipOutliers, superseded, everyPoint, band, center };
}

/** With very many lines, each is decimated more coarsely than the plot's columns. */
export const pixelsFor = (columns: number, lines: number): number =>
  Math.ceil(Math.max(40, Math.min(columns, MAX_COLUMNS / lines)));

/** Decimated for a plot that is `columns` pixels wide. With `sketch`, the points may also be rounded to it. */
export async function loadTraces(
  backend: Backend,
  planned: Planned[],
  options: ChartOptions,
  columns: number,
  signal: AbortSignal,
  sketch?: Picture,
): Promise<ScalarData> {
  const isCostly = options.band === 'bootstrap' && planned.some(({ lines }) => 'runs' in lines[0]);
  const pixels = pixelsFor(isCostly ? Math.min(columns, BOOTSTRAP_COLUMNS) : columns, planned.length);
  const lines = planned.flatMap((trace) => trace.lines);
  const request = { type: 'curves', lines, options: { ...options, pixels }, sketch } as const;
  const { curves, ...ranges } = await backend.query(request, signal);
  let next = 0;
  const traces = planned.map(({ lines, ...trace }): Trace => {
    const [curve, lower, upper] = curves.slice(next, next + lines.length);
    next += lines.length;
    return { ...trace, line: lines[0], curve, margin: lower && [lower, upper] };
  });
  return { ...ranges, traces, options };
}

/** The tags in `right` have a y axis of their own. Both sides are smoothed alike. */
export async function loadOnTwoAxes(
  backend: Backend,
  planned: Planned[],
  right: readonly string[],
  options: ChartOptions,
  columns: number,
  signal: AbortSignal,
): Promise<ScalarData> {
  const side = (isRight: boolean) => planned.filter(({ cardTag }) => right.includes(cardTag.tag) === isRight);
  const first = await loadTraces(backend, side(false), options, columns, signal);
  return onTwoAxes(
    first,
    await loadTraces(backend, side(true), { ...options, smoothing: first.smoothing }, columns, signal),
  );
}

/** The traces, with those at `indices` holding their own points around `at` in place of the decimated ones. */
export async function exactTraces(
  backend: Backend,
  { traces, options, smoothing }: ScalarData,
  indices: number[],
  at: number,
  signal: AbortSignal,
): Promise<Trace[]> {
  const lines = indices.map((index) => traces[index].line);
  // Fewer lines might get another automatic weight.
  const narrow: ChartOptions = { ...options, smoothing, range: [at, at], clipOutliers: false };
  const { curves } = await backend.query({ type: 'curves', lines, options: narrow }, signal);
  const exact = new Map(indices.map((index, i) => [index, curves[i]]));
  return traces.map((trace, index) => {
    const curve = exact.get(index);
    return curve?.x.length ? { ...trace, curve: trace.axis ? moved(curve, trace.axis.toFirst) : curve } : trace;
  });
}

/** Whether a mark is a NaN or an infinity in some of a group's runs. */
export const isGroupFault = ({ traces }: ScalarData, { owner, y }: Mark): boolean =>
  traces[owner]?.curve.runs !== undefined && !Number.isFinite(y);

/** The labels of the runs that logged such a mark's value. None for any other mark. */
export async function culpritsOf(
  backend: Backend,
  data: ScalarData,
  mark: Mark,
  signal: AbortSignal,
): Promise<string[]> {
  if (!isGroupFault(data, mark)) return [];
  const { line, runs } = data.traces[mark.owner];
  const lines = 'runs' in line ? line.runs.map((run) => ({ run, tag: line.tag })) : [];
  const { x, everyPoint } = data.options;
  const options: ChartOptions = { x, everyPoint, range: [mark.x, mark.x] };
  const { curves } = await backend.query({ type: 'curves', lines, options }, signal);
  const hasMark = ({ nonFinite }: Curve) =>
    nonFinite?.y.some((value, i) => nonFinite.x[i] === mark.x && Object.is(value, mark.y));
  return curves.flatMap((curve, i) => (hasMark(curve) ? runs[i].label : []));
}
