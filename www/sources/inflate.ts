/** Streaming decompression, with the checksum verified and a limit on expansion. */
import { failure } from '../base/errors.js';
import type { ZipMember } from './member.js';

/** Logs shrink by less than 50 times; a decompression bomb by 1,000. */
const MAX_EXPANSION = 250;
const FREE_BYTES = 64 << 20;
/** Each piece is copied into wasm memory, which never shrinks, and counts towards the limit before it is inflated. */
const PIECE = 32 << 10;

/** Inflates every member of a gzip file. Damage is thrown after the bytes that came before it have been given out. */
type Gunzip = (pieces: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;
let gunzip: Gunzip | undefined;

/** It is in the wasm, which this layer does not import. Each thread that reads compressed files provides it. */
export function provideGunzip(provided: Gunzip): void {
  gunzip = provided;
}

export function checkExpansion(packedSize: number, size: number): void {
  if (size <= FREE_BYTES + MAX_EXPANSION * packedSize) return;
  throw failure('Error', 'LIMIT', `it expands more than ${MAX_EXPANSION} times, which no log does`);
}

export const damagedData = (): Error =>
  failure('Error', 'DAMAGED_ARCHIVE', 'the compressed data is damaged or cut short');

/** A zip member is framed as gzip, so that its checksum is verified as it is inflated. */
const gzipHeader = () => Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);
const gzipTrailer = ({ crc, size }: ZipMember) => new Uint8Array(Uint32Array.of(crc, size % 2 ** 32).buffer);

export async function* inflate(compressed: AsyncIterable<Uint8Array>, member?: ZipMember): AsyncGenerator<Uint8Array> {
  if (!gunzip) throw new Error('this thread cannot inflate: provideGunzip() was not called');
  let taken = 0;
  async function* pieces(): AsyncGenerator<Uint8Array> {
    if (member) yield gzipHeader();
    for await (const chunk of compressed) {
      for (let at = 0; at < chunk.length; at += PIECE) {
        const piece = chunk.subarray(at, at + PIECE);
        taken += piece.length;
        yield piece;
      }
    }
    if (member) yield gzipTrailer(member);
  }
  const held: Uint8Array[] = [];
  let given = 0;
  for await (const chunk of gunzip(pieces())) {
    given += chunk.length;
    checkExpansion(taken, given);
    if (member && given > member.size) throw damagedData();
    if (member?.held) held.push(chunk);
    else yield chunk;
  }
  yield* held;
}
