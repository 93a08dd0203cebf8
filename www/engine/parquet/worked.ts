/** A table whose steps have to be worked out row by row. It is read whole, by the reader of tables. */
import { groupBy } from '../../base/collections.js';
import type { Columns, OpenContext, SeriesInFile } from '../paging/source.js';
import type { ParquetFile } from './file.js';
import type { Column } from './footer.js';
import { type Cell, type Core, parseRows, readRows } from './rows.js';
import type { Shape } from './shape.js';
import { isShuffled } from './steps.js';

/** A cell takes about so many times the memory of a stored point, on its way. */
const COST_OF_A_CELL = 3;

export interface Worked {
  series: SeriesInFile[];
  columns: Columns[];
  stepName: string | undefined;
}

export async function readWorked(
  core: Core,
  file: ParquetFile,
  shape: Shape,
  step: Column | undefined,
  context: OpenContext,
): Promise<Worked> {
  const { run, tag, value, superseded, time, kinds, counters, numbers } = shape;
  const renamed = new Map<Column | undefined, string>([
    [tag, 'tag'],
    [value, 'value'],
    [superseded, 'superseded'],
    [time === step ? undefined : time, 'wall_time'],
  ]);
  const used = [...counters, ...kinds, ...numbers, tag, value, superseded, time];
  const columns = [...new Set(used)].filter((column) => column !== undefined);
  const cure = 'its steps or tags depend on the rows above, so it is read whole; write it as run, tag, step and value';
  context.reserve(COST_OF_A_CELL * file.footer.rows * columns.length, cure);
  const rows = await readRows(file, run ? [run, ...columns] : columns, [run, tag], Infinity, {
    signal: context.signal,
    onProgress: (share) => context.onProgress(share / 2),
  });
  const cellOf = (column: Column | undefined): Cell => (column && rows.cells.get(column)) ?? (() => null);
  const fields = columns.map((column): [string, Cell] => [renamed.get(column) ?? column.name, cellOf(column)]);
  // A table that names runs keeps its counter as it is.
  if (run) fields.push(['run', () => 'run']);

  const order = Array.from({ length: rows.count }, (_, row) => row);
  const stepAt = cellOf(step);
  const isInNoOrder = isShuffled(rows, shape, stepAt);
  if (isInNoOrder) {
    // The first kind of row to log a tag keeps its plain name, and that should be training.
    const isTraining = order.map((row) => Number(kinds.some((kind) => /^train/i.test(String(cellOf(kind)(row))))));
    order.sort((a, b) => isTraining[b] - isTraining[a] || Number(stepAt(a)) - Number(stepAt(b)));
  }
  const options = { stepColumn: shape.isChosen || isInNoOrder ? step?.name : undefined, signal: context.signal };

  const worked: Worked = { series: [], columns: [], stepName: undefined };
  let done = 0;
  for (const [name, own] of groupBy(order, cellOf(run))) {
    const { stepName, series, problems } = await parseRows(core, fields, own, options);
    worked.stepName ??= stepName;
    for (const { kind, message } of problems) {
      context.report(
        kind,
        message.replace(/^line (\d+)/, (_, line: string) => `row ${own[Number(line) - 1] + 1}`),
      );
    }
    for (const { tag, points } of series) {
      worked.series.push({
        run: name === null ? undefined : String(name),
        tag,
        count: points.steps.length,
        isHeld: true,
      });
      worked.columns.push({ ...points, superseded: superseded && points.superseded });
    }
    done += own.length;
    context.onProgress(0.5 + done / rows.count / 2);
  }
  return worked;
}
