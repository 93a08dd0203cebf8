/** Every scalar point as a long table, in pieces of bounded size. */
import { neverAborted } from '../base/signals.js';
import type { Backend } from '../protocol/backend.js';
import { tagsIn } from '../protocol/catalog.js';
import type { RunRef } from '../protocol/queries.js';
import { csvText, exactNumber } from './csv.js';
import { byCodePoint, type Slice, SLICE_ROWS } from './slice.js';

export const EXPORT_FORMATS = ['csv', 'jsonl', 'parquet'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const CSV_HEADER = 'run,tag,step,wall_time,value,superseded';

export interface Selection<Run = string> {
  runs: readonly Run[];
  /** All tags if absent. */
  tags?: ReadonlySet<string>;
}

/** A run may also be one repeat, under the name that the viewer gives it. */
export type ChosenRun = string | { id: string; spec: RunRef };
type PointSelection = Selection<ChosenRun>;

interface ChosenSeries {
  run: string;
  spec: RunRef;
  tag: string;
}

/** Series are asked for ahead of the one that is being written, so that the backend and the writer work at once. */
const SERIES_AHEAD = 4;

/** By run, and then by tag. */
async function chosenSeries(backend: Backend, selection: PointSelection, signal: AbortSignal): Promise<ChosenSeries[]> {
  const catalog = await backend.query({ type: 'catalog' }, signal);
  return selection.runs.flatMap((chosen) => {
    const { id: run, spec } = typeof chosen === 'string' ? { id: chosen, spec: chosen } : chosen;
    const tags = tagsIn(catalog, typeof spec === 'string' ? spec : spec.run);
    const wanted = tags.filter(({ tag, kind }) => kind === 'scalar' && selection.tags?.has(tag) !== false);
    return wanted.map(({ tag }) => ({ run, spec, tag }));
  });
}

async function* slicesOf(
  backend: Backend,
  series: readonly ChosenSeries[],
  signal: AbortSignal,
): AsyncGenerator<Slice> {
  // Settled, since an export that stops has no use for the failures of those that were asked for ahead.
  const ask = ({ spec, tag }: ChosenSeries) =>
    Promise.allSettled([backend.query({ type: 'scalars', run: spec, tag }, signal)]);
  const asked: ReturnType<typeof ask>[] = [];
  let next = 0;
  let depth = 1;
  for (const { run, tag } of series) {
    while (asked.length < depth && next < series.length) asked.push(ask(series[next++]));
    const [reply] = await asked.splice(0, 1)[0];
    if (reply.status === 'rejected') throw reply.reason;
    const points = reply.value;
    // Several long series at once would take too much memory.
    depth = points.steps.length > 1 << 20 ? 1 : SERIES_AHEAD;
    for (let from = 0; from < points.steps.length; from += SLICE_ROWS) {
      const to = from + SLICE_ROWS;
      yield {
        run,
        tag,
        steps: points.steps.subarray(from, to),
        wallTimes: points.wallTimes.subarray(from, to),
        values: points.values.subarray(from, to),
        superseded: points.superseded.subarray(from, to),
      };
    }
  }
}

/** In Parquet's order: by tag, and then by run. A series stays in the order in which it was logged. */
export async function* slicesByTag(
  backend: Backend,
  selection: PointSelection,
  signal: AbortSignal,
): AsyncGenerator<Slice> {
  const series = await chosenSeries(backend, selection, signal);
  series.sort((a, b) => byCodePoint(a.tag, b.tag) || byCodePoint(a.run, b.run));
  yield* slicesOf(backend, series, signal);
}

function csvRows({ run, tag, steps, wallTimes, values, superseded }: Slice): string {
  const names = `${csvText(run)},${csvText(tag)}`;
  let text = '';
  steps.forEach((step, i) => {
    const time = Number.isNaN(wallTimes[i]) ? '' : wallTimes[i];
    text += `${names},${step},${time},${exactNumber(values[i])},${superseded[i] === 1}\n`;
  });
  return text;
}

/** JSON has no NaN or infinities, so they are strings. */
function jsonRows({ run, tag, steps, wallTimes, values, superseded }: Slice): string {
  const names = `"run":${JSON.stringify(run)},"tag":${JSON.stringify(tag)}`;
  let text = '';
  steps.forEach((step, i) => {
    const time = Number.isFinite(wallTimes[i]) ? wallTimes[i] : null;
    const value = Number.isFinite(values[i]) ? exactNumber(values[i]) : `"${values[i]}"`;
    text += `{${names},"step":${step},"wall_time":${time},"value":${value},"superseded":${superseded[i] === 1}}\n`;
  });
  return text;
}

export async function* exportPoints(
  backend: Backend,
  format: ExportFormat,
  selection: PointSelection,
  signal: AbortSignal = neverAborted(),
): AsyncGenerator<Uint8Array | string> {
  if (format === 'parquet') {
    const { parquetBytes } = await import('./parquet/file.js');
    yield* parquetBytes(() => slicesByTag(backend, selection, signal));
    return;
  }
  if (format === 'csv') yield `${CSV_HEADER}\n`;
  const rowsOf = format === 'csv' ? csvRows : jsonRows;
  const series = await chosenSeries(backend, selection, signal);
  for await (const slice of slicesOf(backend, series, signal)) yield rowsOf(slice);
}
