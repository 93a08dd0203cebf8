/** One small interface for bytes: a location that can be posted to a worker, and a ranged read of it. */
import { failure } from '../base/errors.js';
import { collect, lentChunksOf, within } from '../base/streams.js';
import type { UrlLocation } from './http/types.js';
import { inflate } from './inflate.js';
import { verified, type ZipMember } from './member.js';

export type Location =
  | { type: 'blob'; blob: Blob }
  | { type: 'handle'; handle: FileSystemFileHandle }
  | UrlLocation
  | { type: 'disk'; path: string }
  | { type: 'slice'; of: Location; start: number }
  /** A zip member that is not compressed. A read of all of it is verified; whoever reads it in parts must do that. */
  | { type: 'stored'; of: Location; member: ZipMember }
  /** A gzip file of `size` bytes, or a deflated zip member. A read that reaches its end is verified. */
  | { type: 'inflate'; of: Location; size: number; member?: ZipMember };

/**
 * Lends room in the reader's own memory. A source that fills it yields the number of bytes instead of the bytes. A reader
 * that offers it is done with each chunk before it asks for the next.
 */
export type Space = (length: number) => Uint8Array;

type ReadDisk = (path: string, start: number, end: number, space?: Space) => Iterable<Uint8Array | number>;
let readDisk: ReadDisk | undefined;

export function provideDisk(reader: ReadDisk): void {
  readDisk = reader;
}

/** Whether reading from the middle costs no more than reading from the start. */
export function isSeekable(location: Location): boolean {
  if (location.type === 'slice' || location.type === 'stored') return isSeekable(location.of);
  return location.type === 'url' ? location.ranges : location.type !== 'inflate';
}

/** Each read of a File is costly, so one covers a whole segment. */
const BLOB_CHUNK = 9 << 20;
/** Below this, a stream saves nothing. */
const STREAM_FROM = 1 << 20;
const STALL_MS = 300;
const BLOB_ATTEMPTS = 4;

/** A file's stream is the cheapest way to its bytes, but in Chromium one may stall. What it leaves is read plainly. */
async function* streamBlob(open: () => Blob | Promise<Blob>, start: number, end: number): AsyncGenerator<Uint8Array> {
  let at = start;
  try {
    const blob = await open();
    const chunks = blob instanceof File ? lentChunksOf(blob.slice(start, end).stream(), STALL_MS) : [];
    for await (const chunk of chunks) {
      at += chunk.length;
      yield chunk;
      if (at === end) return;
    }
  } catch (error) {
    // A stream fails with either of these, without saying why. The plain read tries again, and can say.
    if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
  }
  yield* readBlob(open, at, end);
}

async function* readBlob(open: () => Blob | Promise<Blob>, start: number, end: number): AsyncGenerator<Uint8Array> {
  let at = start;
  let failures = 0;
  while (at < end) {
    let bytes: Uint8Array;
    try {
      bytes = new Uint8Array(await (await open()).slice(at, Math.min(end, at + BLOB_CHUNK)).arrayBuffer());
    } catch (error) {
      // A File is a snapshot, and cannot be read once its file has grown. A handle gives a fresh one.
      failures += 1;
      if (failures < BLOB_ATTEMPTS) continue;
      const gone = (error as Error).name === 'NotFoundError';
      const message = gone ? 'it has been deleted or moved' : 'it has changed since it was chosen, or may not be read';
      throw failure('Error', 'UNREADABLE', `${message}; drop or pick its folder again`, error);
    }
    if (bytes.length === 0) return;
    at += bytes.length;
    yield bytes;
  }
}

const http = () => import('./http/read.js');

async function* readUrl(location: UrlLocation, start: number, end: number, lend: boolean): AsyncGenerator<Uint8Array> {
  yield* (await http()).readUrl(location, start, end, lend);
}

/** For reading a file in several parts: if its host replaces it, a read fails with `FILE_REPLACED`. It may grow. */
export async function pinned(location: Location, size: number): Promise<Location> {
  if (location.type !== 'url' || location.pin || size === 0) return location;
  return { ...location, pin: await (await http()).pinOf(location, size) };
}

/** No read would show that a file is not empty, as its manifest says it is. */
export async function expectEmpty(location: UrlLocation): Promise<void> {
  await collect(readUrl(location, 0, 0, false));
}

/** Ends early if the file does. */
export function read(location: Location, start: number, end: number): AsyncGenerator<Uint8Array>;
export function read(
  location: Location,
  start: number,
  end: number,
  space?: Space,
): AsyncGenerator<Uint8Array | number>;
export async function* read(location: Location, start: number, end: number, space?: Space) {
  if (start < end) yield* chunksAt(location, start, end, space);
}

type Chunks = AsyncIterable<Uint8Array | number> | Iterable<Uint8Array | number>;

function chunksAt(location: Location, start: number, end: number, space?: Space): Chunks {
  const lend = space !== undefined && end - start >= STREAM_FROM;
  switch (location.type) {
    case 'blob':
      return (lend ? streamBlob : readBlob)(() => location.blob, start, end);
    case 'handle':
      return (lend ? streamBlob : readBlob)(() => location.handle.getFile(), start, end);
    case 'url':
      return readUrl(location, start, end, lend);
    case 'disk':
      return readDisk?.(location.path, start, end, space) ?? [];
    case 'slice':
      return read(location.of, location.start + start, location.start + end, space);
    case 'stored': {
      const { of, member } = location;
      if (start === 0 && end >= member.size) return verified(read(of, 0, member.size), member);
      return read(of, start, Math.min(end, member.size), space);
    }
    case 'inflate': {
      const { of, size, member } = location;
      // The verdict on the checksum comes after the last byte, so the stream is not left there.
      const reachesEnd = member !== undefined && end >= member.size;
      return within(inflate(read(of, 0, size), member), start, reachesEnd ? Infinity : end);
    }
  }
}

export function readRange(location: Location, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  return collect(read(location, start, end));
}
