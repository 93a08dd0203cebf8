/** Lists a file's series and where their rows are, from the footer and as few pages as possible. */
import { OPENING_POINTS } from '../../protocol/parquet-index.js';
import type { OpenContext } from '../paging/source.js';
import { type Cells, constantIn, NULL, nullsIn, type Stretches } from './cells.js';
import type { ParquetFile } from './file.js';
import type { Column, Group } from './footer.js';
import { Keys, MAX_SERIES, tooManySeries } from './keys.js';
import type { Shape } from './shape.js';

/** The values of one column in the rows of one key. */
export interface Located {
  key: number;
  column: Column;
  count: number;
  /** Ascending. */
  groups: Group[];
}

/** Where keys change more often than this, in rows, they are decoded again for each read and not remembered. */
const SHORT_STRETCH = 32;
const UNSORTED = 'its rows are not sorted by tag, so it is read whole; write it again with ORDER BY tag, run, step';

export class Scan {
  readonly keys: Keys;
  /** In the order of their first rows. */
  readonly series: Located[] = [];
  /** By group, where they are few enough to remember. */
  readonly stretches = new Map<Group, Stretches>();
  /** The rows of its tags are so mixed that reading one is reading all. */
  isScattered = false;
  /** For each column of values, by key. */
  private readonly located: Located[][];
  private readonly rowsOfKeys: number[] = [];
  private tagChanges = 0;
  private untagged = 0;

  constructor(
    private readonly file: ParquetFile,
    private readonly shape: Shape,
    private readonly values: readonly Column[],
    private readonly context: OpenContext,
  ) {
    this.keys = new Keys(shape, file.footer);
    this.located = values.map(() => []);
  }

  async run(): Promise<void> {
    const { file, context } = this;
    const { groups } = file.footer;
    const indexed = this.keys.fromIndex(file.footer);
    if (indexed) {
      for (const group of groups) {
        this.stretches.set(group, indexed[group.index]);
        this.count(group, indexed[group.index]);
      }
    } else {
      const wants = groups.map((group) => ({ group, columns: this.columnsToScan(group) }));
      await file.each(wants, context, (cells, { columns }) => this.scan(cells, columns));
    }
    if (this.untagged > 0) {
      context.report('skipped', `skipped ${this.untagged} of its rows, whose "${this.shape.tag?.name}" is missing`);
    }
  }

  /** Where a column has nulls and the group several keys, only its pages say which of them have values. */
  private columnsToScan(group: Group): Column[] {
    const { superseded } = this.shape;
    const hasOneKey = this.keys.columns.every((column) => constantIn(column, group) !== undefined);
    const isInDoubt = (column: Column) => {
      const nulls = nullsIn(column, group);
      return nulls === undefined || (nulls > 0 && nulls < group.rows && !hasOneKey);
    };
    const flags = superseded && constantIn(superseded, group) !== '0' ? [superseded] : [];
    return [...this.keys.columns, ...flags, ...this.values.filter(isInDoubt)];
  }

  private scan(cells: Cells, fetched: readonly Column[]): void {
    const { group } = cells;
    const { keys, tagChanges } = this.keys.decode(cells);
    if (keys.ids.length <= Math.max(SHORT_STRETCH, group.rows / SHORT_STRETCH)) this.stretches.set(group, keys);
    this.tagChanges += tagChanges;
    // Past the first few thousand, since a sorted file may begin with many short series.
    const rows = group.firstRow + group.rows;
    if (!this.isScattered && this.tagChanges > 4096 + rows / SHORT_STRETCH) {
      this.isScattered = true;
      this.context.reserve(this.file.footer.rows, UNSORTED);
    }
    const { superseded } = this.shape;
    const flags = superseded && fetched.includes(superseded) ? cells.numbers(superseded).values : undefined;
    if (superseded && !this.isScattered) this.noteStartsOver(keys, flags);
    this.count(group, keys, (column) => (fetched.includes(column) ? cells.numbers(column).missing : undefined));
  }

  private noteStartsOver({ ids, ends }: Stretches, superseded: Float64Array | undefined): void {
    ids.forEach((key, i) => {
      if (key < 0) return;
      const start = ends[i - 1] ?? 0;
      const before = this.rowsOfKeys[key] ?? 0;
      const opening = Math.min(ends[i], start + Math.max(0, OPENING_POINTS - before));
      if (superseded?.subarray(start, opening).includes(1)) this.keys.list[key].startsOver = true;
      this.rowsOfKeys[key] = before + ends[i] - start;
    });
  }

  private count(group: Group, { ids, ends }: Stretches, missingIn?: (column: Column) => Uint8Array | undefined): void {
    for (let i = 0; i < ids.length; i++) if (ids[i] === NULL) this.untagged += ends[i] - (ends[i - 1] ?? 0);
    this.values.forEach((column, place) => {
      const nulls = nullsIn(column, group) ?? 0;
      if (nulls === group.rows) return;
      const missing = missingIn?.(column);
      for (let i = 0, start = 0; i < ids.length; start = ends[i++]) {
        let count = ends[i] - start;
        if (missing) for (let row = start; row < ends[i]; row++) count -= missing[row];
        else if (ids.length === 1) count -= nulls;
        if (ids[i] < 0 || count <= 0) continue;
        const series = (this.located[place][ids[i]] ??= this.addSeries(ids[i], column));
        series.count += count;
        if (series.groups.at(-1) !== group) series.groups.push(group);
      }
    });
  }

  private addSeries(key: number, column: Column): Located {
    if (this.series.length === MAX_SERIES) throw tooManySeries();
    const series = { key, column, count: 0, groups: [] };
    this.series.push(series);
    return series;
  }
}
