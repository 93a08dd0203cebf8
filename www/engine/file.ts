/** One log file: how far it has been read, and reading the rest. */
import { unlessAborted } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import { dirName } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { logsCore } from '../core/logs.js';
import type { JsonValue } from '../protocol/data.js';
import { isSeekable, readRange } from '../sources/bytes.js';
import { parseHparams } from './hparams/read.js';
import { fetchParsed, isParsedThere } from './parsed.js';
import { type Found, isNamedLines } from './survey.js';
import type { Anchor, Job, Outcome, Piece, ReadProblem } from './workers/parse.js';
import type { Lane, Pool } from './workers/pool.js';
import type { FileHeader } from './workers/service.js';

/** Workers share a large file in parts of this size. */
const SEGMENT = 8 << 20;
/** A table's first part, which is read before the others since they need its header. */
const TABLE_HEAD = 1 << 20;
const MAX_HPARAMS_BYTES = 1 << 20;
/** The reader limits the problems of one read, but a large or growing file has many reads. */
const MAX_PROBLEMS = 500;

export interface ReadContext {
  pool: Pool;
  store: Lane;
  signal: AbortSignal;
  stepColumn: string | undefined;
  /** Goes before the runs that the file itself names. */
  prefix: string;
  /** New data is in the store, and the file is read up to this offset. */
  onData(offset: number): void;
}

interface Cursor {
  next: number;
  state: Uint8Array;
  /** The first and last bytes read. If they change, the file was replaced. */
  head: Anchor;
  tail: Anchor;
}

let jobs = 0;

export function runOf({ format, path, loose }: Found): string {
  return format === 'events' && !loose ? dirName(path) || '.' : path;
}

export class LogFile {
  hparams: Record<string, JsonValue> | undefined;
  /** A report's facts, in JSON. */
  notes: string[] = [];
  private reported: ReadProblem[] = [];
  private cursor: Cursor | undefined;
  /** The file as it was when last read to its end. */
  private seen: Found | undefined;
  /** Set until the store has been told that the file starts afresh. */
  private header: FileHeader | undefined;

  constructor(
    readonly id: number,
    public found: Found,
  ) {}

  get problems(): Problem[] {
    const file = this.found.path;
    const problems = this.reported.map(({ kind, offset, message }) => ({
      kind,
      file,
      ...(offset !== undefined && { offset }),
      message,
    }));
    const more = { kind: 'damage', file, message: `problems after the first ${MAX_PROBLEMS} are not listed` } as const;
    return this.isCrowded ? [...problems, more] : problems;
  }

  private get isCrowded(): boolean {
    return this.reported.length >= MAX_PROBLEMS;
  }

  get isStale(): boolean {
    const { seen, found } = this;
    return seen?.size !== found.size || seen.packedSize !== found.packedSize || seen.modified !== found.modified;
  }

  /** Whether a file of this size can be this one, appended to. */
  couldGrowTo(size: number): boolean {
    const { cursor, seen, found } = this;
    if (!cursor || found.container !== found.path || found.size === Infinity) return false;
    return seen ? size > seen.size : size >= cursor.tail.offset + cursor.tail.bytes.length;
  }

  get unreadBytes(): number {
    const { size, packedSize } = this.found;
    return (packedSize ?? size) - (this.couldGrowTo(size) ? (this.cursor?.next ?? 0) : 0);
  }

  /** Makes the next read start from the beginning. */
  forget(): void {
    this.cursor = this.seen = undefined;
  }

  /** Notes why the file was not read to its end. The next read clears this. */
  note(kind: Problem['kind'], message: string): void {
    this.reported = [...this.reported.filter(({ provisional }) => !provisional), { kind, message, provisional: true }];
  }

  /** Rejects only if the whole load must stop. */
  async read(context: ReadContext): Promise<void> {
    const { found } = this;
    try {
      const { cursor } = this;
      const anchors = cursor && this.couldGrowTo(found.size) ? [cursor.head, cursor.tail] : undefined;
      if (!anchors || !(await context.pool.lane().call('hasAnchors', found.location, anchors))) {
        this.forget();
        this.header = [found.path, runOf(found), context.prefix, found.format === 'events'];
      }
      this.seen = undefined;
      let complete = true;
      if (found.format === 'hparams') await this.readHparams(context);
      else if (this.isWorthSharing(context)) complete = await this.readInSegments(context);
      else complete = await this.readThrough(context);
      if (complete) this.seen = found;
    } catch (error) {
      const { code } = error as { code?: string };
      if (context.signal.aborted || code === 'OUT_OF_MEMORY' || context.store.ended) throw error;
      this.note('error', messageOf(error));
      // Another try would meet the same limit.
      if (code === 'LIMIT' || code === 'BAD_YAML') this.seen = found;
    }
  }

  private isWorthSharing({ pool }: ReadContext): boolean {
    const { format, location, size } = this.found;
    const large = pool.width > 1 && size - (this.cursor?.next ?? 0) > SEGMENT;
    return isSeekable(location) && (format === 'events' || (format === 'table' && large));
  }

  private async readHparams(context: ReadContext): Promise<void> {
    const { location, size } = this.found;
    this.hparams = undefined;
    this.reported = [];
    this.hparams = parseHparams(await readRange(location, 0, Math.min(size, MAX_HPARAMS_BYTES + 1)), MAX_HPARAMS_BYTES);
    context.onData(size);
  }

  private job(context: ReadContext, start: number, stop: number, aligned: boolean): Job {
    const { format, location, size, path, direct = false } = this.found;
    const state = this.cursor?.state ?? new Uint8Array();
    const { stepColumn } = context;
    return {
      format: format as Job['format'],
      location,
      size,
      start,
      stop,
      aligned,
      state,
      stepColumn,
      direct,
      namedLines: isNamedLines(path),
    };
  }

  /** One worker reads from the cursor to the end, handing over batches as it goes. */
  private async readThrough(context: ReadContext): Promise<boolean> {
    const [lane, id] = [context.pool.lane(), jobs++];
    const start = this.cursor?.next ?? 0;
    const job = this.job(context, start, Infinity, true);
    const nextPiece = (first?: Job) => unlessAborted(lane.call('parse', id, first), context.signal);
    let piece = await nextPiece(job);
    try {
      for (let count = 1; !piece.outcome; count++) {
        context.signal.throwIfAborted();
        // From here until the outcome, the store holds more than the cursor says.
        const stored = this.store(context, piece, start + count * SEGMENT);
        const [next] = await Promise.allSettled([nextPiece(), stored]);
        await stored;
        if (next.status === 'rejected') throw next.reason;
        piece = next.value;
      }
    } catch (error) {
      lane.call('abandon', id).catch(() => undefined);
      throw error;
    }
    await this.store(context, piece, start);
    return piece.outcome.interrupted === undefined;
  }

  /**
   * Each segment but the first starts at a guess: its first valid record. The guess is right if the segment before
   * ended just there, and otherwise the segment is read again from the true place.
   */
  private async readInSegments(context: ReadContext): Promise<boolean> {
    const { size, format } = this.found;
    const parse = (start: number, stop: number, aligned: boolean) => {
      const job = this.job(context, start, stop, aligned);
      const here = () => context.pool.lane().call('parse', jobs++, job);
      const piece = isParsedThere(job) ? fetchParsed(job, context.signal).then((piece) => piece ?? here()) : here();
      // It may be left unused.
      piece.catch(() => undefined);
      return { start, stop, piece, guessed: !aligned, assumed: job.state };
    };
    let next = this.cursor?.next ?? 0;
    const isReady = () => format === 'events' || this.cursor !== undefined;
    let queued = next + (isReady() ? SEGMENT : TABLE_HEAD);
    const ahead = [parse(next, queued, true)];
    // A second worker starts in the meantime.
    if (!isReady()) context.pool.lane();
    let length = SEGMENT;
    const fill = () => {
      for (; isReady() && queued < size && ahead.length <= 2 * context.pool.width; queued += length) {
        ahead.push(parse(queued, queued + length, false));
      }
    };
    for (fill(); ahead.length > 0; fill()) {
      context.signal.throwIfAborted();
      const [segment] = ahead.splice(0, 1);
      if (segment.stop <= next) continue;
      let piece = await unlessAborted(segment.piece, context.signal);
      if (segment.guessed && !(piece.outcome?.first === next && this.adopt(piece.outcome, segment.assumed))) {
        piece = await unlessAborted(parse(next, segment.stop, true).piece, context.signal);
      }
      await this.store(context, piece, segment.start);
      const outcome = piece.outcome as Outcome;
      if (outcome.atEnd || outcome.next === undefined) return outcome.interrupted === undefined;
      next = outcome.next;
      // Each segment meets every tag anew, at the cost of reading some kilobytes.
      length = SEGMENT * Math.min(4, 1 + (outcome.columns >> 10));
    }
    return true;
  }

  /** A table's segment also guesses what the rows above have established. Its problems would name the wrong lines. */
  private adopt(outcome: Outcome, assumed: Uint8Array): boolean {
    if (this.found.format !== 'table') return true;
    const sound = outcome.problems.length === 0 && outcome.next !== undefined;
    const state = sound && this.cursor && logsCore().spliceTable(assumed, this.cursor.state, outcome.state);
    if (state) outcome.state = state;
    return Boolean(state);
  }

  private async store(context: ReadContext, { batches, outcome }: Piece, offset: number): Promise<void> {
    const { header, cursor } = this;
    // Until the store has taken all of it, the cursor is not to be trusted.
    this.header = this.cursor = undefined;
    const settled = header ? [] : this.reported.filter(({ provisional }) => !provisional);
    const unsettled = await context.store.call('ingest', this.id, header, batches);
    // The store's problems are about a whole tag, so each batch of that tag brings the same one.
    const known = new Set(settled.map(({ message }) => message));
    const fresh = unsettled.filter(
      ({ message }) => known.size < MAX_PROBLEMS && !known.has(message) && known.add(message),
    );
    this.reported = [...settled, ...fresh];
    if (outcome) {
      const { next, state, head, tail, end, interrupted, problems } = outcome;
      for (const problem of problems) {
        // A reader's verdict on the part that arrived says nothing about the file.
        if (problem.kind === 'error' && interrupted !== undefined) continue;
        if (problem.provisional ? interrupted !== undefined : problem.kind !== 'error' && this.isCrowded) continue;
        this.reported.push(problem);
      }
      if (interrupted !== undefined) this.note('error', interrupted);
      this.notes = outcome.notes;
      const first = header ? { offset: 0, bytes: head } : (cursor?.head ?? { offset, bytes: head });
      if (next !== undefined)
        this.cursor = { next, state, head: first, tail: { offset: end - tail.length, bytes: tail } };
    }
    context.onData(outcome?.end ?? offset);
  }
}
