/** The checksum of a stored zip member that no one read covers, since workers share it in segments. */
import { logsCore } from '../../core/logs.js';
import { type Location, read } from '../../sources/bytes.js';
import { checkCrc32, type ZipMember } from '../../sources/member.js';

/** Bytes are copied into wasm memory, which never shrinks. */
const STEP_BYTES = 256 << 10;

export function extendCrc32(before: number, bytes: Uint8Array): number {
  let crc = before;
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    crc = logsCore().extendCrc32(crc, bytes.subarray(at, at + STEP_BYTES));
  }
  return crc;
}

let scratch: Uint8Array | undefined;

/**
 * A copy of a view of the core's memory, which a call into the core may move. It is valid until the next copy: fresh
 * buffers cost nearly as much as the checksum.
 */
export function outOfCore(view: Uint8Array): Uint8Array {
  if (!scratch || scratch.length < view.length) scratch = new Uint8Array(view.length);
  scratch.set(view);
  return scratch.subarray(0, view.length);
}

/** The CRC-32 of a file's bytes from `start` to `end`. */
export interface PartChecksum {
  start: number;
  end: number;
  crc: number;
}

export const emptyPart = (start: number): PartChecksum => ({ start, end: start, crc: 0 });

/** Adds the bytes that follow the part, but none from `stop` on. */
export function extendPart(part: PartChecksum, bytes: Uint8Array, stop = Infinity): void {
  const wanted = bytes.subarray(0, stop - part.end);
  part.crc = extendCrc32(part.crc, wanted);
  part.end += wanted.length;
}

export async function checksumOf(location: Location, start: number, end: number): Promise<PartChecksum> {
  const part = emptyPart(start);
  for await (const chunk of read(location, start, end)) extendPart(part, chunk);
  return part;
}

/** Throws unless the parts, which may come in any order, add up to the member. `rest` reads what they leave out. */
export async function verifyParts(
  member: ZipMember,
  parts: readonly PartChecksum[],
  rest: (start: number) => Promise<PartChecksum>,
): Promise<void> {
  const whole = emptyPart(0);
  const append = ({ start, end, crc }: PartChecksum) => {
    whole.crc = logsCore().joinCrc32(whole.crc, crc, end - start);
    whole.end = end;
  };
  for (const part of parts.toSorted((a, b) => a.start - b.start)) {
    if (part.start === whole.end) append(part);
  }
  if (whole.end < member.size) append(await rest(whole.end));
  checkCrc32(member, whole.crc);
}
