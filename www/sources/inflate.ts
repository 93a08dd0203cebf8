/** Streaming decompression, with the checksum verified and a limit on expansion. */
import { failure } from '../lib/errors.js';
import { through } from './streams.js';

/** Logs shrink by less than 50 times; a decompression bomb by 1,000. */
const MAX_EXPANSION = 250;
const FREE_BYTES = 64 << 20;
/** Each piece is inflated at once, so its size bounds the memory that a bomb can take. */
const PIECE = 32 << 10;

export async function* inflate(
  compressed: AsyncIterable<Uint8Array>,
  zip?: { crc: number; size: number },
): AsyncGenerator<Uint8Array> {
  let taken = 0;
  let readError: Error | undefined;
  // A zip entry is wrapped as gzip, so that the platform checks its CRC.
  async function* gzip(): AsyncGenerator<Uint8Array> {
    if (zip) yield Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);
    try {
      for await (const chunk of compressed) {
        for (let at = 0; at < chunk.length; at += PIECE) {
          const piece = chunk.subarray(at, at + PIECE);
          taken += piece.length;
          yield piece;
        }
      }
    } catch (error) {
      throw (readError = error as Error);
    }
    if (zip) yield new Uint8Array(Uint32Array.of(zip.crc, zip.size % 2 ** 32).buffer);
  }
  let given = 0;
  const tooLarge = () => given > FREE_BYTES + MAX_EXPANSION * taken;
  try {
    for await (const chunk of through(gzip(), new DecompressionStream('gzip'))) {
      given += chunk.length;
      if (tooLarge()) break;
      yield chunk;
    }
  } catch {
    throw (
      readError ??
      failure('Error', 'DAMAGED_ARCHIVE', `the compressed data is damaged or cut short after ${given} bytes`)
    );
  }
  if (tooLarge()) throw failure('Error', 'LIMIT', `it expands more than ${MAX_EXPANSION} times, which no log does`);
}
