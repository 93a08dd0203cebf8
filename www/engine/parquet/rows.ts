/** Rows as the reader of tables takes them. Its rules for steps then hold for Parquet too, and exist only once. */
import type { logsCore } from '../../core/logs.js';
import { release } from '../../core/release.js';
import type { Series } from '../../protocol/data.js';
import type { Catalog } from '../../protocol/state.js';
import { pace } from '../paging/pace.js';
import type { Outcome, ReadProblem } from '../workers/parse.js';
import { Words } from './cells.js';
import type { Pacing, ParquetFile, Want } from './file.js';
import type { Column } from './footer.js';

export type Core = ReturnType<typeof logsCore>;

/** A column's cells: null where it has none. */
export type Cell = (row: number) => number | string | null;

export interface Rows {
  count: number;
  cells: Map<Column, Cell>;
}

/** The first rows of the file. The columns in `asWords` are text, whatever their type. */
export async function readRows(
  file: ParquetFile,
  columns: readonly Column[],
  asWords: readonly (Column | undefined)[],
  limit: number,
  pacing: Pacing,
): Promise<Rows> {
  const count = Math.min(limit, file.footer.rows);
  const words = new Words();
  const isWorded = (column: Column) => column.type === 'text' || asWords.includes(column);
  const held = columns.map((column) => ({ column, values: new Float64Array(count), missing: new Uint8Array(count) }));
  const wants = file.footer.groups
    .filter(({ firstRow }) => firstRow < count)
    .map((group): Want => ({
      group,
      columns,
      rows: [{ start: 0, end: Math.min(group.rows, count - group.firstRow) }],
    }));
  await file.each(wants, pacing, (cells) => {
    const { firstRow } = cells.group;
    for (const { column, values, missing } of held) {
      if (isWorded(column)) {
        values.set(cells.words(column, words).expanded().subarray(0, cells.window.end), firstRow);
      } else {
        const numbers = cells.numbers(column);
        values.set(numbers.values, firstRow);
        missing.set(numbers.missing ?? [], firstRow);
      }
    }
  });
  const cellOf = ({ column, values, missing }: (typeof held)[0]): Cell =>
    isWorded(column) ? (row) => words.list[values[row]] ?? null : (row) => (missing[row] ? null : values[row]);
  return { count, cells: new Map(held.map((one) => [one.column, cellOf(one)])) };
}

export interface Parsed {
  stepName: string | undefined;
  series: { tag: string; points: Series<Float64Array> }[];
  problems: ReadProblem[];
}

const FEED_CHARACTERS = 1 << 18;

function literal(cell: number | string): string {
  if (typeof cell === 'string') return JSON.stringify(cell);
  return Object.is(cell, -0) ? '-0.0' : String(cell);
}

/** Reads these rows, in this order, as JSON Lines with these keys. */
export async function parseRows(
  core: Core,
  fields: readonly [key: string, cell: Cell][],
  rows: Iterable<number>,
  { stepColumn, signal }: { stepColumn: string | undefined; signal?: AbortSignal },
): Promise<Parsed> {
  const file = { path: 'rows.jsonl', direct: true, stepColumn };
  const reader = new core.Reader('table', { file, start: 0, aligned: true }, new Uint8Array());
  const store = new core.Store(2 ** 31);
  const feed = (text: string, isLast: boolean) => {
    const bytes = new TextEncoder().encode(text);
    reader.space(bytes.length).set(bytes);
    reader.advance(bytes.length, isLast);
  };
  try {
    const keys = fields.map(([key]) => `${JSON.stringify(key)}:`);
    let text = '';
    for (const row of rows) {
      let line = '';
      fields.forEach(([, cellAt], i) => {
        const cell = cellAt(row);
        if (cell !== null) line += `${line && ','}${keys[i]}${literal(cell)}`;
      });
      text += `{${line}}\n`;
      if (text.length < FEED_CHARACTERS) continue;
      feed(text, false);
      text = '';
      await pace(signal);
    }
    feed(text, true);
    store.openFile(0, file.path, file.path, '', false);
    for (const batch of reader.takeBatches() as Uint8Array[]) store.ingest(0, batch);
    const { runs, tags } = store.catalog() as Catalog;
    const series = runs.flatMap(({ name: run, tags: own }) =>
      own.map((index) => {
        const { tag } = tags[index];
        return { tag, points: store.series({ run, tag, scope: 'whole' }, 'scalar') as Series<Float64Array> };
      }),
    );
    const stepName = runs.length > 0 ? store.stepName(runs[0].name) : undefined;
    return { stepName, series, problems: (reader.outcome() as Outcome).problems };
  } finally {
    release(reader);
    release(store);
  }
}
