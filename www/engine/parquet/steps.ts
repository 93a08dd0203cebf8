/** Finds the step column, and whether its numbers are the steps just as they are written. */
import { areShuffled } from '../paging/order.js';
import { constantIn, nullsIn } from './cells.js';
import type { ParquetFile } from './file.js';
import type { Column } from './footer.js';
import { type Cell, type Core, parseRows, readRows, type Rows } from './rows.js';
import type { Shape } from './shape.js';

export const SAMPLE_ROWS = 2000;

export interface Steps {
  /** Without one, rows are numbered. */
  column?: Column;
  /** Otherwise a row's step depends on the rows above it, and the reader of tables works it out. */
  areAsWritten: boolean;
}

/** The columns whose words tell series apart. */
export const keysOf = ({ run, tag, kinds }: Shape): Column[] => [run ?? [], tag ?? [], kinds].flat();

export function keyAt(rows: Rows, shape: Shape): (row: number) => string {
  const cells = keysOf(shape).flatMap((column) => rows.cells.get(column) ?? []);
  return (row) => cells.map((cell) => cell(row)).join('\0');
}

/** Whether a counter falls, within series, more often than in any log. */
export function isShuffled(rows: Rows, shape: Shape, counter: Cell): boolean {
  const keyOf = keyAt(rows, shape);
  const latest = new Map<string, number>();
  let falls = 0;
  let pairs = 0;
  for (let row = 0; row < Math.min(rows.count, SAMPLE_ROWS); row++) {
    const count = counter(row);
    if (typeof count !== 'number') continue;
    const before = latest.get(keyOf(row));
    latest.set(keyOf(row), count);
    if (before !== undefined) pairs++;
    if (before !== undefined && count < before) falls++;
  }
  return areShuffled(falls, pairs);
}

/** The rules look for a column that rises. If the rows are in no order, the one that varies most gives them one. */
function sampleOrder(rows: Rows, shape: Shape): number[] {
  const order = Array.from({ length: rows.count }, (_, row) => row);
  const counters = shape.counters.flatMap((column) => rows.cells.get(column) ?? []);
  const variety = (cell: Cell) => new Set(order.map(cell)).size;
  const varying = counters.filter((cell) => variety(cell) > 1).sort((a, b) => variety(b) - variety(a));
  if (varying.length === 0 || !varying.every((cell) => isShuffled(rows, shape, cell))) return order;
  return order.sort((a, b) => Number(varying[0](a)) - Number(varying[0](b)));
}

async function stepNameIn(core: Core, file: ParquetFile, shape: Shape): Promise<string | undefined> {
  const { counters, kinds, run } = shape;
  const rows = await readRows(file, [...counters, ...keysOf(shape)], keysOf(shape), SAMPLE_ROWS, {});
  const fields = [...counters, ...kinds].map((column): [string, Cell] => [
    column.name,
    rows.cells.get(column) ?? (() => null),
  ]);
  // The rules ask whether a table names runs, and pass over one that has nothing to draw.
  fields.push(['run', () => (run ? 'run' : null)], ['loss', () => 0]);
  return (await parseRows(core, fields, sampleOrder(rows, shape), { stepColumn: undefined })).stepName;
}

/** Whether the steps of each epoch come after those of the one before, in whatever order the rows are. */
async function countsAcrossEpochs(file: ParquetFile, step: Column, epoch: Column): Promise<boolean> {
  const spans = new Map<number, { low: number; high: number }>();
  let hasEpochAsStep = false;
  const wants = file.footer.groups.map((group) => ({ group, columns: [step, epoch] }));
  await file.each(wants, {}, (cells) => {
    const [steps, epochs] = [cells.numbers(step), cells.numbers(epoch)];
    steps.values.forEach((count, row) => {
      if (steps.missing?.[row]) return;
      if (epochs.missing?.[row]) {
        // mmengine's validation rows have no epoch, and give it as their step.
        hasEpochAsStep ||= count < (spans.get(count)?.high ?? -Infinity);
        return;
      }
      const whole = Math.floor(epochs.values[row]);
      const span = spans.get(whole) ?? { low: count, high: count };
      span.low = Math.min(span.low, count);
      span.high = Math.max(span.high, count);
      spans.set(whole, span);
    });
  });
  const inOrder = [...spans].sort(([a], [b]) => a - b).map(([, span]) => span);
  return !hasEpochAsStep && inOrder.every(({ low }, i) => i === 0 || low >= inOrder[i - 1].high);
}

function hasOneWord(file: ParquetFile, column: Column): boolean {
  const words = new Set(file.footer.groups.map((group) => constantIn(column, group)));
  return words.size === 1 && !words.has(undefined);
}

export async function stepsOf(core: Core, file: ParquetFile, shape: Shape): Promise<Steps> {
  const { counters, isChosen, run, epoch } = shape;
  const [first] = counters;
  let column: Column | undefined = first;
  const isObvious = isChosen || (counters.length === 1 && first.type === 'number' && core.isTrustedStep(first.name));
  if (first && !isObvious) {
    const name = await stepNameIn(core, file, shape);
    // A name such as "iter, counted across epochs" begins with its column's.
    column = counters.find((one) => one.name === name) ?? counters.find((one) => name?.startsWith(`${one.name}, `));
  }
  if (!column || column.type === 'text' || shape.value?.type === 'text') return { column, areAsWritten: false };
  if (!shape.kinds.every((kind) => hasOneWord(file, kind))) return { column, areAsWritten: false };
  if (isChosen || run || column === epoch) return { column, areAsWritten: true };
  // Another counter may place the rows that lack this one.
  const step = column;
  const hasGaps = counters.length > 1 && file.footer.groups.some((group) => nullsIn(step, group) !== 0);
  return { column, areAsWritten: !hasGaps && (!epoch || (await countsAcrossEpochs(file, column, epoch))) };
}
