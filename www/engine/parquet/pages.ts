/**
 * The pages of a column chunk. hyparquet parses their headers and encodings, but its own reader would make an object for
 * each cell, could not skip a damaged page, and checks no checksum.
 */
import { buf as crc32 } from 'crc-32';
import type { CompressionCodec, Compressors, DataReader, DecodedArray, Encoding, SchemaElement } from 'hyparquet';
import { decompressGzip, decompressLz4, decompressLz4Raw, decompressZstd } from 'hyparquet-compressors';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from 'hyparquet/src/delta.js';
import { byteStreamSplit, readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { readVarInt } from 'hyparquet/src/thrift.js';

const COMPRESSORS: Compressors = {
  GZIP: decompressGzip,
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
  ZSTD: (input) => decompressZstd(input),
};
export const CODECS = ['UNCOMPRESSED', 'SNAPPY', ...Object.keys(COMPRESSORS)];

const MAX_PAGE_BYTES = 512 << 20;

export interface StoredPage {
  header: ReturnType<typeof parquetHeader>;
  body: Uint8Array;
  isDictionary: boolean;
  /** Of rows, or of a dictionary's entries. */
  count: number;
}

export interface Page {
  encoding: Encoding;
  /** At the first value. */
  reader: DataReader;
  /** How many values there are, which leaves out nulls. */
  count: number;
  /** 1 for each row that is null, if any is. */
  nulls?: Uint8Array;
}

export const readerOf = (bytes: Uint8Array): DataReader => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset: 0,
});

/** Throws at a header that is damaged, since the pages after it cannot be found. */
export function* storedPages(bytes: Uint8Array): Generator<StoredPage> {
  const reader = readerOf(bytes);
  while (reader.offset < bytes.length) {
    const header = parquetHeader(reader);
    const end = reader.offset + header.compressed_page_size;
    const about = header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header;
    if (!about || !(about.num_values >= 0 && end >= reader.offset && end <= bytes.length)) {
      throw new Error('the header of a page is not valid');
    }
    const body = bytes.subarray(reader.offset, end);
    reader.offset = end;
    yield { header, body, isDictionary: about === header.dictionary_page_header, count: about.num_values };
  }
}

const packed = new Int32Array(1024);

/** Reads `count` numbers of the RLE and bit-packing hybrid. A run costs the same whatever its length. */
function eachRun(reader: DataReader, width: number, count: number, take: (value: number, times: number) => void) {
  if (width === 0) return take(0, count);
  if (width > 24) throw new Error(`its numbers are ${width} bits wide`);
  for (let left = count; left > 0;) {
    const start = reader.offset;
    const header = readVarInt(reader);
    const length = Math.min(left, header & 1 ? 8 * (header >>> 1) : header >>> 1);
    if (header & 1) {
      const values = length <= packed.length ? packed.subarray(0, length) : new Int32Array(length);
      readRleBitPackedHybrid({ view: reader.view, offset: start }, width, values, 0);
      reader.offset += width * (header >>> 1);
      for (let i = 0; i < length; i++) take(values[i], 1);
    } else {
      let value = 0;
      for (let bit = 0; bit < width; bit += 8) value |= reader.view.getUint8(reader.offset++) << bit;
      take(value, length);
    }
    left -= length;
  }
}

function readNulls(reader: DataReader, depth: number, rows: number): Pick<Page, 'count' | 'nulls'> {
  let nulls: Uint8Array | undefined;
  let count = rows;
  let row = 0;
  eachRun(reader, 32 - Math.clz32(depth), rows, (level, times) => {
    if (level !== depth) {
      nulls ??= new Uint8Array(rows);
      if (times === 1) nulls[row] = 1;
      else nulls.fill(1, row, row + times);
      count -= times;
    }
    row += times;
  });
  return { count, nulls };
}

/** For a column that is in no list. */
export function openPage({ header, body, count }: StoredPage, codec: CompressionCodec, depth: number): Page {
  if (header.crc !== undefined && header.crc !== crc32(body)) throw new Error('the checksum of a page is wrong');
  const size = header.uncompressed_page_size;
  if (!(size >= 0 && size <= MAX_PAGE_BYTES)) throw new Error('a page is over the limit of 512 MiB');
  const { data_page_header: first, data_page_header_v2: second } = header;
  if (second) {
    const levels = second.repetition_levels_byte_length + second.definition_levels_byte_length;
    const isPacked = second.is_compressed !== false && size > levels;
    const values = decompressPage(body.subarray(levels), size - levels, isPacked ? codec : 'UNCOMPRESSED', COMPRESSORS);
    const nulls = readNulls(readerOf(body.subarray(second.repetition_levels_byte_length, levels)), depth, count);
    return { encoding: second.encoding, reader: readerOf(values), ...nulls };
  }
  const bytes = decompressPage(body, size, codec, COMPRESSORS);
  const reader = readerOf(bytes);
  if (!first) return { encoding: 'PLAIN', reader, count };
  if (depth === 0) return { encoding: first.encoding, reader, count };
  reader.offset = 4 + reader.view.getUint32(0, true);
  return { encoding: first.encoding, reader, ...readNulls(readerOf(bytes.subarray(4, reader.offset)), depth, count) };
}

export const usesDictionary = ({ encoding }: Page): boolean => encoding.endsWith('_DICTIONARY');

/** For a page that uses a dictionary: the entry of each run of its values. */
export function eachEntry(page: Page, entries: ArrayLike<number>, take: (entry: number, times: number) => void): void {
  const { reader, count } = page;
  if (count === 0) return;
  eachRun(reader, reader.view.getUint8(reader.offset++), count, (index, times) => {
    if (index >= entries.length) throw new Error('a value is not in the dictionary');
    take(entries[index], times);
  });
}

/** For any other page. With `isSmall`, no whole number is negative or needs more than 31 bits. */
export function valuesOf(
  page: Page,
  { type = 'BYTE_ARRAY', type_length }: SchemaElement,
  isSmall = false,
): DecodedArray {
  const { encoding, reader, count } = page;
  if (count === 0) return [];
  switch (encoding) {
    case 'PLAIN': {
      const values = readPlain(reader, type, count, type_length);
      // It reads past the page into whatever shares its buffer.
      if (reader.offset > reader.view.byteLength) throw new Error('a page has fewer values than it says');
      return values;
    }
    case 'BYTE_STREAM_SPLIT':
      return byteStreamSplit(reader, count, type, type_length);
    case 'DELTA_BINARY_PACKED': {
      // The low bits of a sum need only the low bits of its terms, and without BigInt it is several times faster.
      const values = type === 'INT32' || isSmall ? new Int32Array(count) : new BigInt64Array(count);
      deltaBinaryUnpack(reader, count, values);
      return values;
    }
    case 'DELTA_LENGTH_BYTE_ARRAY':
    case 'DELTA_BYTE_ARRAY': {
      const values = new Array<Uint8Array>(count);
      (encoding === 'DELTA_BYTE_ARRAY' ? deltaByteArray : deltaLengthByteArray)(reader, count, values);
      return values;
    }
    case 'RLE': {
      const flags = new Uint8Array(count);
      readRleBitPackedHybrid(reader, 1, flags);
      return flags;
    }
    default:
      throw new Error(`the encoding ${encoding} is not read`);
  }
}
