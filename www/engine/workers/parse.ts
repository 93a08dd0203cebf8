/** Reads a file, or a part of one, into batches for the store. */
import { failure, messageOf } from '../../base/errors.js';
import type { Problem } from '../../base/problem.js';
import { logsCore } from '../../core/logs.js';
import { release } from '../../core/release.js';
import { type Location, read, readRange } from '../../sources/bytes.js';
import type { Anchor } from '../../sources/http/types.js';
import { emptyPart, extendPart, outOfCore, type PartChecksum } from '../archives/checksum.js';
import type { Place } from './reread.js';

export interface FileOptions {
  path: string;
  direct: boolean;
  stepColumn?: string;
}

/** Besides where the bytes are, this is the `ReadOptions` of `src/formats/file_format.rs`. */
export interface Job {
  /** The name of a format that the core parses. */
  format: string;
  file: FileOptions;
  location: Location;
  /** Infinity if unknown. */
  size: number;
  start: number;
  /** Read only the records that start before this. */
  stop?: number;
  /** Whether a record is known to begin at `start`. */
  aligned: boolean;
  /** From the outcome of the previous read. */
  state: Uint8Array;
  /** The outcome is to have the checksum of the bytes from `start` to `stop`. */
  checksummed?: boolean;
}

/** The steps of the points on either side of lost records. */
export interface Gap {
  before?: number;
  after?: number;
}

export interface ReadProblem extends Omit<Problem, 'file'> {
  /** About the end of the file, which the next read looks at again. */
  provisional: boolean;
  /** Other reads of the file may meet it again. */
  recurring?: boolean;
  /** As far as this read met points. */
  gap?: Gap;
}

/** `GraphPlace` in `src/batch`. */
export interface GraphPlace {
  tag: string;
  form: string;
  place: Place;
}

export interface Outcome {
  /** Where to go on from, unless the file must be read from its start again. */
  next?: number;
  /** Where an unaligned read found its first record. */
  first?: number;
  state: Uint8Array;
  /** The first and last bytes that were read, and where the last end. */
  head: Uint8Array;
  tail: Uint8Array;
  end: number;
  /** Whether it ran to the end of the file. */
  atEnd: boolean;
  /** Why the bytes stopped coming, if they did. */
  interrupted?: string;
  /** The CRC-32 of its records, up to `next`, unless the format is only ever appended to. */
  crc?: number;
  /** Of its first and last points, if the format reports gaps. */
  firstStep?: number;
  lastStep?: number;
  /** How many series it met. */
  columns: number;
  problems: ReadProblem[];
  notes: string[];
  graphs: GraphPlace[];
  checksum?: PartChecksum;
}

/** A job that has a stop gives one piece; any other gives one for every few megabytes. */
export interface Piece {
  batches: Uint8Array[];
  /** The runs that the file itself has named so far in this read. */
  runs: string[];
  outcome?: Outcome;
}

const PIECE_BYTES = 8 << 20;
const FEED_BYTES = 256 << 10;

/** The module that has the format. */
export type Parsers = Pick<ReturnType<typeof logsCore>, 'Reader'>;

export async function* parse(job: Job, { Reader }: Parsers = logsCore()): AsyncGenerator<Piece, Piece> {
  const { file, start, stop, aligned } = job;
  const reader = new Reader(job.format, { file, start, stop, aligned }, job.state);
  const space = (length: number) => reader.space(length);
  const checksum = job.checksummed ? emptyPart(start) : undefined;
  const feed = (chunk: Uint8Array | number): boolean => {
    if (typeof chunk === 'number') return reader.advance(chunk, false);
    for (let from = 0; from < chunk.length; from += FEED_BYTES) {
      const part = chunk.subarray(from, from + FEED_BYTES);
      space(part.length).set(part);
      if (!reader.advance(part.length, false)) return false;
    }
    return true;
  };
  const takePiece = () => ({ batches: reader.takeBatches() as Uint8Array[], runs: reader.namedRuns() as string[] });
  try {
    let at = start;
    let handedOver = start;
    let wanted = true;
    let interrupted: string | undefined;
    try {
      // The last record may reach past the stop, by any amount.
      for (let beyond = 16 << 10; wanted && at < job.size; beyond *= 4) {
        const end = Math.min(job.size, Math.max(at, stop ?? Infinity) + beyond);
        for await (const chunk of read(job.location, at, end, space)) {
          if (checksum) extendPart(checksum, typeof chunk === 'number' ? outOfCore(space(chunk)) : chunk, stop);
          at += typeof chunk === 'number' ? chunk : chunk.length;
          wanted &&= feed(chunk);
          if (!wanted && stop === undefined) break;
          if (stop === undefined && at - handedOver >= PIECE_BYTES) {
            handedOver = at;
            yield takePiece();
          }
        }
        if (end === Infinity) break;
        if (wanted && at < end)
          throw failure('Error', 'FILE_CHANGED', `it became shorter while it was read, ending at byte ${at}`);
      }
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      const { code } = error as { code?: string };
      // The bytes that came may be of two files.
      if (code === 'FILE_REPLACED') throw error;
      // Bytes that the reader had no use for are no loss.
      if (wanted || code === 'WRONG_SIZE') interrupted = messageOf(error);
    }
    if (wanted) reader.advance(0, true);
    const outcome = { ...(reader.outcome() as Outcome), end: at, atEnd: wanted, interrupted, checksum };
    return { ...takePiece(), outcome };
  } finally {
    release(reader);
  }
}

export type { Anchor };

/** Whether the file still has these bytes at these places. */
export async function hasAnchors(location: Location, anchors: readonly Anchor[]): Promise<boolean> {
  for (const { offset, bytes } of anchors) {
    const now = await readRange(location, offset, offset + bytes.length);
    if (now.length !== bytes.length || now.some((byte, i) => byte !== bytes[i])) return false;
  }
  return true;
}
