/** The runs and their hyperparameters, as a Parquet table on standard output. */
import { type ColumnSource, parquetWriteBuffer } from 'hyparquet-writer';
import { groupBy } from '../base/collections.js';
import { neverAborted } from '../base/signals.js';
import { matches, noMatch, originOf } from '../cli/open.js';
import type { Options } from '../cli/options.js';
import { inShares } from '../cli/shares.js';
import { say } from '../cli/terminal.js';
import { check } from '../cli/write.js';
import { sortNaturally } from '../lib/metrics.js';
import type { JsonValue } from '../protocol/data.js';
import { flattened } from '../protocol/hparams.js';
import { expectSomething } from './nothing-read.js';

interface Row {
  run: string;
  hparams: Record<string, JsonValue>;
}

async function readRows(options: Options): Promise<Row[]> {
  const rows: Row[] = [];
  let found = 0;
  for await (const share of inShares(await originOf(options), options)) {
    if (share.isOnly) expectSomething(share);
    const names = share.catalog.runs.map(({ name }) => name);
    found += names.length + share.skippedRuns;
    check(share.problems, share.isLast ? found : 1);
    const runs = matches('run', options.run, names);
    const facts = await share.backend.query({ type: 'facts', runs }, neverAborted());
    runs.forEach((run, i) => rows.push({ run, hparams: facts[i].hparams }));
  }
  if (rows.length === 0) throw noMatch('run', options.run);
  return sortNaturally(rows, ({ run }) => run);
}

/** JSON would have null for NaN and the infinities. */
const spelled = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;

/** A 64-bit seed, for one. */
const mayBeRounded = (value: JsonValue) =>
  typeof value === 'number' && Math.abs(value) >= 2 ** 53 && Math.abs(value) <= 2 ** 64;

/** It has the one type that all its values have, and is otherwise text. */
function columnOf(name: string, values: JsonValue[]): ColumnSource {
  const given = values.filter((value) => value !== null);
  if (given.some(mayBeRounded)) say(`"${name}" has whole numbers beyond 2^53, which are rounded`);
  const are = (test: (value: JsonValue) => boolean) => given.length > 0 && given.every(test);
  if (are((value) => typeof value === 'boolean')) return { name, type: 'BOOLEAN', data: values };
  if (are(Number.isSafeInteger)) {
    return { name, type: 'INT64', data: values.map((value) => (value === null ? null : BigInt(value as number))) };
  }
  if (are((value) => typeof value === 'number')) return { name, type: 'DOUBLE', data: values };
  const textOf = (value: JsonValue) => (typeof value === 'object' ? JSON.stringify(value, spelled) : String(value));
  return { name, type: 'STRING', data: values.map((value) => (value === null ? null : textOf(value))) };
}

function columnsOf(rows: readonly Row[]): ColumnSource[] {
  const cells = rows.flatMap(({ hparams }, row) => flattened(hparams).map(([key, value]) => ({ key, row, value })));
  const byKey = groupBy(cells, ({ key }) => key);
  // For a hyperparameter that has the first column's name.
  let otherName = 'hparam/run';
  while (byKey.has(otherName)) otherName = `hparam/${otherName}`;
  const columns = sortNaturally([...byKey], ([key]) => key).map(([key, given]) => {
    const values = rows.map((): JsonValue => null);
    for (const { row, value } of given) values[row] = value;
    return columnOf(key === 'run' ? otherName : key, values);
  });
  return [{ name: 'run', type: 'STRING', nullable: false, data: rows.map(({ run }) => run) }, ...columns];
}

export async function writeRuns(options: Options): Promise<void> {
  const columnData = columnsOf(await readRows(options));
  process.stdout.write(new Uint8Array(parquetWriteBuffer({ columnData, statistics: false })));
}
