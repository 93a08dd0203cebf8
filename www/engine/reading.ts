/** Has workers parse the unread part of a log: one from start to end, or several at once in segments. */
import { unlessAborted } from '../base/collections.js';
import { logsCore } from '../core/logs.js';
import { isSeekable } from '../sources/bytes.js';
import type { ZipMember } from '../sources/member.js';
import { type PartChecksum, verifyParts } from './archives/checksum.js';
import type { Found } from './found.js';
import { fetchParsed, isParsedThere } from './parsed.js';
import type { Job, Outcome, Piece } from './workers/parse.js';
import type { Pool } from './workers/pool.js';

/** Workers share a large file in parts of this size. */
export const SEGMENT = 8 << 20;
/** The first part, where a format needs it read before the others. */
const HEAD = 1 << 20;

export interface Reading {
  found: Found;
  pool: Pool;
  signal: AbortSignal;
  stepColumn: string | undefined;
  /** Where the stored pieces end, if the file can be read on from there. */
  position(): { next: number; state: Uint8Array } | undefined;
  /** Takes the pieces in file order. `offset` is roughly where one lies. */
  store(piece: Piece, offset: number): Promise<void>;
  /** If given, it collects the checksum of each segment. */
  checksums?: PartChecksum[];
}

interface Segment {
  job: Job;
  /** Settled, since a segment may turn out not to be needed, and then neither is its failure. */
  result: Promise<PromiseSettledResult<Piece>[]>;
}

let jobs = 0;

/** Resolves to whether the bytes kept coming until the parser was done. */
export function readRest(reading: Reading): Promise<boolean> {
  if (!isWorthSharing(reading)) return readThrough(reading);
  const { location, size } = reading.found;
  if (location.type === 'stored' && size > SEGMENT) return readMemberInSegments(reading, location.member);
  return readInSegments(reading);
}

/** No one read covers this zip member, so its checksum is put together from those of the segments. */
async function readMemberInSegments(reading: Reading, member: ZipMember): Promise<boolean> {
  const { found, pool, signal } = reading;
  const checksums: PartChecksum[] = [];
  if (!(await readInSegments({ ...reading, checksums }))) return false;
  const rest = (start: number) =>
    unlessAborted(pool.lane().call('checksumOf', found.location, start, member.size), signal);
  await verifyParts(member, checksums, rest);
  return true;
}

function isWorthSharing(reading: Reading): boolean {
  const { format, location, size } = reading.found;
  if (!isSeekable(location)) return false;
  const isLarge = reading.pool.width > 1 && size - (reading.position()?.next ?? 0) > SEGMENT;
  return format.splitting === 'anywhere' || (format.splitting === 'afterHead' && isLarge);
}

function jobOf(reading: Reading, part: Pick<Job, 'start' | 'stop' | 'aligned'>): Job {
  const { format, location, size, path, direct = false } = reading.found;
  const file = { path, direct, stepColumn: reading.stepColumn };
  return { format: format.name, file, location, size, ...part, state: reading.position()?.state ?? new Uint8Array() };
}

/** One worker reads from the position to the end, handing over batches as it goes. */
async function readThrough(reading: Reading): Promise<boolean> {
  const lane = reading.pool.lane();
  const id = jobs++;
  const start = reading.position()?.next ?? 0;
  const nextPiece = (first?: Job) => unlessAborted(lane.call('parse', id, first), reading.signal);
  let piece = await nextPiece(jobOf(reading, { start, aligned: true }));
  try {
    for (let count = 1; !piece.outcome; count++) {
      reading.signal.throwIfAborted();
      // From here until the outcome, the store holds more than the position says.
      const storing = reading.store(piece, start + count * SEGMENT);
      const [stored, next] = await Promise.allSettled([storing, nextPiece()]);
      if (stored.status === 'rejected') throw stored.reason;
      if (next.status === 'rejected') throw next.reason;
      piece = next.value;
    }
  } catch (error) {
    lane.call('abandon', id).catch((cause: unknown) => {
      // A worker that has ended took the job with it.
      if (!lane.ended) throw cause;
    });
    throw error;
  }
  await reading.store(piece, start);
  return piece.outcome.interrupted === undefined;
}

async function parseSegment({ found, pool, signal, checksums }: Reading, job: Job): Promise<Piece> {
  const parsed = isParsedThere(job, found.format) ? await fetchParsed(job, signal) : undefined;
  const piece = parsed ?? (await pool.lane().call('parse', jobs++, { ...job, checksummed: checksums !== undefined }));
  if (piece.outcome?.checksum) checksums?.push(piece.outcome.checksum);
  return piece;
}

/**
 * Each segment but the first starts at a guess: its first valid record. The guess is right if the segment before
 * ended just there, and otherwise the segment is read again from the true place.
 */
async function readInSegments(reading: Reading): Promise<boolean> {
  const { found, pool, signal } = reading;
  const canGuess = () => found.format.splitting === 'anywhere' || reading.position() !== undefined;
  const ahead: Segment[] = [];
  let next = reading.position()?.next ?? 0;
  let queued = next;
  const enqueue = (length: number, aligned: boolean) => {
    const job = jobOf(reading, { start: queued, stop: queued + length, aligned });
    ahead.push({ job, result: Promise.allSettled([parseSegment(reading, job)]) });
    queued += length;
  };

  enqueue(canGuess() ? SEGMENT : HEAD, true);
  // A second worker starts in the meantime.
  if (!canGuess()) pool.lane();
  let length = SEGMENT;
  for (;;) {
    while (canGuess() && queued < found.size && ahead.length <= 2 * pool.width) enqueue(length, false);
    const segment = ahead.shift();
    if (!segment) return true;
    signal.throwIfAborted();
    const { start, stop = Infinity } = segment.job;
    if (stop <= next) continue;
    const piece = await pieceFrom(next, segment, reading);
    await reading.store(piece, start);
    const outcome = piece.outcome as Outcome;
    if (outcome.atEnd || outcome.next === undefined) return outcome.interrupted === undefined;
    next = outcome.next;
    // Each segment meets every tag anew, at the cost of reading some kilobytes.
    length = SEGMENT * Math.min(4, 1 + (outcome.columns >> 10));
  }
}

/** The segment's piece, given that the one before it ended at `start`. */
async function pieceFrom(start: number, { job, result }: Segment, reading: Reading): Promise<Piece> {
  const [parsed] = await unlessAborted(result, reading.signal);
  if (parsed.status === 'rejected') throw parsed.reason;
  if (job.aligned) return parsed.value;
  const { outcome } = parsed.value;
  const state = outcome?.first === start ? trueState(outcome, job, reading) : undefined;
  if (outcome && state) return { ...parsed.value, outcome: { ...outcome, state } };
  const again = jobOf(reading, { start, stop: job.stop, aligned: true });
  return unlessAborted(parseSegment(reading, again), reading.signal);
}

/** After a head, a segment also guesses what the records above have established. Nothing if that guess was wrong. */
function trueState(outcome: Outcome, job: Job, reading: Reading): Uint8Array | undefined {
  if (reading.found.format.splitting === 'anywhere') return outcome.state;
  const before = reading.position();
  // Its problems would name the wrong lines.
  if (!before || outcome.problems.length > 0 || outcome.next === undefined) return undefined;
  return logsCore().splice(job.format, job.state, before.state, outcome.state);
}
