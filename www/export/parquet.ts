/** The long table of points as Parquet. */
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { type Slice, SLICE_ROWS } from './slice.js';

const GROUP_ROWS = 4 * SLICE_ROWS;

function schemaOf(wholeSteps: boolean) {
  const required = { repetition_type: 'REQUIRED' } as const;
  const text = { ...required, type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
  return [
    { name: 'run', ...text },
    { name: 'tag', ...text },
    { name: 'step', ...required, type: wholeSteps ? 'INT64' : 'DOUBLE' },
    { name: 'wall_time', repetition_type: 'OPTIONAL', type: 'DOUBLE' },
    { name: 'value', ...required, type: 'DOUBLE' },
    { name: 'superseded', ...required, type: 'BOOLEAN' },
  ] as const;
}

/** In the schema's order. */
function columnsOf({ slices, rows }: Group, wholeSteps: boolean) {
  const runs = new Array<string>(rows);
  const tags = new Array<string>(rows);
  const steps = wholeSteps ? new BigInt64Array(rows) : new Float64Array(rows);
  const times = new Array<number | null>(rows);
  const values = new Float64Array(rows);
  const superseded = new Array<boolean>(rows);
  let row = 0;
  for (const slice of slices) {
    values.set(slice.values, row);
    for (let i = 0; i < slice.steps.length; i++) {
      runs[row] = slice.run;
      tags[row] = slice.tag;
      steps[row] = wholeSteps ? BigInt(slice.steps[i]) : slice.steps[i];
      times[row] = Number.isNaN(slice.wallTimes[i]) ? null : slice.wallTimes[i];
      superseded[row] = slice.superseded[i] === 1;
      row++;
    }
  }
  return [runs, tags, steps, times, values, superseded];
}

interface Group {
  slices: Slice[];
  rows: number;
}

async function* rowGroups(slices: AsyncIterable<Slice>): AsyncGenerator<Group> {
  let group: Group = { slices: [], rows: 0 };
  for await (const slice of slices) {
    group.slices.push(slice);
    group.rows += slice.steps.length;
    if (group.rows < GROUP_ROWS) continue;
    yield group;
    group = { slices: [], rows: 0 };
  }
  if (group.rows > 0) yield group;
}

async function hasWholeSteps(slices: AsyncIterable<Slice>): Promise<boolean> {
  for await (const { steps } of slices) {
    if (!steps.every(Number.isSafeInteger)) return false;
  }
  return true;
}

/** A dictionary would merge -0 with 0. */
function encodingOf(type: string): 'PLAIN' | undefined {
  return type === 'DOUBLE' || type === 'INT64' ? 'PLAIN' : undefined;
}

/** The points are read twice, since the steps' type comes first in the file. */
export async function* parquetBytes(read: () => AsyncIterable<Slice>): AsyncGenerator<Uint8Array, void> {
  const wholeSteps = await hasWholeSteps(read());
  const schema = schemaOf(wholeSteps);
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema: [{ name: 'root', num_children: schema.length }, ...schema] });
  function takeWritten(): Uint8Array {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  }
  for await (const group of rowGroups(read())) {
    const columns = columnsOf(group, wholeSteps);
    const columnData = schema.map(({ name, type }, i) => ({ name, data: columns[i], encoding: encodingOf(type) }));
    await file.write({ columnData, rowGroupSize: group.rows });
    yield takeWritten();
  }
  await file.finish();
  yield takeWritten();
}
