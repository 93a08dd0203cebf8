/** Decodes the columns of one row group, as far as they have been fetched. */
import type { Span } from '../paging/ranges.js';
import { toNumbers, toWords } from './convert.js';
import { type Chunk, type Column, faultOf, type Group, type StoredSource } from './footer.js';
import { eachEntry, openPage, type Page, storedPages, usesDictionary, valuesOf } from './pages.js';

/** Whole pages of a chunk, for these rows of its group. A dictionary alone has none. */
export interface Piece {
  rows: Span;
  bytes: Uint8Array;
}

/** Both start at the first row that is wanted. */
export interface Numbers {
  values: Float64Array;
  /** 1 for each row that is null or was lost, if any is. */
  missing?: Uint8Array;
}

export const NULL = -1;
/** Its page is damaged. */
export const LOST = -2;

/** Rows in a row that have the same word. Each stretch starts where the one before ends, and the first at 0. */
export class Stretches {
  readonly ends: number[] = [];
  readonly ids: number[] = [];
  rows = 0;

  add(id: number, rows: number): void {
    if (rows === 0) return;
    this.rows += rows;
    const last = this.ids.length - 1;
    if (last >= 0 && this.ids[last] === id) {
      this.ends[last] = this.rows;
    } else {
      this.ids.push(id);
      this.ends.push(this.rows);
    }
  }

  /** One for each row. */
  expanded(): Int32Array {
    const ids = new Int32Array(this.rows);
    this.ends.forEach((end, i) => ids.fill(this.ids[i], this.ends[i - 1] ?? 0, end));
    return ids;
  }
}

/** Numbers for the words of one file. */
export class Words {
  readonly list: string[] = [];
  private readonly ids = new Map<string, number>();

  /** Most writers mean by empty text that there is none. */
  constructor(private readonly takesEmpty = false) {}

  idOf(word: string | null): number {
    if (word === null || (word === '' && !this.takesEmpty)) return NULL;
    let id = this.ids.get(word);
    if (id === undefined) {
      id = this.list.length;
      this.ids.set(word, id);
      this.list.push(word);
    }
    return id;
  }
}

export const isStored = (source: Column['source']): source is StoredSource => 'index' in source;

export function nullsIn({ source }: Column, group: Group): number | undefined {
  if (isStored(source)) return group.chunks[source.index].nulls;
  return 'constant' in source && source.constant === null ? group.rows : 0;
}

/** What all rows of the group have, if the footer or the path tells. Then no page is needed. */
export function constantIn(column: Column, group: Group): string | null | undefined {
  const { source, type } = column;
  if (!isStored(source)) return 'constant' in source ? source.constant : undefined;
  const { nulls, min, max } = group.chunks[source.index];
  if (nulls === group.rows) return null;
  if (nulls !== 0 || min === undefined || min !== max) return undefined;
  if (type === 'flag') return String(Number(min));
  // The bounds of floats leave out NaN, and those of decimals are rounded.
  if (type === 'number' && typeof min === 'bigint') return String(min);
  return type === 'text' && typeof min === 'string' ? min : undefined;
}

interface Visitor {
  dictionary(page: Page): void;
  data(page: Page, rows: Span): void;
  lost(rows: Span): void;
}

export class Cells {
  /** From the first row that is wanted to the last. */
  readonly window: Span;

  constructor(
    readonly group: Group,
    /** Ascending. Pages that have none of them are not decoded. */
    private readonly wanted: readonly Span[],
    private readonly pieces: ReadonlyMap<Column, Piece[]>,
    private readonly onDamage: (message: string) => void,
  ) {
    this.window = { start: wanted[0].start, end: wanted[wanted.length - 1].end };
  }

  numbers(column: Column): Numbers {
    const { start, end } = this.window;
    const { source } = column;
    const values = new Float64Array(end - start);
    const constant = constantIn(column, this.group);
    if (constant === null) return { values, missing: new Uint8Array(end - start).fill(1) };
    if ('stride' in source) {
      return { values: values.map((_, i) => source.first + source.stride * (this.group.firstRow + start + i)) };
    }
    if (constant !== undefined || !isStored(source)) return { values: values.fill(Number(constant)) };

    const { element } = source;
    const { min, max } = this.group.chunks[source.index];
    const isSmall = typeof min === 'bigint' && typeof max === 'bigint' && min >= 0n && max < 2n ** 31n;
    let entries: ArrayLike<number> = [];
    let missing: Uint8Array | undefined;
    const lookUp = (page: Page) => {
      const found = new Float64Array(page.count);
      let at = 0;
      eachEntry(page, entries, (entry, times) => {
        if (times === 1) found[at] = entry;
        else found.fill(entry, at, at + times);
        at += times;
      });
      return found;
    };
    this.visit(column, source, {
      dictionary: (page) => (entries = toNumbers(valuesOf(page, element), element)),
      data(page, rows) {
        const found = usesDictionary(page) ? lookUp(page) : toNumbers(valuesOf(page, element, isSmall), element);
        const { nulls } = page;
        if (!nulls && rows.start >= start && rows.end <= end) return values.set(found, rows.start - start);
        if (nulls) missing ??= new Uint8Array(values.length);
        for (let row = rows.start, at = 0; row < Math.min(rows.end, end); row++) {
          const isNull = nulls?.[row - rows.start] === 1;
          if (row >= start && !isNull) values[row - start] = found[at];
          else if (row >= start && missing) missing[row - start] = 1;
          if (!isNull) at++;
        }
      },
      lost(rows) {
        missing ??= new Uint8Array(values.length);
        missing.fill(1, Math.max(0, rows.start - start), Math.max(0, rows.end - start));
      },
    });
    return { values, missing };
  }

  /** From the group's first row, which must be among those wanted, and at least to the last that is. */
  words(column: Column, words: Words): Stretches {
    const { source } = column;
    const all = new Stretches();
    const constant = constantIn(column, this.group);
    if (constant !== undefined) all.add(words.idOf(constant), this.group.rows);
    if ('stride' in source) for (const value of this.numbers(column).values) all.add(words.idOf(String(value)), 1);
    if (constant !== undefined || !isStored(source)) return all;

    const idsOf = (page: Page) =>
      toWords(valuesOf(page, source.element), source.element).map((word) => words.idOf(word));
    let entries: number[] = [];
    this.visit(column, source, {
      dictionary: (page) => (entries = idsOf(page)),
      data(page, rows) {
        const { nulls } = page;
        const addNulls = () => {
          while (all.rows < rows.end && nulls?.[all.rows - rows.start]) all.add(NULL, 1);
        };
        const add = (id: number, times: number) => {
          if (!nulls) return all.add(id, times);
          for (let i = 0; i < times; i++) {
            addNulls();
            all.add(id, 1);
          }
        };
        if (usesDictionary(page)) eachEntry(page, entries, add);
        else for (const id of idsOf(page)) add(id, 1);
        addNulls();
      },
      lost: (rows) => all.add(LOST, rows.end - all.rows),
    });
    return all;
  }

  private isWanted(rows: Span): boolean {
    return this.wanted.some(({ start, end }) => start < rows.end && rows.start < end);
  }

  private visit(column: Column, source: StoredSource, visitor: Visitor): void {
    const chunk = this.group.chunks[source.index];
    let lastLost: Span | undefined;
    let cause: unknown;
    const report = () => {
      if (!lastLost) return;
      const [first, last] = [lastLost.start + 1, lastLost.end].map((row) => this.group.firstRow + row);
      this.onDamage(`column "${column.name}" is damaged in rows ${first} to ${last}: ${faultOf(cause)}`);
    };
    const lose = (rows: Span, error: unknown) => {
      visitor.lost(rows);
      if (lastLost?.end === rows.start) {
        lastLost.end = rows.end;
      } else {
        report();
        lastLost = { ...rows };
        cause = error;
      }
    };
    for (const piece of this.pieces.get(column) ?? []) this.visitPiece(piece, chunk, source.depth, visitor, lose);
    report();
  }

  /** Whatever the bytes are, a failure to decode them is their damage. */
  private visitPiece(
    piece: Piece,
    { codec }: Chunk,
    depth: number,
    visitor: Visitor,
    lose: (rows: Span, error: unknown) => void,
  ): void {
    let row = piece.rows.start;
    try {
      for (const stored of storedPages(piece.bytes)) {
        if (stored.isDictionary) {
          visitor.dictionary(openPage(stored, codec, 0));
          continue;
        }
        const rows = { start: row, end: row + stored.count };
        if (rows.end > piece.rows.end) throw new Error('a page has more rows than its group');
        try {
          if (this.isWanted(rows)) visitor.data(openPage(stored, codec, depth), rows);
        } catch (error) {
          lose(rows, error);
        }
        row = rows.end;
        if (row === piece.rows.end) return;
      }
      if (row < piece.rows.end) throw new Error('its pages have too few rows');
    } catch (error) {
      // Without its dictionary, the pages of the pieces that follow fail by themselves.
      if (row < piece.rows.end) lose({ start: row, end: piece.rows.end }, error);
    }
  }
}
