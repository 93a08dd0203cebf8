// What fixtures/parquet/write.py wrote, and files of our own for the cases that need many rows.
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { fixture } from './cli-support.mjs';
import { range } from './logs-support.mjs';

export const written = (path) => fixture(join('parquet', path));

const RUNS = ['base', 'lr=0.1/seed 2%é'];
const TAGS = ['train/loss', 'val:acc'];
const START = Date.UTC(2024, 0, 1) / 1000;

/** As `rowsIn` gives them. */
export const expectedSeries = () =>
  RUNS.flatMap((run, r) =>
    TAGS.flatMap((tag, t) =>
      range(40)
        .filter((i) => t === 0 || (r === 0 && i % 4 === 0))
        .map((i) => ({ run, tag, step: 10 * i, wall_time: START + i / 4, value: r + t / 2 + i / 64 })),
    ),
  );

/** Takes lists by the names of their columns. */
export function parquetOf(columns, options = {}) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

/** The value of a step in `longTable`. It does not compress, so that bytes tell what was read. */
export const valueAt = (tag, run, step) => Math.sin(1000 * tag + 100 * run + step);

/** Sorted by tag, run and step. */
export function longTable(tags, runs, steps, options) {
  const rows = range(tags * runs * steps, (i) => [
    Math.floor(i / steps / runs),
    Math.floor(i / steps) % runs,
    i % steps,
  ]);
  const columns = {
    run: rows.map(([, run]) => `run${run}`),
    tag: rows.map(([tag]) => `tag${tag}`),
    step: rows.map(([, , step]) => step),
    value: rows.map((row) => valueAt(...row)),
  };
  return parquetOf(columns, options);
}
