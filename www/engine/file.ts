/** One log or settings file, and how far it has been read. */
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { logsCore } from '../core/logs.js';
import type { JsonValue } from '../protocol/data.js';
import { isCheapToReread } from '../sources/rereading.js';
import { isSameFile } from '../sources/origin.js';
import { emptyPart, type PartChecksum } from './archives/checksum.js';
import { FileProblems } from './file-problems.js';
import { type Found, runOf } from './found.js';
import type { LoggedGraph } from './graphs.js';
import { readUnspliced } from './hosted.js';
import type { ColumnFormat } from './paging/source.js';
import { readRest } from './reading.js';
import { type Fingerprint, isUnchanged } from './unchanged.js';
import type { Anchor, Outcome, Piece } from './workers/parse.js';
import type { Lane, Pool } from './workers/pool.js';
import type { FileHeader } from './workers/service.js';

export interface ReadContext {
  pool: Pool;
  store: Lane;
  signal: AbortSignal;
  stepColumn: string | undefined;
  /** Goes before the runs that the file itself names. */
  prefix: string;
  /** New data is in the store, and the file is read up to this offset. */
  onData(offset: number): void;
  /** Lists the series of a file with random access. */
  openColumns(file: LogFile, format: ColumnFormat, found: Found, context: ReadContext): Promise<void>;
  /** Reads what is new in a tracker's store. Resolves to whether all of it could be read. */
  readStore(file: LogFile, context: ReadContext): Promise<boolean>;
}

interface Cursor {
  next: number;
  state: Uint8Array;
  /** The first and last bytes read. If they change, the file was replaced. */
  head: Anchor;
  tail: Anchor;
}

/** The checksum from the file's start to where this read ended. Nothing if its reader keeps none. */
function extended(before: PartChecksum | undefined, { next, crc }: Outcome): PartChecksum | undefined {
  if (!before || next === undefined || crc === undefined) return undefined;
  return { start: 0, end: next, crc: logsCore().joinCrc32(before.crc, crc, next - before.end) };
}

export class LogFile {
  hparams: Record<string, JsonValue> | undefined;
  /** A report's facts, in JSON. */
  notes: string[] = [];
  /** In the order in which they were written. It is another list after a change. */
  graphs: readonly LoggedGraph[] = [];
  /** The runs that the file itself names, with their prefix. */
  readonly namedRuns = new Set<string>();
  /** How often the store has been told that the file starts afresh. */
  starts = 0;
  /** Set while it is a tracker's store whose reader can go on from where it stopped. */
  isFollowed = false;
  private readonly reported = new FileProblems();
  private cursor: Cursor | undefined;
  /** Of all that lies before the cursor, unless the format is only ever appended to. */
  private checksum: PartChecksum | undefined;
  /** The file as it was when last read to its end. */
  private seen: Found | undefined;
  /** Set until the store has been told that the file starts afresh. */
  private header: FileHeader | undefined;

  constructor(
    readonly id: number,
    public found: Found,
  ) {}

  get problems(): Problem[] {
    return this.reported.list(this.found.path);
  }

  get isStale(): boolean {
    const { seen, found } = this;
    return !seen || !isSameFile(seen, found);
  }

  /** Of what has been read, if the format can resume. */
  get fingerprint(): Fingerprint | undefined {
    const { cursor, checksum } = this;
    return cursor && { anchors: [cursor.head, cursor.tail], checksum };
  }

  /** Whether a file of this size can be this one, appended to. */
  couldGrowTo(size: number): boolean {
    const { cursor, seen, found } = this;
    if (this.isFollowed) return size >= found.size;
    if (!cursor || found.container !== found.path || found.size === Infinity) return false;
    return seen ? size > seen.size : size >= cursor.tail.offset + cursor.tail.bytes.length;
  }

  get unreadBytes(): number {
    const { size, packedSize } = this.found;
    if (this.isFollowed) return Math.max(0, size - (this.seen?.size ?? size));
    return (packedSize ?? size) - (this.couldGrowTo(size) ? (this.cursor?.next ?? 0) : 0);
  }

  /** Makes the next read start from the beginning. */
  forget(): void {
    this.cursor = undefined;
    this.seen = undefined;
    this.isFollowed = false;
  }

  /** Notes why the file was not read to its end. The next read clears this. */
  note(kind: Problem['kind'], message: string): void {
    this.reported.note(kind, message);
  }

  /** For what shows only when a page is read. Gives whether it is new. */
  report(kind: Problem['kind'], message: string): boolean {
    return this.reported.add(kind, message);
  }

  /** Rejects only if the whole load must stop. */
  async read(context: ReadContext): Promise<void> {
    const { found } = this;
    try {
      if (found.format.store) {
        this.reported.clear();
        this.seen = (await context.readStore(this, context)) ? found : undefined;
        return;
      }
      if (!(await this.hasOnlyGrown(context))) this.startAfresh(context);
      this.seen = undefined;
      const read = (file: Found) => this.readContents(context, file);
      const discard = async () => {
        this.startAfresh(context);
        if (!found.format.read && !found.format.columns) await this.store(context, { batches: [], runs: [] }, 0);
        this.startAfresh(context);
      };
      if (await readUnspliced({ found, fingerprint: this.fingerprint, read, discard })) this.seen = found;
    } catch (error) {
      const { name, code } = error as { name?: string; code?: string };
      if (context.signal.aborted || code === 'OUT_OF_MEMORY' || context.store.ended) throw error;
      this.note('error', messageOf(error));
      // Another try would meet the same limit, or the same fault in the contents.
      if (code === 'LIMIT' || name === 'ValueError') this.seen = found;
    }
  }

  private startAfresh({ prefix }: ReadContext): void {
    const { found } = this;
    this.forget();
    this.header = { name: found.path, run: runOf(found), prefix, listed: found.format.runs === 'folder' };
  }

  private async hasOnlyGrown({ pool, signal }: ReadContext): Promise<boolean> {
    const { fingerprint, found } = this;
    if (!fingerprint || !this.couldGrowTo(found.size)) return false;
    return isUnchanged(found.location, fingerprint, pool, signal);
  }

  /** Resolves to whether the file was read to its end. */
  private async readContents(context: ReadContext, found: Found): Promise<boolean> {
    if (found.format.columns) {
      this.reported.clear();
      this.namedRuns.clear();
      await context.openColumns(this, found.format.columns, found, context);
      return true;
    }
    if (!found.format.read) {
      const { pool, signal, stepColumn } = context;
      const store = (piece: Piece, offset: number) => this.store(context, piece, offset);
      return readRest({ found, pool, signal, stepColumn, position: () => this.cursor, store });
    }
    this.hparams = undefined;
    this.reported.clear();
    const contents = await found.format.read(found);
    this.hparams = contents.hparams;
    context.onData(found.size);
    return true;
  }

  private async store(context: ReadContext, { batches, runs, outcome }: Piece, offset: number): Promise<void> {
    const { header, cursor } = this;
    this.header = undefined;
    if (header) this.starts += 1;
    // Until the store has taken all of it, the cursor is not to be trusted.
    this.cursor = undefined;
    const problems = await context.store.call('ingest', this.id, header, batches, isCheapToReread(this.found.location));
    if (header) {
      this.reported.clear();
      this.namedRuns.clear();
      this.checksum = emptyPart(0);
      this.graphs = [];
    }
    for (const run of runs) this.namedRuns.add(context.prefix + run);
    this.reported.update(problems, outcome);
    if (outcome) {
      this.notes = outcome.notes;
      this.checksum = extended(this.checksum, outcome);
    }
    if (outcome?.next !== undefined) {
      const { next, state, end } = outcome;
      const head = header ? { offset: 0, bytes: outcome.head } : (cursor?.head ?? { offset, bytes: outcome.head });
      const tail = { offset: end - outcome.tail.length, bytes: outcome.tail };
      this.cursor = { next, state, head, tail };
    }
    for (const place of outcome?.graphs ?? []) {
      const { loggedGraph } = await import('./graphs.js');
      this.graphs = [...this.graphs, loggedGraph(this, place, context.pool)];
    }
    context.onData(outcome?.end ?? offset);
  }
}
