/** One table, in one file or many: its series, and how their points get into the store. */
import { groupBy, inParallel } from '../../base/collections.js';
import type { Problem } from '../../base/problem.js';
import type { Kind } from '../../protocol/data.js';
import type { DeclaredRun } from '../workers/pages.js';
import type { Lane } from '../workers/pool.js';
import { alwaysRise, inLoggedOrder, joined, mayStartOver } from './order.js';
import { pace } from './pace.js';
import type { Columns, ColumnSource, Contents, ReadRequest } from './source.js';

export interface Part {
  path: string;
  source: ColumnSource;
  report(kind: Problem['kind'], message: string): void;
}

export interface PagedSeries {
  table: Table;
  /** Its place in the table's list. */
  index: number;
  run: string;
  tag: string;
  kind: Kind;
  /** What it weighs in the cache, in points. */
  count: number;
  /** Where its points are. */
  pieces: { part: Part; index: number }[];
  /** It is never evicted. */
  isHeld: boolean;
  /** What the store has of it. */
  loaded: 'nothing' | 'untimed' | 'all';
  /** Settles when a load that is under way has ended, and never rejects. */
  loading?: Promise<unknown>;
  /** How many queries need it just now. */
  users: number;
}

const FILES_AT_ONCE = 8;
/** Small series go to the store in one message. */
const POINTS_IN_A_MESSAGE = 1 << 19;

export class Table {
  readonly series: PagedSeries[] = [];
  /** By run and tag. A tag may have a series of each kind. */
  readonly runs = new Map<string, Map<string, PagedSeries[]>>();
  /** Its files have changed or gone, so a load that is still under way must not reach the store. */
  isDropped = false;
  private readonly repeats = new Map<string, number>();

  /** `id` is its file in the store. The parts come in the order of their rows. */
  constructor(
    readonly id: number,
    readonly parts: readonly Part[],
    private readonly store: Lane,
    nameOf: (run: string | undefined) => string,
  ) {
    for (const part of parts) {
      for (const { name, repeats } of part.source.runs ?? []) {
        this.tagsOf(nameOf(name));
        this.repeats.set(nameOf(name), repeats);
      }
      part.source.series.forEach(({ run, tag, kind = 'scalar', count, isHeld = false }, index) => {
        const series = this.seriesCalled(nameOf(run), tag, kind);
        series.pieces.push({ part, index });
        series.count += count;
        series.isHeld ||= isHeld;
      });
    }
  }

  private tagsOf(run: string): Map<string, PagedSeries[]> {
    const tags = this.runs.get(run) ?? new Map<string, PagedSeries[]>();
    this.runs.set(run, tags);
    return tags;
  }

  private seriesCalled(run: string, tag: string, kind: Kind): PagedSeries {
    const tags = this.tagsOf(run);
    const ofTag = tags.get(tag) ?? [];
    let series = ofTag.find((one) => one.kind === kind);
    if (!series) {
      const place = { table: this, index: this.series.length, run, tag, kind };
      series = { ...place, count: 0, pieces: [], isHeld: false, loaded: 'nothing', users: 0 };
      tags.set(tag, [...ofTag, series]);
      this.series.push(series);
    }
    return series;
  }

  /** Puts its series in the catalog, in place of whatever its file in the store had. */
  async declare(): Promise<void> {
    const [{ path, source }] = this.parts;
    const runs = Array.from(this.runs, ([run, tags]): DeclaredRun => {
      const series = [...tags.values()].flat().map(({ pieces: [{ part, index }] }) => part.source.series[index]);
      return { run, repeats: this.repeats.get(run), series };
    });
    await this.store.call('declare', this.id, path, source.stepName, runs);
  }

  async unload(series: readonly PagedSeries[]): Promise<void> {
    for (const one of series) one.loaded = 'nothing';
    const names = series.map(({ run, tag, kind }) => ({ run, tag, kind }));
    if (!this.isDropped) await this.store.call('fill', this.id, names);
  }

  async load(series: readonly PagedSeries[], request: ReadRequest): Promise<void> {
    const read = await this.read(series, request);
    /** Only their wall times can put these in order. */
    const disordered: PagedSeries[] = [];
    let ready = new Map<PagedSeries, Contents>();
    let points = 0;
    for (const one of series) {
      const contents = this.contentsOf(one, read.get(one) ?? [], request.times);
      read.delete(one);
      if (contents) ready.set(one, contents);
      else disordered.push(one);
      points += one.count;
      if (points >= POINTS_IN_A_MESSAGE) {
        await this.put(ready, request);
        ready = new Map();
        points = 0;
      }
      await pace(request.signal);
    }
    await this.put(ready, request);
    if (disordered.length > 0) await this.load(disordered, { signal: request.signal, times: true });
  }

  /** In the order in which it was logged. Nothing if that takes wall times, and they were not read. */
  private contentsOf(series: PagedSeries, pieces: Contents[], hasTimes: boolean): Contents | undefined {
    if (this.repeats.has(series.run)) return pieces[0];
    let columns = joined(pieces as Columns[]);
    if (pieces.length > 1 || !series.pieces[0].part.source.isInLoggedOrder) {
      if (!hasTimes && !alwaysRise(columns.steps)) return undefined;
      columns = inLoggedOrder(columns);
    }
    series.isHeld ||= mayStartOver(columns);
    return columns;
  }

  private async put(ready: Map<PagedSeries, Contents>, { times }: ReadRequest): Promise<void> {
    if (this.isDropped || ready.size === 0) return;
    const fillings = Array.from(ready, ([{ run, tag, kind }, contents]) => ({ run, tag, kind, contents }));
    // The store may run out of memory half way, with some of them emptied.
    for (const series of ready.keys()) series.loaded = 'nothing';
    const problems = await this.store.call('fill', this.id, fillings);
    for (const { kind, message } of problems) this.parts[0].report(kind, message);
    for (const series of ready.keys()) series.loaded = times ? 'all' : 'untimed';
  }

  /** For each series, the contents of its pieces, in order. */
  private async read(series: readonly PagedSeries[], request: ReadRequest): Promise<Map<PagedSeries, Contents[]>> {
    const results = new Map(series.map((one) => [one, [] as Contents[]]));
    const pieces = series.flatMap((one) => one.pieces.map((piece, place) => ({ ...piece, of: one, place })));
    const byPart = [...groupBy(pieces, ({ part }) => part)];
    await inParallel(byPart, FILES_AT_ONCE, async ([{ path, source }, wanted]) => {
      wanted.sort((a, b) => a.index - b.index);
      try {
        const indices = wanted.map(({ index }) => index);
        const read = await source.read(indices, request);
        wanted.forEach(({ of, place }, i) => ((results.get(of) ?? [])[place] = read[i]));
      } catch (error) {
        if (request.signal?.aborted) throw error;
        // Several reads may share one error, so it is not changed.
        const { name, code, message } = error as Error & { code?: string };
        throw Object.assign(new Error(`${path}: ${message}`, { cause: error }), { name, code });
      }
    });
    return results;
  }
}
