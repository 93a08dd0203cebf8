/** A file's footer, checked, and reduced to what reading needs. */
import {
  type ColumnChunk,
  type CompressionCodec,
  type FileMetaData,
  parquetMetadata,
  type SchemaElement,
} from 'hyparquet';
import { failure, messageOf } from '../../base/errors.js';
import { concat } from '../../base/streams.js';
import { PARQUET_INDEX_KEY, PARQUET_WRITER } from '../../protocol/parquet-index.js';
import { changedError, type ReadRange, type Span } from '../paging/ranges.js';
import { CODECS } from './pages.js';

export interface Column {
  /** That of a struct's field has "/" between its parts, as in JSON. */
  name: string;
  /** A list, a date or any other that gives no point is 'other'. */
  type: 'number' | 'timestamp' | 'text' | 'flag' | 'other';
  source:
    | StoredSource
    /** A partition's, from the file's path. */
    | { constant: string | null }
    /** pandas stores an index with even steps as a formula. */
    | { first: number; stride: number };
}

export interface StoredSource {
  /** Among a row group's chunks. */
  index: number;
  element: SchemaElement;
  /** The definition level of a value that is not null. */
  depth: number;
  isRepeated: boolean;
  /** Of all its chunks, uncompressed. */
  bytes: number;
}

export interface Chunk extends Span {
  codec: CompressionCodec;
  /** The rest is there if the writer says it. */
  nulls?: number;
  min?: unknown;
  max?: unknown;
  offsetIndex?: Span;
}

export interface Group {
  /** Its place in the file, and that of its first row. */
  index: number;
  firstRow: number;
  rows: number;
  chunks: Chunk[];
}

export interface Footer {
  columns: Column[];
  /** None is empty. */
  groups: Group[];
  rows: number;
  /** `export` wrote it, in this release or an earlier one. */
  isExport: boolean;
  /** As text, if it has one that can be trusted. */
  index?: string;
  /** The end of the file, by which a later read knows that it is the same. */
  tail: Uint8Array;
}

const TAIL_BYTES = 64 << 10;
const MAX_FOOTER_BYTES = 128 << 20;
const MAX_GROUP_ROWS = 2 ** 28;
const MAX_DEPTH = 64;
const EXPORT_COLUMNS = 'run,tag,step,wall_time,value,superseded';

export const damaged = (message: string, cause?: unknown): Error => failure('ValueError', 'DAMAGED', message, cause);

/** The decoders trust their input, so what JavaScript says when they trip over it means nothing to a user. */
export function faultOf(error: unknown): string {
  const hasTripped = error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError;
  return hasTripped ? 'it does not decode' : messageOf(error);
}

function typeOf({ type, converted_type: converted, logical_type: logical }: SchemaElement): Column['type'] {
  const annotation = logical?.type ?? converted ?? '';
  if (type === 'BOOLEAN') return 'flag';
  if (type === 'INT96' || annotation.startsWith('TIMESTAMP')) return 'timestamp';
  if (annotation === 'DECIMAL' || annotation === 'FLOAT16') return 'number';
  if (type === 'BYTE_ARRAY' || annotation === 'UUID') return 'text';
  return type === 'FIXED_LEN_BYTE_ARRAY' || /^(DATE|TIME|NULL)/.test(annotation) ? 'other' : 'number';
}

function leavesOf(schema: readonly SchemaElement[]): (Column & { source: StoredSource })[] {
  const leaves: ReturnType<typeof leavesOf> = [];
  let next = 1;
  const visit = (children: number, path: string[], above: number, isInList: boolean) => {
    if (path.length > MAX_DEPTH) throw new Error(`its columns are nested more than ${MAX_DEPTH} deep`);
    for (let child = 0; child < children; child++) {
      const element = schema[next++];
      const depth = above + Number(element.repetition_type !== 'REQUIRED');
      const isRepeated = isInList || element.repetition_type === 'REPEATED';
      const name = [...path, element.name];
      if (element.num_children) {
        visit(element.num_children, name, depth, isRepeated);
      } else if (element.type) {
        const source = { index: leaves.length, element, depth, isRepeated, bytes: 0 };
        leaves.push({ name: name.join('/'), type: isRepeated ? 'other' : typeOf(element), source });
      }
    }
  };
  visit(schema[0].num_children ?? 0, [], 0, false);
  return leaves;
}

function chunkOf(chunk: ColumnChunk, source: StoredSource, rows: number, size: number): Chunk {
  const { meta_data: about, offset_index_offset: indexAt, offset_index_length: indexBytes = 0 } = chunk;
  if (!about) throw new Error('a column has no description');
  // Some writers give 0 for a dictionary that is not there.
  const start = Number(about.dictionary_page_offset || about.data_page_offset);
  const end = start + Number(about.total_compressed_size);
  if (!(start >= 4 && start <= end && end <= size)) throw new Error('a column lies outside the file');
  if (!source.isRepeated && Number(about.num_values) !== rows) throw new Error('its columns differ in length');
  source.bytes += Number(about.total_uncompressed_size);
  const { null_count: nulls, min_value: min, max_value: max } = about.statistics ?? {};
  const index = { start: Number(indexAt), end: Number(indexAt) + indexBytes };
  return {
    start,
    end,
    codec: about.codec,
    nulls: source.depth === 0 ? 0 : nulls === undefined ? undefined : Number(nulls),
    min,
    max,
    offsetIndex: index.start >= 4 && index.start < index.end && index.end <= size ? index : undefined,
  };
}

/** The note outlives a change of the rows, so a formula counts only if it gives as many as there are. */
function pandasRanges(note: string | undefined, rows: number): Column[] {
  // Python writes NaN into JSON, so only this part of the note is parsed.
  const range = /"index_columns": *\[(\{"kind": *"range"[^{}]*\})\]/.exec(note ?? '')?.[1];
  const { name, start: first, stop, step: stride } = JSON.parse(range ?? '{}') as Record<string, unknown>;
  if (typeof name !== 'string' || typeof first !== 'number' || typeof stride !== 'number') return [];
  return Math.ceil((Number(stop) - first) / stride) === rows
    ? [{ name, type: 'number', source: { first, stride } }]
    : [];
}

function reduced(metadata: FileMetaData, size: number, tail: Uint8Array): Footer {
  const leaves = leavesOf(metadata.schema);
  const groups: Group[] = [];
  let firstRow = 0;
  for (const { columns, num_rows } of metadata.row_groups) {
    const rows = Number(num_rows);
    if (rows === 0) continue;
    if (!(rows > 0 && rows <= MAX_GROUP_ROWS)) throw new Error(`a row group has ${rows} rows; the limit is 2²⁸`);
    const chunks = leaves.map(({ source }) => chunkOf(columns[source.index], source, rows, size));
    groups.push({ index: groups.length, firstRow, rows, chunks });
    firstRow += rows;
  }
  if (firstRow !== Number(metadata.num_rows)) throw new Error('its row groups do not add up');
  const noted = (key: string) => metadata.key_value_metadata?.find((pair) => pair.key === key)?.value;
  const isOurs = metadata.created_by === PARQUET_WRITER;
  const hasOurColumns = leaves.map(({ name }) => name).join() === EXPORT_COLUMNS;
  return {
    columns: [...pandasRanges(noted('pandas'), firstRow), ...leaves],
    groups,
    rows: firstRow,
    isExport: hasOurColumns && (isOurs || metadata.created_by === 'hyparquet'),
    index: isOurs && hasOurColumns ? noted(PARQUET_INDEX_KEY) : undefined,
    tail,
  };
}

export async function readFooter(read: ReadRange, size: number): Promise<Footer> {
  const tailStart = Math.max(0, size - TAIL_BYTES);
  const tail = await read(tailStart, size);
  if (tail.length < size - tailStart) throw changedError();
  const magic = new TextDecoder().decode(tail.subarray(-4));
  if (magic === 'PARE') throw failure('ValueError', 'NOT_A_LOG', 'it is encrypted Parquet, which is not read');
  if (magic !== 'PAR1' || size < 12) {
    throw damaged('it lacks the footer that ends a Parquet file: it is cut short, still being written, or not Parquet');
  }
  const length = new DataView(tail.buffer, tail.byteOffset).getUint32(tail.length - 8, true) + 8;
  if (length > size - 4) throw damaged('its footer is damaged: it is longer than the file');
  if (length > MAX_FOOTER_BYTES) {
    throw failure('ValueError', 'LIMIT', 'its footer is over the limit of 128 MiB; write it with larger row groups');
  }
  const bytes = length <= tail.length ? tail : concat([await read(size - length, tailStart), tail]);
  let footer: Footer;
  try {
    footer = reduced(parquetMetadata(bytes, { geoparquet: false }), size, tail.slice(-Math.min(length, 4096)));
  } catch (error) {
    throw damaged(`its footer is damaged: ${faultOf(error)}`, error);
  }
  const unknown = footer.groups.flatMap(({ chunks }) => chunks).find(({ codec }) => !CODECS.includes(codec));
  if (unknown) {
    const message = `it is compressed with ${unknown.codec}, which is not read; write it with Snappy, zstd, gzip or LZ4`;
    throw failure('ValueError', 'NOT_A_LOG', message);
  }
  return footer;
}
