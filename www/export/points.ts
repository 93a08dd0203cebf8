/** Every scalar point as a long table, in pieces of bounded size. */
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { internalsOf } from '../lib/logs/internals.js';
import type { Logs } from '../lib/logs/types.js';
import type { RunSpec, Series } from '../protocol/data.js';
import { csvText, exactNumber } from './csv.js';

export const EXPORT_FORMATS = ['csv', 'jsonl', 'parquet'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface Selection<Run = string> {
  runs: readonly Run[];
  /** All tags if absent. */
  tags?: ReadonlySet<string>;
}

/** A run may also be one repeat, under the name that the viewer gives it. */
type PointSelection = Selection<string | { id: string; spec: RunSpec }>;

type Slice = { run: string; tag: string } & Series<Float64Array>;

/** Small enough that writing one does not hold up a page. */
const ROWS = 16_384;

function pointsOf(logs: Logs, spec: RunSpec, tag: string): Promise<Series<Float64Array>> {
  if (typeof spec === 'string') return logs.scalars(spec, tag);
  return internalsOf(logs).repeatScalars(spec.run, tag, spec.repeat);
}

async function* slices(logs: Logs, selection: PointSelection): AsyncGenerator<Slice> {
  for (const chosen of selection.runs) {
    const { id: run, spec } = typeof chosen === 'string' ? { id: chosen, spec: chosen } : chosen;
    for (const { tag, kind } of await logs.tags(typeof spec === 'string' ? spec : spec.run)) {
      if (kind !== 'scalar' || selection.tags?.has(tag) === false) continue;
      const { steps, wallTimes, values, superseded } = await pointsOf(logs, spec, tag);
      for (let from = 0; from < steps.length; from += ROWS) {
        const part = (column: Float64Array) => column.subarray(from, from + ROWS);
        const flags = superseded.subarray(from, from + ROWS);
        yield { run, tag, steps: part(steps), wallTimes: part(wallTimes), values: part(values), superseded: flags };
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

function parquetColumns(group: Slice[], rows: number, wholeSteps: boolean) {
  const [runs, tags] = [new Array<string>(rows), new Array<string>(rows)];
  const [steps, values] = [wholeSteps ? new BigInt64Array(rows) : new Float64Array(rows), new Float64Array(rows)];
  const [times, superseded] = [new Array<number | null>(rows), new Array<boolean>(rows)];
  let row = 0;
  for (const slice of group) {
    values.set(slice.values, row);
    for (let i = 0; i < slice.steps.length; i++, row++) {
      runs[row] = slice.run;
      tags[row] = slice.tag;
      steps[row] = wholeSteps ? BigInt(slice.steps[i]) : slice.steps[i];
      times[row] = Number.isNaN(slice.wallTimes[i]) ? null : slice.wallTimes[i];
      superseded[row] = slice.superseded[i] === 1;
    }
  }
  return [runs, tags, steps, times, values, superseded];
}

async function* parquet(logs: Logs, selection: PointSelection): AsyncGenerator<Uint8Array, void> {
  let wholeSteps = true;
  for await (const { steps } of slices(logs, selection)) wholeSteps &&= steps.every(Number.isSafeInteger);
  const required = { repetition_type: 'REQUIRED' } as const;
  const text = { ...required, type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
  const columns = [
    { name: 'run', ...text },
    { name: 'tag', ...text },
    { name: 'step', ...required, type: wholeSteps ? 'INT64' : 'DOUBLE' },
    { name: 'wall_time', repetition_type: 'OPTIONAL', type: 'DOUBLE' },
    { name: 'value', ...required, type: 'DOUBLE' },
    { name: 'superseded', ...required, type: 'BOOLEAN' },
  ] as const;
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema: [{ name: 'root', num_children: columns.length }, ...columns] });
  const drain = () => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  let [group, rows]: [Slice[], number] = [[], 0];
  const writeGroup = async () => {
    const data = parquetColumns(group, rows, wholeSteps);
    // Plain doubles: a dictionary would merge -0 with 0.
    const encodingOf = (type: string) => (type === 'DOUBLE' || type === 'INT64' ? ('PLAIN' as const) : undefined);
    const columnData = columns.map(({ name, type }, i) => ({ name, data: data[i], encoding: encodingOf(type) }));
    if (rows > 0) await file.write({ columnData, rowGroupSize: rows });
    [group, rows] = [[], 0];
  };
  for await (const slice of slices(logs, selection)) {
    group.push(slice);
    if ((rows += slice.steps.length) < 4 * ROWS) continue;
    await writeGroup();
    yield drain();
  }
  await writeGroup();
  await file.finish();
  yield drain();
}

export async function* exportPoints(
  logs: Logs,
  format: ExportFormat,
  selection: PointSelection,
): AsyncGenerator<Uint8Array | string> {
  if (format === 'parquet') return yield* parquet(logs, selection);
  if (format === 'csv') yield 'run,tag,step,wall_time,value,superseded\n';
  for await (const slice of slices(logs, selection)) yield (format === 'csv' ? csvRows : jsonRows)(slice);
}
