/** Tells metrics from the data sets that lie beside them. Those would flood the viewer, and must not be published. */
import { isStored, nullsIn } from './cells.js';
import type { ParquetFile } from './file.js';
import type { Column } from './footer.js';
import { readRows } from './rows.js';
import type { Shape } from './shape.js';
import { keyAt, keysOf, SAMPLE_ROWS } from './steps.js';

/** Text that takes more for each row is content, and no label. */
const LABEL_BYTES = 64;
/** A log that was resumed or repeated has each step a few times. */
const MOST_ROWS_FOR_A_STEP = 4;

function isMostlyContent({ footer }: ParquetFile): boolean {
  let content = 0;
  let all = 0;
  for (const { type, source } of footer.columns) {
    if (!isStored(source)) continue;
    all += source.bytes;
    // A chunk of a few rows is mostly its header.
    const isLong = source.bytes > LABEL_BYTES * footer.rows + 256 * footer.groups.length;
    if (source.isRepeated || (type !== 'number' && isLong)) content += source.bytes;
  }
  return content > all / 2;
}

async function repeatsSteps(file: ParquetFile, shape: Shape, step: Column, metrics: Column[]): Promise<boolean> {
  const [group] = file.footer.groups;
  // Loggers that write a row for each call leave most cells of a row empty.
  const [fullest] = metrics.toSorted((a, b) => (nullsIn(a, group) ?? 0) - (nullsIn(b, group) ?? 0));
  const rows = await readRows(file, [step, fullest, ...keysOf(shape)], keysOf(shape), SAMPLE_ROWS, {});
  const keyOf = keyAt(rows, shape);
  const filled = Array.from({ length: rows.count }, (_, row) => row).filter(
    (row) => rows.cells.get(fullest)?.(row) !== null,
  );
  const places = new Set(filled.map((row) => `${keyOf(row)} ${rows.cells.get(step)?.(row)}`));
  return filled.length > MOST_ROWS_FOR_A_STEP * places.size;
}

/** Why the file is not taken for metrics, if it is not. */
export async function whyNoMetrics(file: ParquetFile, shape: Shape, step: Column, areAsWritten: boolean) {
  if (shape.tag) return undefined;
  const metrics = shape.numbers.filter((column) => column !== step);
  if (metrics.length === 0) return 'it has no column of numbers besides its step';
  if (isMostlyContent(file)) return 'it looks like a data set, being mostly lists or long text';
  // A counter within epochs repeats by design, but then not with the same epoch.
  const own = areAsWritten || !shape.epoch ? shape : { ...shape, kinds: [...shape.kinds, shape.epoch] };
  if (await repeatsSteps(file, own, step, metrics))
    return `it looks like a data set, with many rows for each "${step.name}"`;
  return undefined;
}
