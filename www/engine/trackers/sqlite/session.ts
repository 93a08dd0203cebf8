/** One read of one database, in a worker. */
import { failure } from '../../../base/errors.js';
import { sleep } from '../../../base/sleep.js';
import { release } from '../../../core/release.js';
import { trackersCore } from '../../../core/trackers.js';
import { type Points, RowPacker, type Shape } from '../worker/row-packer.js';
import { type Cell, cellsOf, PackedRows, PlainRows } from './cells.js';
import { libraryOf } from './library.js';
import type { ByteTools } from './pages.js';
import { type Loss, nextStretch, type Scan } from './scan.js';
import { type DatabaseFiles, Snapshot } from './snapshot.js';

/** Part of a scan. */
export interface Progress {
  after: number;
  isLast: boolean;
  losses: Loss[];
}

const OF_OBJECTS = [true, false, true, true];
const IS_TEXT = { scalar: [true, false, false, true, false, false], object: OF_OBJECTS, system: OF_OBJECTS };
/** Points are shown while the rest is read. */
const STRETCHES_IN_A_PIECE = 16;
const MOST_ATTEMPTS = 3;
const PAUSE_MS = 30;

export class Session {
  private readonly packer = new RowPacker();

  private constructor(private readonly snapshot: Snapshot) {}

  static async open(sqlite: WebAssembly.Module, files: DatabaseFiles, tools: ByteTools): Promise<Session> {
    return new Session(await Snapshot.open(await libraryOf(sqlite), files, tools));
  }

  get usesWal(): boolean {
    return this.snapshot.usesWal;
  }

  /** For a query that reads few pages. */
  async select(sql: string): Promise<Cell[][]> {
    const { snapshot } = this;
    for (let attempts = 1; ; attempts++) {
      let rows: Cell[][] = [];
      const start = () => {
        rows = [];
        return [];
      };
      const fault = await snapshot.run(
        sql,
        start,
        (statement) => rows.push(cellsOf(snapshot.library.sqlite, statement)) > 0,
      );
      if (fault === undefined) return rows;
      if (attempts >= MOST_ATTEMPTS) throw failure('ValueError', 'DAMAGED_DATABASE', `SQLite cannot read it: ${fault}`);
      await sleep(PAUSE_MS);
      await snapshot.renew();
    }
  }

  async rows(scan: Scan): Promise<Progress & { rows: Cell[][] }> {
    const newRows = () => new PlainRows(this.snapshot.library.sqlite);
    const { rows, after, isLast, loss } = await nextStretch(this.snapshot, scan, newRows);
    return { rows: rows.rows, after, isLast, losses: loss ? [loss] : [] };
  }

  async points(scan: Scan, shape: Shape): Promise<Progress & Points> {
    const newRows = () => new PackedRows(this.snapshot.library.sqlite, IS_TEXT[shape], this.packer);
    const progress: Progress = { after: scan.after, isLast: false, losses: [] };
    const points = new (trackersCore().Rows)(shape);
    try {
      for (let count = 0; count < STRETCHES_IN_A_PIECE && !progress.isLast; count++) {
        const { rows, after, isLast, loss } = await nextStretch(
          this.snapshot,
          { ...scan, after: progress.after },
          newRows,
        );
        points.add(rows.packer.bytes);
        Object.assign(progress, { after, isLast });
        if (loss) progress.losses.push(loss);
      }
      return { ...progress, ...(points.finish() as Points) };
    } finally {
      release(points);
    }
  }

  renew(): Promise<void> {
    return this.snapshot.renew();
  }

  close(): void {
    this.snapshot.close();
  }
}
