/** The bodies of Parquet's data pages, from typed arrays. The library's own writer takes an object for each cell. */
import { ByteWriter } from 'hyparquet-writer';
import { deltaBinaryPack } from 'hyparquet-writer/src/delta.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import { writePlain } from 'hyparquet-writer/src/plain.js';
import { concat } from '../../base/streams.js';

function written(write: (writer: ByteWriter) => void): Uint8Array {
  const writer = new ByteWriter();
  write(writer);
  return writer.getBytes();
}

/** The first byte of every number, then the second, and so on. Bytes that seldom change then compress to nothing. */
export function splitBytes(numbers: Float64Array): Uint8Array {
  const count = numbers.length;
  const words = new Int32Array(numbers.buffer, numbers.byteOffset, 2 * count);
  const bytes = new Uint8Array(8 * count);
  for (let half = 0; half < 2; half++) {
    for (let i = 0; i < count; i++) {
      const at = 4 * half * count + i;
      const word = words[2 * i + half];
      bytes[at] = word;
      bytes[at + count] = word >> 8;
      bytes[at + 2 * count] = word >> 16;
      bytes[at + 3 * count] = word >> 24;
    }
  }
  return bytes;
}

export function deltas(wholeNumbers: Float64Array): Uint8Array {
  return written((writer) => deltaBinaryPack(writer, wholeNumbers, 'INT64'));
}

export function bits(flags: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(flags.length / 8));
  for (let i = flags.indexOf(1); i >= 0 && i < flags.length; i++) bytes[i >> 3] |= flags[i] << (i & 7);
  return bytes;
}

function appendRun(writer: ByteWriter, value: number, rows: number, valueBytes: number): void {
  writer.appendVarInt(2 * rows);
  for (let byte = 0; byte < valueBytes; byte++) writer.appendUint8((value >> (8 * byte)) & 0xff);
}

/** For an optional column, in which NaN stands for null. */
export function splitBytesOrNulls(numbers: Float64Array, hasNulls: boolean): Uint8Array {
  const isPresent = (number: number) => !Number.isNaN(number);
  const levels = written((writer) => {
    if (!hasNulls) return appendRun(writer, 1, numbers.length, 1);
    const present = new Uint8Array(numbers.length).map((_, i) => Number(isPresent(numbers[i])));
    writeRleBitPackedHybrid(writer, present, 1);
  });
  const length = written((writer) => writer.appendUint32(levels.length));
  return concat([length, levels, splitBytes(hasNulls ? numbers.filter(isPresent) : numbers)]);
}

export function dictionary(words: readonly string[]): Uint8Array {
  const encoder = new TextEncoder();
  const encoded = words.map((word) => encoder.encode(word));
  return written((writer) => writePlain(writer, encoded, 'BYTE_ARRAY', undefined));
}

/** Indices into a dictionary of `size` words, each for so many rows. */
export function indices(stretches: readonly { index: number; rows: number }[], size: number): Uint8Array {
  const width = Math.max(1, 32 - Math.clz32(size - 1));
  return written((writer) => {
    writer.appendUint8(width);
    for (const { index, rows } of stretches) appendRun(writer, index, rows, Math.ceil(width / 8));
  });
}
