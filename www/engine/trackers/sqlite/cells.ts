/** Two ways to take rows from a statement. Its first column is the rowid. */
import { SQLITE_FLOAT, SQLITE_INTEGER, SQLITE_NULL } from 'wa-sqlite/src/sqlite-constants.js';
import type { RowPacker } from '../worker/row-packer.js';
import type { Sqlite } from './library.js';

export type Cell = number | string | null;

export interface Rows {
  add(statement: number): void;
  /** It should take no more. */
  readonly isFull: boolean;
}

const MOST_ROWS = 20_000;
const MOST_BYTES = 1 << 20;

const decoder = new TextDecoder();

function bytesAt(sqlite: Sqlite, statement: number, column: number): Uint8Array {
  const start = sqlite._sqlite3_column_blob(statement, column);
  const end = start + sqlite._sqlite3_column_bytes(statement, column);
  return sqlite.HEAPU8.subarray(start, end);
}

export function cellsOf(sqlite: Sqlite, statement: number): Cell[] {
  return Array.from({ length: sqlite._sqlite3_column_count(statement) }, (_, column) => {
    const type = sqlite._sqlite3_column_type(statement, column);
    if (type === SQLITE_NULL) return null;
    if (type === SQLITE_INTEGER || type === SQLITE_FLOAT) return sqlite._sqlite3_column_double(statement, column);
    return decoder.decode(bytesAt(sqlite, statement, column));
  });
}

export class PlainRows implements Rows {
  readonly rows: Cell[][] = [];

  constructor(private readonly sqlite: Sqlite) {}

  get isFull(): boolean {
    return this.rows.length >= MOST_ROWS;
  }

  add(statement: number): void {
    this.rows.push(cellsOf(this.sqlite, statement));
  }
}

/** Without the rowid. */
export class PackedRows implements Rows {
  /** `packer` is emptied. */
  constructor(
    private readonly sqlite: Sqlite,
    private readonly isText: readonly boolean[],
    readonly packer: RowPacker,
  ) {
    packer.length = 0;
  }

  get isFull(): boolean {
    return this.packer.length >= MOST_BYTES;
  }

  add(statement: number): void {
    const { sqlite, isText, packer } = this;
    for (let i = 0; i < isText.length; i++) {
      if (isText[i]) {
        packer.addText(bytesAt(sqlite, statement, i + 1));
      } else {
        const number = sqlite._sqlite3_column_double(statement, i + 1);
        // NULL reads as zero too.
        packer.addNumber(number === 0 && sqlite._sqlite3_column_type(statement, i + 1) === SQLITE_NULL ? NaN : number);
      }
    }
  }
}
