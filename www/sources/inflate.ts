/** Streaming decompression, with the checksum verified and a limit on expansion. */
import { failure } from '../base/errors.js';
import { chunksOf } from '../base/streams.js';

/** Logs shrink by less than 50 times; a decompression bomb by 1,000. */
const MAX_EXPANSION = 250;
const FREE_BYTES = 64 << 20;
/** Each piece is inflated at once, so its size bounds the memory that a bomb can take. */
const PIECE = 32 << 10;

export interface ZipFacts {
  crc: number;
  size: number;
  /** What comes after this many bytes is held back until the checksum is found right. */
  trusted: number;
}

export function checkExpansion(packedSize: number, size: number): void {
  if (size <= FREE_BYTES + MAX_EXPANSION * packedSize) return;
  throw failure('Error', 'LIMIT', `it expands more than ${MAX_EXPANSION} times, which no log does`);
}

/**
 * The pieces are written one by one rather than piped: Node's pipe runs far ahead of its reader, and an error discards
 * whatever a stream has queued.
 */
export async function* inflate(compressed: AsyncIterable<Uint8Array>, zip?: ZipFacts): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  const ready: Uint8Array[] = [];
  let [taken, given, damaged] = [0, 0, false];
  const fail = () => void (damaged = true);
  const write = (bytes: Uint8Array) => writer.write(bytes as Uint8Array<ArrayBuffer>).catch(fail);
  const collected = (async () => {
    for await (const chunk of chunksOf(readable)) given += ready[ready.push(chunk) - 1].length;
  })().catch(fail);
  const isUnchecked = () => zip !== undefined && given > zip.trusted;
  try {
    // A zip entry is wrapped as gzip, so that the platform checks its CRC.
    if (zip) await write(Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255));
    for await (const chunk of compressed) {
      for (let at = 0; at < chunk.length && !damaged; at += PIECE) {
        const piece = chunk.subarray(at, at + PIECE);
        await write(piece);
        checkExpansion((taken += piece.length), given);
        if (given > (zip?.size ?? Infinity)) fail();
        if (!isUnchecked()) yield* ready.splice(0);
      }
      if (damaged) break;
    }
    if (zip) await write(new Uint8Array(Uint32Array.of(zip.crc, zip.size % 2 ** 32).buffer));
    await Promise.all([writer.close().catch(fail), collected]);
    if (!damaged || !isUnchecked()) yield* ready;
    const members = zip || 'process' in globalThis ? '' : ', or was appended to, which a browser cannot read';
    if (damaged) throw failure('Error', 'DAMAGED_ARCHIVE', `the compressed data is damaged or cut short${members}`);
  } finally {
    writer.abort().catch(() => undefined);
  }
}
