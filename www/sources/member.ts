/** A member of a zip archive, and verifying one that is stored. Inflating verifies the others. */
import { failure } from '../base/errors.js';

export interface ZipMember {
  crc: number;
  size: number;
  /** None of its bytes are given out until the checksum is found right. Otherwise a mismatch follows the last. */
  held: boolean;
}

type ExtendCrc32 = (before: number, bytes: Uint8Array) => number;
let extendCrc32: ExtendCrc32 | undefined;

/** The arithmetic is in the wasm, which this layer does not import. Each thread that reads members provides it. */
export function provideCrc32(extend: ExtendCrc32): void {
  extendCrc32 = extend;
}

export function checkCrc32(member: ZipMember, actual: number): void {
  if (actual === member.crc) return;
  throw failure('Error', 'DAMAGED_ARCHIVE', 'it does not match its checksum in the zip archive, so it is damaged');
}

/** `chunks` are all of the member's bytes. */
export async function* verified(chunks: AsyncIterable<Uint8Array>, member: ZipMember): AsyncGenerator<Uint8Array> {
  if (!extendCrc32) throw new Error('this thread cannot verify a zip member: provideCrc32() was not called');
  const held: Uint8Array[] = [];
  let crc = 0;
  for await (const chunk of chunks) {
    crc = extendCrc32(crc, chunk);
    if (member.held) held.push(chunk);
    else yield chunk;
  }
  checkCrc32(member, crc);
  yield* held;
}
