/** A connection to a database as it is at one time. With no lock, a writer may change it all the same. */
import { SQLITE_DONE, SQLITE_OK, SQLITE_OPEN_READONLY, SQLITE_ROW } from 'wa-sqlite/src/sqlite-constants.js';
import type { Library } from './library.js';
import { type ByteTools, type FileOfDatabase, isLive, Pages, readWhole } from './pages.js';

export interface DatabaseFiles {
  main: FileOfDatabase;
  wal?: FileOfDatabase;
}

/** Takes the statement while it is at a row. Gives whether it wants another. */
export type TakeRow = (statement: number) => boolean;

const HEADER_BYTES = 100;
const WAL_HEADER_BYTES = 32;

let connections = 0;

/** The last connection of a writer deletes its WAL, and the next makes a new one. */
async function unlessGone(read: Promise<Uint8Array>): Promise<Uint8Array> {
  try {
    return await read;
  } catch (error) {
    const { code, name } = ((error as Error).cause ?? {}) as { code?: string; name?: string };
    if (code === 'ENOENT' || name === 'NotFoundError') return new Uint8Array();
    throw error;
  }
}

/** A file that was cut short is then damaged only where its pages are missing. */
function sizeInHeader(header: Uint8Array): number {
  if (header.length < HEADER_BYTES) return 0;
  const view = new DataView(header.buffer, header.byteOffset);
  const pageBytes = view.getUint16(16);
  return (pageBytes === 1 ? 1 << 16 : pageBytes) * view.getUint32(28);
}

export class Snapshot {
  private readonly path = `/${connections++}`;
  private database = 0;
  private header: Uint8Array = new Uint8Array();
  private wal: Uint8Array = new Uint8Array();

  private constructor(
    readonly library: Library,
    private readonly files: DatabaseFiles,
    private readonly pages: Pages,
    private readonly tools: ByteTools,
  ) {}

  static async open(library: Library, files: DatabaseFiles, tools: ByteTools): Promise<Snapshot> {
    const snapshot = new Snapshot(library, files, await Pages.of(files.main, tools), tools);
    await snapshot.renew();
    return snapshot;
  }

  /** Whether the database keeps its latest rows in a file beside it. */
  get usesWal(): boolean {
    return this.header[18] === 2;
  }

  /** Forgets all that was read, and starts from the files as they are now. */
  async renew(): Promise<void> {
    this.close();
    const { pages, tools, path } = this;
    const { sqlite, files } = this.library;
    // The WAL comes first, since its rows move into the database and never back.
    const wal = this.files.wal ? await unlessGone(readWhole(this.files.wal, 'its WAL', tools)) : new Uint8Array();
    this.wal = wal;
    this.header = await pages.head(HEADER_BYTES);
    pages.trim(0);
    // SQLite reads the header as it opens the file, and that cannot be tried again.
    pages.held(0, HEADER_BYTES);
    await pages.fetchMissed();
    const size = Math.max(pages.size, sizeInHeader(this.header));
    files.set(path, { size, held: (start, length) => pages.held(start, length) });
    files.set(`${path}-wal`, { size: wal.length, held: (start, length) => wal.subarray(start, start + length) });
    this.database = this.madeBy((out) =>
      sqlite.ccall(
        'sqlite3_open_v2',
        'number',
        ['string', 'number', 'number', 'number'],
        [path, out, SQLITE_OPEN_READONLY, 0],
      ),
    );
    // SQLite then keeps its index of the WAL in memory. No lock is really taken.
    await this.run(
      'PRAGMA locking_mode = EXCLUSIVE',
      () => [],
      () => true,
    );
  }

  /** Whether something has been written since it was renewed. */
  async isOutdated(): Promise<boolean> {
    const { main, wal } = this.files;
    if (!isLive(main.location)) return false;
    const readWal = (start: number, length: number) =>
      wal ? unlessGone(this.tools.readRange(wal.location, start, start + length)) : new Uint8Array();
    const differs = (now: Uint8Array, before: Uint8Array) => now.join() !== before.join();
    return (
      differs(await this.pages.head(HEADER_BYTES), this.header) ||
      differs(await readWal(0, WAL_HEADER_BYTES), this.wal.subarray(0, WAL_HEADER_BYTES)) ||
      (await readWal(this.wal.length, 1)).length > 0
    );
  }

  /**
   * Gives SQLite's message if it fails. Whenever pages have to be fetched the statement starts again, with the
   * parameters that `start` gives. Other parameters than the last time mean that it has made progress.
   */
  async run(sql: string, start: () => number[], take: TakeRow): Promise<string | undefined> {
    let before: number[] | undefined;
    for (;;) {
      const numbers = start();
      if (numbers.join() !== before?.join()) this.pages.trim();
      before = numbers;
      const fault = this.attempt(sql, numbers, take);
      if (!(await this.pages.fetchMissed()) || fault === undefined) return fault;
    }
  }

  close(): void {
    const { sqlite, files } = this.library;
    sqlite._sqlite3_close(this.database);
    this.database = 0;
    files.delete(this.path);
    files.delete(`${this.path}-wal`);
  }

  private attempt(sql: string, numbers: number[], take: TakeRow): string | undefined {
    const { database } = this;
    const { sqlite } = this.library;
    let status = SQLITE_OK as number;
    const statement = this.madeBy((out) => {
      const types = ['number', 'string', 'number', 'number', 'number'] as const;
      status = sqlite.ccall('sqlite3_prepare_v2', 'number', [...types], [database, sql, -1, out, 0]);
    });
    try {
      if (status === SQLITE_OK) {
        numbers.forEach((number, i) => sqlite._sqlite3_bind_double(statement, i + 1, number));
        do status = sqlite._sqlite3_step(statement);
        while (status === SQLITE_ROW && take(statement));
      }
      const hasFailed = status !== SQLITE_ROW && status !== SQLITE_DONE;
      return hasFailed ? sqlite.UTF8ToString(sqlite._sqlite3_errmsg(database)) : undefined;
    } finally {
      sqlite._sqlite3_finalize(statement);
    }
  }

  /** The pointer that `call` leaves at the place that it is given. */
  private madeBy(call: (out: number) => unknown): number {
    const { sqlite } = this.library;
    const out = sqlite._malloc(4);
    call(out);
    const pointer = sqlite.getValue(out, '*');
    sqlite._free(out);
    return pointer;
  }
}
