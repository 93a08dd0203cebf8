/** The long table of points as a Parquet file. */
import { buf as crc32 } from 'crc-32';
import type { ColumnChunk, RowGroup } from 'hyparquet';
import { ByteWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { snappyCompressor } from 'hysnappy';
import { PARQUET_INDEX_KEY, PARQUET_WRITER, type ParquetIndex, startsOver } from '../../protocol/parquet-index.js';
import type { Slice } from '../slice.js';
import { type Column, columnsOf, type Page } from './columns.js';

type Slices = AsyncIterable<Slice> | Iterable<Slice>;

const MAGIC = new TextEncoder().encode('PAR1');

/**
 * A group of this many rows ends before a slice that starts another tag, another run, or neither. So a chart is whole
 * groups, unless its tag is so small that groups of its own would swell the footer.
 */
const GROUP_ROWS = { tag: 1 << 14, run: 1 << 19, neither: 1 << 20 };

async function* rowGroups(slices: Slices): AsyncGenerator<Slice[]> {
  let group: Slice[] = [];
  let rows = 0;
  for await (const slice of slices) {
    if (slice.steps.length === 0) continue;
    const last = group.at(-1);
    if (rows >= GROUP_ROWS[last?.tag !== slice.tag ? 'tag' : last.run !== slice.run ? 'run' : 'neither']) {
      yield group;
      group = [];
      rows = 0;
    }
    group.push(slice);
    rows += slice.steps.length;
  }
  if (rows > 0) yield group;
}

export async function hasWholeSteps(slices: Slices | AsyncIterable<Pick<Slice, 'steps'>>): Promise<boolean> {
  for await (const { steps } of slices) {
    for (let i = 0; i < steps.length; i++) if (!Number.isSafeInteger(steps[i])) return false;
  }
  return true;
}

class Indexer {
  private readonly runs = new Map<string, number>();
  private readonly tags = new Map<string, number>();
  private readonly lists: Omit<ParquetIndex, 'version' | 'runs' | 'tags'> = {
    run: [],
    tag: [],
    rows: [],
    startsOver: [],
  };

  add(slice: Slice): void {
    const { lists } = this;
    const run = this.runs.get(slice.run) ?? this.runs.size;
    const tag = this.tags.get(slice.tag) ?? this.tags.size;
    this.runs.set(slice.run, run);
    this.tags.set(slice.tag, tag);
    if (lists.run.at(-1) !== run || lists.tag.at(-1) !== tag) {
      if (startsOver(slice.superseded)) lists.startsOver.push(lists.rows.length);
      lists.run.push(run);
      lists.tag.push(tag);
      lists.rows.push(0);
    }
    lists.rows[lists.rows.length - 1] += slice.steps.length;
  }

  toJSON(): ParquetIndex {
    return { version: 1, runs: [...this.runs.keys()], tags: [...this.tags.keys()], ...this.lists };
  }
}

class ChunkWriter extends ByteWriter {
  private readonly compress = snappyCompressor();

  appendChunk(column: Column, slices: readonly Slice[], rows: number): ColumnChunk {
    const { pages, statistics } = column.encode(slices);
    const start = this.offset;
    const encodings = new Set<Page['encoding']>(['RLE']);
    let dataStart = start;
    let saved = 0;
    for (const { isDictionary, encoding, count, body } of pages) {
      const compressed = this.compress(body);
      const values = { num_values: count, encoding };
      const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
      writePageHeader(this, {
        uncompressed_page_size: body.length,
        compressed_page_size: compressed.length,
        crc: crc32(compressed),
        ...(isDictionary
          ? { type: 'DICTIONARY_PAGE', dictionary_page_header: values }
          : { type: 'DATA_PAGE', data_page_header: { ...values, ...levels } }),
      });
      this.appendBytes(compressed);
      if (isDictionary) dataStart = this.offset;
      encodings.add(encoding);
      saved += body.length - compressed.length;
    }
    return {
      file_offset: BigInt(start),
      meta_data: {
        type: column.element.type,
        path_in_schema: [column.element.name],
        encodings: [...encodings],
        codec: 'SNAPPY',
        num_values: BigInt(rows),
        total_compressed_size: BigInt(this.offset - start),
        total_uncompressed_size: BigInt(this.offset - start + saved),
        dictionary_page_offset: dataStart > start ? BigInt(start) : undefined,
        data_page_offset: BigInt(dataStart),
        statistics,
      },
    };
  }

  /** What has been appended since the last call. */
  take(): Uint8Array {
    const bytes = this.getBytes().slice();
    this.index = 0;
    return bytes;
  }
}

/** The slices come by tag and then by run. Unless the steps' type is given, they are read twice, to find it. */
export async function* parquetBytes(read: () => Slices, wholeSteps?: boolean): AsyncGenerator<Uint8Array, void> {
  const columns = columnsOf(wholeSteps ?? (await hasWholeSteps(read())));
  const writer = new ChunkWriter();
  const index = new Indexer();
  const groups: RowGroup[] = [];
  writer.appendBytes(MAGIC);
  for await (const slices of rowGroups(read())) {
    const rows = slices.reduce((sum, { steps }) => sum + steps.length, 0);
    const chunks = columns.map((column) => writer.appendChunk(column, slices, rows));
    const size = chunks.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n);
    groups.push({ columns: chunks, num_rows: BigInt(rows), total_byte_size: size });
    for (const slice of slices) index.add(slice);
    yield writer.take();
  }
  const metadata = {
    version: 2,
    created_by: PARQUET_WRITER,
    schema: [{ name: 'root', num_children: columns.length }, ...columns.map(({ element }) => element)],
    num_rows: groups.reduce((sum, { num_rows }) => sum + num_rows, 0n),
    row_groups: groups,
    key_value_metadata: [{ key: PARQUET_INDEX_KEY, value: JSON.stringify(index) }],
    metadata_length: 0,
  };
  // Whole names in the statistics let a reader skip the groups of tags that begin alike.
  writeMetadata(writer, metadata, Infinity);
  writer.appendBytes(MAGIC);
  yield writer.take();
}
