/** An open Parquet file: plans the ranges that some rows of some columns need, and fetches them together. */
import { readOffsetIndex } from 'hyparquet';
import { pace } from '../paging/pace.js';
import {
  changedError,
  type Fetched,
  fetchSpans,
  type RangeCache,
  type ReadRange,
  type Span,
} from '../paging/ranges.js';
import { Cells, constantIn, isStored } from './cells.js';
import type { Chunk, Column, Footer, Group } from './footer.js';
import { readerOf } from './pages.js';

export interface Want {
  group: Group;
  columns: readonly Column[];
  /** Ascending and not empty. By default, all. */
  rows?: readonly Span[];
}

export interface Pacing {
  signal?: AbortSignal;
  onProgress?(share: number): void;
}

/** Whole pages: where they are, and which rows they have. */
interface Place extends Span {
  rows: Span;
}

/** So much is fetched at once, and is in memory until it has been decoded. */
const BATCH = { bytes: 32 << 20, groups: 256 };
/** For a smaller chunk, reading the index of its pages costs more than it saves. */
const WORTH_INDEX_BYTES = 256 << 10;

const lengthOf = (spans: readonly Span[]) => spans.reduce((sum, { start, end }) => sum + end - start, 0);

/** Nothing if the index does not fit the chunk. It is only a short cut, so the chunk is then read whole. */
function pagesIn(index: Uint8Array, chunk: Chunk, rows: number): Place[] | undefined {
  try {
    const pages = readOffsetIndex(readerOf(index)).page_locations.map((page, i, all) => ({
      start: Number(page.offset),
      end: Number(page.offset) + page.compressed_page_size,
      rows: { start: Number(page.first_row_index), end: Number(all[i + 1]?.first_row_index ?? rows) },
    }));
    const follows = (page: Place, i: number) =>
      page.start < page.end && page.rows.start < page.rows.end && (i === 0 || page.start === pages[i - 1].end);
    const fits = pages[0].start >= chunk.start && pages[0].rows.start === 0 && pages.at(-1)?.end === chunk.end;
    return fits && pages.every(follows) ? pages : undefined;
  } catch (error) {
    if (error instanceof Error) return undefined;
    throw error;
  }
}

export class ParquetFile {
  /** For a file that comes over a network. */
  cache: RangeCache | undefined;
  /** Until the file is opened as a log, there is nobody to tell. Those pages are then decoded again. */
  onDamage: (message: string) => void = () => {};
  private readonly pages = new Map<Chunk, Place[] | undefined>();

  constructor(
    private readonly read: ReadRange,
    private readonly size: number,
    readonly footer: Footer,
  ) {}

  /** Offsets into a file that has been written again would give other numbers, or none. */
  async expectUnchanged(): Promise<void> {
    const { tail } = this.footer;
    const now = await this.read(this.size - tail.length, this.size + 1);
    if (now.length !== tail.length || now.some((byte, i) => byte !== tail[i])) throw changedError();
  }

  /** Calls `visit` for each in turn. */
  async each<Own extends Want>(wants: readonly Own[], pacing: Pacing, visit: (cells: Cells, want: Own) => void) {
    await this.readPageIndices(wants);
    for (let next = 0; next < wants.length;) {
      const batch: { want: Own; places: [Column, Place[]][] }[] = [];
      for (let bytes = 0; next < wants.length && bytes < BATCH.bytes && batch.length < BATCH.groups; next++) {
        const want = wants[next];
        const places = this.chunksOf(want).map(([column, chunk]): [Column, Place[]] => [
          column,
          this.plan(chunk, want),
        ]);
        bytes += lengthOf(places.flatMap(([, own]) => own));
        batch.push({ want, places });
      }
      const fetched = await this.fetch(batch.flatMap(({ places }) => places.flatMap(([, own]) => own)));
      for (const [i, { want, places }] of batch.entries()) {
        await pace(pacing.signal);
        const { group, rows = [{ start: 0, end: group.rows }] } = want;
        const piecesOf = (own: Place[]) => own.map((place) => ({ rows: place.rows, bytes: fetched(place) }));
        const pieces = new Map(places.map(([column, own]) => [column, piecesOf(own)]));
        visit(new Cells(group, rows, pieces, this.onDamage), want);
        pacing.onProgress?.((next - batch.length + i + 1) / wants.length);
      }
    }
  }

  private fetch(spans: readonly Span[]): Promise<Fetched> {
    return this.cache?.fetch(this.read, spans) ?? fetchSpans(this.read, spans);
  }

  private chunksOf({ group, columns }: Want): [Column, Chunk][] {
    return columns.flatMap((column): [Column, Chunk][] => {
      const { source } = column;
      return isStored(source) && constantIn(column, group) === undefined ? [[column, group.chunks[source.index]]] : [];
    });
  }

  private async readPageIndices(wants: readonly Want[]): Promise<void> {
    const partial = wants.filter(({ group, rows }) => rows && lengthOf(rows) < group.rows / 2);
    const indexed = partial.flatMap((want) =>
      this.chunksOf(want).flatMap(([, chunk]) => {
        const isWorthIt = chunk.end - chunk.start > WORTH_INDEX_BYTES && !this.pages.has(chunk);
        return isWorthIt && chunk.offsetIndex ? [{ chunk, index: chunk.offsetIndex, rows: want.group.rows }] : [];
      }),
    );
    if (indexed.length === 0) return;
    const fetched = await this.fetch(indexed.map(({ index }) => index));
    for (const { chunk, index, rows } of indexed) this.pages.set(chunk, pagesIn(fetched(index), chunk, rows));
  }

  private plan(chunk: Chunk, { group, rows }: Want): Place[] {
    const pages = rows && this.pages.get(chunk);
    if (!pages) return [{ start: chunk.start, end: chunk.end, rows: { start: 0, end: group.rows } }];
    const wanted = pages.filter((page) =>
      rows.some(({ start, end }) => start < page.rows.end && page.rows.start < end),
    );
    const dictionary = { start: chunk.start, end: pages[0].start, rows: { start: 0, end: 0 } };
    return dictionary.start < dictionary.end ? [dictionary, ...wanted] : wanted;
  }
}
