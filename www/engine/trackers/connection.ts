/** A database that a worker has open. */
import type { Cell } from './sqlite/cells.js';
import type { Scan } from './sqlite/scan.js';
import type { DatabaseFiles } from './sqlite/snapshot.js';
import type { StoreReading, TrackerLane } from './store-format.js';
import type { Shape } from './worker/row-packer.js';

let sessions = 0;

export class Connection {
  private constructor(
    private readonly lane: TrackerLane,
    private readonly id: number,
    private readonly signal: AbortSignal,
    readonly usesWal: boolean,
  ) {}

  /** It is closed after `work`. */
  static async during(
    files: DatabaseFiles,
    { pool, signal }: StoreReading,
    work: (connection: Connection) => Promise<void>,
  ): Promise<void> {
    const lane = pool.lane();
    const id = sessions++;
    const sqlite = await (await import('../../core/sqlite.js')).sqliteModule();
    try {
      const { usesWal } = await lane.call('openDatabase', id, sqlite, files);
      await work(new Connection(lane, id, signal, usesWal));
    } finally {
      if (!lane.ended) await lane.call('closeDatabase', id);
    }
  }

  select(sql: string): Promise<Cell[][]> {
    return this.lane.call('select', this.id, sql);
  }

  /** Nothing if damage is in the way. A scan that meets it reports it. */
  async selectIfIntact(sql: string): Promise<Cell[][] | undefined> {
    try {
      return await this.select(sql);
    } catch (error) {
      if ((error as { code?: string }).code === 'DAMAGED_DATABASE') return undefined;
      throw error;
    }
  }

  renew(): Promise<void> {
    return this.lane.call('renewDatabase', this.id);
  }

  rows(scan: Scan) {
    this.signal.throwIfAborted();
    return this.lane.call('scanRows', this.id, scan);
  }

  points(scan: Scan, shape: Shape) {
    this.signal.throwIfAborted();
    return this.lane.call('scanPoints', this.id, scan, shape);
  }
}
