/** Every scalar point as a long table, in pieces of bounded size. */
import { neverAborted } from '../base/signals.js';
import type { Backend } from '../protocol/backend.js';
import { tagsIn } from '../protocol/catalog.js';
import type { RunRef } from '../protocol/queries.js';
import { csvText, exactNumber } from './csv.js';
import { type Slice, SLICE_ROWS } from './slice.js';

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

async function* slices(backend: Backend, selection: PointSelection, signal: AbortSignal): AsyncGenerator<Slice> {
  const catalog = await backend.query({ type: 'catalog' }, signal);
  for (const chosen of selection.runs) {
    const { id: run, spec } = typeof chosen === 'string' ? { id: chosen, spec: chosen } : chosen;
    for (const { tag, kind } of tagsIn(catalog, typeof spec === 'string' ? spec : spec.run)) {
      if (kind !== 'scalar' || selection.tags?.has(tag) === false) continue;
      const points = await backend.query({ type: 'scalars', run: spec, tag }, signal);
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
  const read = () => slices(backend, selection, signal);
  if (format === 'parquet') {
    const { parquetBytes } = await import('./parquet.js');
    yield* parquetBytes(read);
    return;
  }
  if (format === 'csv') yield `${CSV_HEADER}\n`;
  const rowsOf = format === 'csv' ? csvRows : jsonRows;
  for await (const slice of read()) yield rowsOf(slice);
}
