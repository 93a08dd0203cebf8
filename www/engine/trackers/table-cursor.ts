/** How far one table of a database has been read. */
import type { Connection } from './connection.js';
import type { Cell } from './sqlite/cells.js';
import type { Loss, Scan } from './sqlite/scan.js';
import type { Progress } from './sqlite/session.js';
import type { Points, Shape } from './worker/row-packer.js';

const MAX_LOSSES = 50;

function describeLoss(table: string, { after, before, cause }: Loss): string {
  if (before === undefined) return `the table "${table}" cannot be read after row ${after}: ${cause}`;
  return `part of the table "${table}" is damaged; skipped rows ${after + 1} to ${before - 1}`;
}

export class TableCursor {
  private after: number;
  /** The last row that was read, by which a later read knows that the table is the same. */
  private witness: string | undefined;
  private losses: Loss[] = [];
  /** Of the values in its rows. */
  private readonly faults = new Set<string>();

  /** The names are SQL of our own. */
  constructor(
    private readonly table: string,
    private readonly columns: string,
    lowestRowid = 1,
  ) {
    this.after = lowestRowid - 1;
  }

  get damage(): string[] {
    const listed = this.losses.slice(0, MAX_LOSSES).map((loss) => describeLoss(this.table, loss));
    const rest = this.losses.length - listed.length;
    return [...listed, ...(rest > 0 ? [`${rest} more parts of "${this.table}" are damaged`] : []), ...this.faults];
  }

  /** Whether rows have been deleted or numbered anew, as by `mlflow gc` or `VACUUM`. */
  async isRewritten(database: Connection): Promise<boolean> {
    if (this.witness === undefined || (await this.lastRow(database)) === this.witness) return false;
    // A checkpoint may have moved it between the two files just as they were opened.
    await database.renew();
    return (await this.lastRow(database)) !== this.witness;
  }

  /** Its highest rowid. Rows that come after this is asked may be of runs that are not known yet. */
  async end(database: Connection): Promise<number> {
    const rows = await database.selectIfIntact(`SELECT ifnull(max(rowid), 0) FROM ${this.table}`);
    return Number(rows?.[0][0] ?? Infinity);
  }

  /** The rows since the last call, each after its rowid. */
  async newRows(database: Connection): Promise<Cell[][]> {
    const stretches: Cell[][][] = [];
    await this.follow(database, Infinity, async (scan) => {
      const stretch = await database.rows(scan);
      stretches.push(stretch.rows);
      return stretch;
    });
    return stretches.flat();
  }

  /** `take` is also told the share of the new rows that has been read. */
  async newPoints(
    database: Connection,
    shape: Shape,
    upTo: number,
    take: (points: Points, share: number) => Promise<void>,
  ): Promise<void> {
    const start = this.after;
    await this.follow(database, upTo, async (scan) => {
      const piece = await database.points(scan, shape);
      for (const { message } of piece.problems) if (this.faults.size < MAX_LOSSES) this.faults.add(message);
      await take(piece, (piece.after - start) / Math.max(1, upTo - start));
      return piece;
    });
  }

  private async follow(database: Connection, upTo: number, read: (scan: Scan) => Promise<Progress>): Promise<void> {
    const { table, columns, after: start } = this;
    // What could not be read at the end may have been a commit under way.
    this.losses = this.losses.filter(({ before }) => before !== undefined);
    let progress: Progress;
    do {
      progress = await read({ table, columns, after: this.after, upTo });
      this.after = progress.after;
      this.losses.push(...progress.losses);
    } while (!progress.isLast);
    if (this.after > start) this.witness = await this.lastRow(database);
  }

  private async lastRow(database: Connection): Promise<string | undefined> {
    const rows = await database.selectIfIntact(`SELECT ${this.columns} FROM ${this.table} WHERE rowid = ${this.after}`);
    return rows && JSON.stringify(rows);
  }
}
