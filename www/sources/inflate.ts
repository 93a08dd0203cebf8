/** Streaming decompression, with the checksum verified and a limit on expansion. */
import { failure } from '../base/errors.js';
import { chunksOf } from '../base/streams.js';
import type { ZipMember } from './member.js';

/** Logs shrink by less than 50 times; a decompression bomb by 1,000. */
const MAX_EXPANSION = 250;
const FREE_BYTES = 64 << 20;
/** Each piece is inflated at once, so its size bounds the memory that a bomb can take. */
const PIECE = 32 << 10;

export function checkExpansion(packedSize: number, size: number): void {
  if (size <= FREE_BYTES + MAX_EXPANSION * packedSize) return;
  throw failure('Error', 'LIMIT', `it expands more than ${MAX_EXPANSION} times, which no log does`);
}

/** A zip member is framed as gzip, so that the platform verifies its checksum and size as it inflates. */
const gzipHeader = () => Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);
const gzipTrailer = ({ crc, size }: ZipMember) => new Uint8Array(Uint32Array.of(crc, size % 2 ** 32).buffer);

function damaged(member: ZipMember | undefined, cause: unknown): Error {
  const appended = member || 'process' in globalThis ? '' : ', or was appended to, which a browser cannot read';
  return failure('Error', 'DAMAGED_ARCHIVE', `the compressed data is damaged or cut short${appended}`, cause);
}

/**
 * The pieces are written one by one rather than piped: Node's pipe runs far ahead of its reader, and an error discards
 * whatever a stream has queued.
 */
export async function* inflate(compressed: AsyncIterable<Uint8Array>, member?: ZipMember): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  const ready: Uint8Array[] = [];
  let taken = 0;
  let given = 0;
  /** Thrown only after the bytes that came before it have been given out. */
  let damage: Error | undefined;
  const fail = (cause: unknown) => {
    damage ??= damaged(member, cause);
  };
  const write = (bytes: Uint8Array) => writer.write(bytes as Uint8Array<ArrayBuffer>).catch(fail);
  async function collect(): Promise<void> {
    for await (const chunk of chunksOf(readable)) {
      ready.push(chunk);
      given += chunk.length;
    }
  }
  const collected = collect().catch(fail);
  try {
    if (member) await write(gzipHeader());
    for await (const chunk of compressed) {
      for (let at = 0; at < chunk.length && !damage; at += PIECE) {
        const piece = chunk.subarray(at, at + PIECE);
        await write(piece);
        taken += piece.length;
        checkExpansion(taken, given);
        if (member && given > member.size) fail(new RangeError(`it inflates to more than ${member.size} bytes`));
        if (!member?.held) yield* ready.splice(0);
      }
      if (damage) break;
    }
    if (member) await write(gzipTrailer(member));
    await Promise.all([writer.close().catch(fail), collected]);
    if (!damage || !member?.held) yield* ready;
    if (damage) throw damage;
  } finally {
    writer.abort().catch(fail);
  }
}
