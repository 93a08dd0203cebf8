/** Which rows belong together: those of one run, and in a long table of one tag. */
import { failure } from '../../base/errors.js';
import type { ParquetIndex } from '../../protocol/parquet-index.js';
import { type Cells, LOST, NULL, Stretches, Words } from './cells.js';
import type { Column, Footer } from './footer.js';
import type { Shape } from './shape.js';

export interface Key {
  run: string | undefined;
  tag: string | undefined;
  startsOver: boolean;
}

export const MAX_SERIES = 1_000_000;

export const tooManySeries = (): Error =>
  failure('ValueError', 'LIMIT', 'it is over the limit of 1,000,000 pairs of run and tag; select fewer');

const isIndexOf = (list: unknown[]) => (index: number) => Number.isInteger(index) && index >= 0 && index < list.length;

/** Nothing if it is of a later version or does not fit the file. The pages then say the same, only more slowly. */
function parsedIndex({ index: json, rows: total }: Footer): ParquetIndex | undefined {
  if (json === undefined) return undefined;
  try {
    const index = JSON.parse(json) as ParquetIndex;
    const { version, runs, tags, run, tag, rows, startsOver } = index;
    const isValid =
      version === 1 &&
      [...runs, ...tags].every((name) => typeof name === 'string') &&
      [run, tag].every(({ length }) => length === rows.length) &&
      run.every(isIndexOf(runs)) &&
      tag.every(isIndexOf(tags)) &&
      startsOver.every(isIndexOf(rows)) &&
      rows.every((count) => Number.isInteger(count) && count > 0) &&
      rows.reduce((sum, count) => sum + count, 0) === total;
    return isValid ? index : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return undefined;
    throw error;
  }
}

export class Keys {
  readonly list: Key[] = [];
  readonly columns: Column[];
  private readonly runs = new Words();
  private readonly tags: Words;
  /** By the numbers of a tag and of a run, each plus one. */
  private readonly known: number[][] = [];

  constructor(
    private readonly shape: Shape,
    { isExport }: Footer,
  ) {
    this.tags = new Words(isExport);
    this.columns = [shape.run ?? [], shape.tag ?? []].flat();
  }

  private idOf(run: number, tag: number): number {
    if (run === LOST || tag === LOST) return LOST;
    if (tag === NULL && this.shape.tag) return NULL;
    const ofTag = (this.known[tag + 1] ??= []);
    if (ofTag[run + 1] === undefined) {
      if (this.list.length === MAX_SERIES) throw tooManySeries();
      ofTag[run + 1] = this.list.length;
      this.list.push({ run: this.runs.list[run], tag: this.tags.list[tag], startsOver: false });
    }
    return ofTag[run + 1];
  }

  /** The keys of a group's rows, and how often the tag changes among them. A row with no tag has `NULL`. */
  decode(cells: Cells): { keys: Stretches; tagChanges: number } {
    const wordsOf = (column: Column | undefined, words: Words) => {
      if (column) return cells.words(column, words);
      const none = new Stretches();
      none.add(NULL, cells.group.rows);
      return none;
    };
    const runs = wordsOf(this.shape.run, this.runs);
    const tags = wordsOf(this.shape.tag, this.tags);
    const keys = new Stretches();
    for (let run = 0, tag = 0; run < runs.ids.length && tag < tags.ids.length;) {
      const end = Math.min(runs.ends[run], tags.ends[tag]);
      keys.add(this.idOf(runs.ids[run], tags.ids[tag]), end - keys.rows);
      if (runs.ends[run] === end) run++;
      if (tags.ends[tag] === end) tag++;
    }
    return { keys, tagChanges: tags.ids.length - 1 };
  }

  /** The keys of every group, if the footer has an export's index. */
  fromIndex(footer: Footer): Stretches[] | undefined {
    const index = parsedIndex(footer);
    if (!index) return undefined;
    const runs = index.runs.map((run) => this.runs.idOf(run));
    const tags = index.tags.map((tag) => this.tags.idOf(tag));
    const ids = index.rows.map((_, i) => this.idOf(runs[index.run[i]], tags[index.tag[i]]));
    for (const i of index.startsOver) if (ids[i] >= 0) this.list[ids[i]].startsOver = true;
    let next = 0;
    let taken = 0;
    return footer.groups.map((group) => {
      const keys = new Stretches();
      while (keys.rows < group.rows) {
        const rows = Math.min(index.rows[next] - taken, group.rows - keys.rows);
        keys.add(ids[next], rows);
        taken += rows;
        if (taken < index.rows[next]) continue;
        next++;
        taken = 0;
      }
      return keys;
    });
  }
}
