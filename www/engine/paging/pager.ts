/**
 * Formats with random access list their series at once, and give the points of each when a query needs them. This
 * loads with the first such file.
 */
import { groupBy, inParallel } from '../../base/collections.js';
import { failure, messageOf } from '../../base/errors.js';
import { count, formatBytes } from '../../base/format.js';
import { dirName } from '../../base/paths.js';
import type { Problem } from '../../base/problem.js';
import type { Request } from '../../protocol/queries.js';
import type { Outline } from '../../protocol/site.js';
import type { Changes } from '../changes.js';
import type { LogFile, ReadContext } from '../file.js';
import type { Found } from '../found.js';
import type { Mount } from '../mount.js';
import { fromOverviews } from '../site/overview.js';
import type { Lane } from '../workers/pool.js';
import { inShares, lacks, loadSeries, pointsIn, SeriesCache } from './cache.js';
import { type Need, needsOf } from './needs.js';
import { RangeCache } from './ranges.js';
import type { ColumnFormat } from './source.js';
import { type PagedSeries, type Part, Table } from './table.js';

export interface PagerHost {
  mounts: readonly Mount[];
  changes: Changes;
  memoryLimit: number;
  store(): Lane;
  newFileId(): number;
  refresh(): Promise<void>;
}

type Answer = (request: Request) => unknown;

/** A table as it stands in its mount. Its runs keep their prefix as other files come and go. */
interface Placed {
  table: Table;
  prefix: string;
}

/** The most that the store takes for one. */
const POINT_BYTES = 16;
const CACHE_POINTS = 12e6;
const RANGE_CACHE_BYTES = 64 << 20;
/** So few are read at once if they are at hand. Their damage and their repeats are then known from the start. */
const FEW_POINTS = 2e6;
/** A file whose series are mixed is decoded once for each pass. */
const HELD_POINTS_IN_A_PASS = 1 << 24;
const POINTS_AHEAD = 1 << 17;

const byName = new Intl.Collator('en', { numeric: true }).compare;

export class Pager {
  private readonly parts = new Map<LogFile, Part>();
  /** How many points each file has asked to hold. */
  private readonly reserved = new Map<LogFile, number>();
  /** By the group of their mount and their path. */
  private readonly placed = new Map<string, Placed>();
  /** Those whose held series have not been read yet. */
  private readonly unread = new Set<Table>();
  private tablesOfRuns = new Map<string, Table[]>();
  private readonly ranges = new RangeCache(RANGE_CACHE_BYTES);
  private readonly cache: SeriesCache;

  constructor(private readonly host: PagerHost) {
    const budget = Math.min(CACHE_POINTS, host.memoryLimit / POINT_BYTES / 2);
    this.cache = new SeriesCache(budget, () => host.changes.ofFacts());
  }

  /** Its series reach the catalog with `settle`, when the other files of its table are known too. */
  async open(file: LogFile, format: ColumnFormat, found: Found, context: ReadContext): Promise<void> {
    this.parts.delete(file);
    this.reserved.delete(file);
    const prefix = this.host.mounts.find(({ files }) => files.get(found.path) === file)?.prefix ?? '';
    const report = (kind: Problem['kind'], message: string) => {
      if (file.report(kind, message)) this.host.changes.ofFacts();
    };
    const source = await format.open(
      { ...found, path: found.path.slice(prefix.length) },
      {
        stepColumn: context.stepColumn,
        signal: context.signal,
        cache: this.ranges,
        report,
        reserve: (points, cure) => this.reserve(file, points, cure),
        onProgress: (share) => context.onData(share * (found.packedSize ?? found.size)),
      },
    );
    file.notes = source.note === undefined ? [] : [source.note];
    this.parts.set(file, { path: found.path, source, report });
  }

  private reserve(file: LogFile, points: number, cure: string): void {
    const others = [...this.reserved].reduce((sum, [other, held]) => sum + (other === file ? 0 : held), 0);
    const { memoryLimit } = this.host;
    if ((others + points) * POINT_BYTES > memoryLimit) {
      const besides = others > 0 ? ' besides the other files' : '';
      const need = `it needs ${formatBytes(points * POINT_BYTES)}${besides}`;
      throw failure('ValueError', 'LIMIT', `${need}, and the limit of memory is ${formatBytes(memoryLimit)}: ${cure}`);
    }
    this.reserved.set(file, points);
  }

  /** Brings the store in step with the files that are open now. */
  async settle(signal: AbortSignal): Promise<void> {
    const wanted = this.wantedTables();
    const store = this.host.store();
    const calls: Promise<unknown>[] = [];
    const touched: Table[] = [];
    for (const [key, { table }] of this.placed) {
      const parts = wanted.get(key)?.files.map((file) => this.parts.get(file));
      if (parts?.length === table.parts.length && parts.every((part, i) => part === table.parts[i])) continue;
      table.isDropped = true;
      table.series.forEach((series) => this.cache.forget(series));
      this.unread.delete(table);
      touched.push(table);
      if (parts) continue;
      this.placed.delete(key);
      calls.push(store.call('removeFile', table.id));
    }
    for (const [key, { files, ownRun, prefix }] of wanted) {
      const before = this.placed.get(key);
      if (before && !before.table.isDropped) continue;
      const placed = this.place(files, before?.table.id ?? this.host.newFileId(), ownRun, before?.prefix ?? prefix);
      this.placed.set(key, placed);
      this.unread.add(placed.table);
      touched.push(placed.table);
      calls.push(placed.table.declare());
    }
    if (touched.length > 0) {
      const tables = Array.from(this.placed.values(), ({ table }) => table);
      this.tablesOfRuns = new Map();
      for (const table of tables) {
        for (const run of table.runs.keys()) this.tablesOfRuns.set(run, [...(this.tablesOfRuns.get(run) ?? []), table]);
      }
      this.holdIfFew(tables);
      await Promise.all(calls);
      for (const table of touched) for (const run of table.runs.keys()) this.host.changes.series.touch(run);
      this.host.changes.ofFacts();
    }
    if (this.unread.size > 0) await this.readHeld(signal);
  }

  private wantedTables(): Map<string, { files: LogFile[]; ownRun: string; prefix: string }> {
    const wanted: ReturnType<Pager['wantedTables']> = new Map();
    const present = new Set<LogFile>();
    for (const { files, group, prefix, logCount } of this.host.mounts) {
      const paged = [...files.values()].filter((file) => file.found.format.columns);
      const opened = paged.filter((file) => this.parts.has(file));
      const tableOf = (file: LogFile) => this.parts.get(file)?.source.table ?? file.found.path.slice(prefix.length);
      const tables = groupBy(opened, tableOf);
      const isAlone = tables.size === 1 && paged.length === logCount;
      for (const [path, own] of tables) {
        // A site's runs go under its folder, as its logs' would.
        const folder = own[0].found.format.runs === 'own' ? dirName(path) : isAlone ? '' : path;
        wanted.set(`${group} ${prefix}${path}`, {
          files: own.sort((a, b) => byName(a.found.path, b.found.path)),
          ownRun: (prefix + path).replace(/\/$/, '') || '.',
          prefix: folder === '' ? prefix : `${prefix}${folder}/`,
        });
      }
      for (const file of opened) present.add(file);
    }
    for (const known of [this.parts, this.reserved]) {
      for (const file of known.keys()) if (!present.has(file)) known.delete(file);
    }
    return wanted;
  }

  private place(files: readonly LogFile[], id: number, ownRun: string, prefix: string): Placed {
    const nameOf = (run: string | undefined) => (run === undefined ? ownRun : prefix + run);
    const parts = files.flatMap((file) => this.parts.get(file) ?? []);
    files.forEach((file, i) => {
      const runs = new Set(parts[i].source.series.map(({ run }) => run));
      for (const run of runs) if (nameOf(run) !== file.found.path) file.namedRuns.add(nameOf(run));
    });
    return { table: new Table(id, parts, this.host.store(), nameOf), prefix };
  }

  private holdIfFew(tables: readonly Table[]): void {
    const total = tables.reduce((sum, { series }) => sum + pointsIn(series), 0);
    if (total > Math.min(FEW_POINTS, this.cache.budget)) return;
    for (const { parts, series } of this.unread) {
      if (parts.every(({ source }) => source.isAtHand)) for (const one of series) one.isHeld = true;
    }
  }

  private async readHeld(signal: AbortSignal): Promise<void> {
    const isDue = (series: PagedSeries) => series.isHeld && !series.loading && lacks(series, true);
    const tables = [...this.unread];
    const total = tables.reduce((sum, { series }) => sum + pointsIn(series.filter(isDue)), 0);
    await inParallel(tables, total > HELD_POINTS_IN_A_PASS ? 1 : 8, async (table) => {
      const due = table.series.filter(isDue);
      try {
        await loadSeries(due, HELD_POINTS_IN_A_PASS, { times: true, signal });
      } catch (error) {
        if (signal.aborted || (error as { code?: string }).code === 'WORKER_CRASHED') throw error;
        // A query that needs one of them tries again.
        table.parts[0].report('error', `not read to its end: ${messageOf(error)}`);
      }
      this.unread.delete(table);
    });
    if (total > 0) this.host.changes.ofFacts();
  }

  private find(needs: readonly Need[]): PagedSeries[] {
    const inTables = ({ run, tag }: Need) =>
      (this.tablesOfRuns.get(run) ?? []).flatMap((table) => table.runs.get(run)?.get(tag) ?? []);
    return [...new Set(needs.flatMap(inTables))];
  }

  /** The series that follow this one in its file, which mostly share its pages. */
  private following({ table, index, pieces, count }: PagedSeries): PagedSeries[] {
    const ahead = [];
    let points = count;
    for (let next = index + 1; table.series[next]?.pieces[0].part === pieces[0].part; next++) {
      points += table.series[next].count;
      if (points > Math.min(POINTS_AHEAD, this.cache.budget)) break;
      ahead.push(table.series[next]);
    }
    return ahead;
  }

  /** A site that has been published again has lost its earlier files, so its manifest is read again. */
  async answer(request: Request, answer: Answer): Promise<unknown> {
    const series = this.find(needsOf(request).items.flat());
    if (series.length === 0) return answer(request);
    // The caller may change its arguments while this waits.
    const own = structuredClone(request);
    try {
      return await this.answerFromPages(own, answer);
    } catch (error) {
      if ((error as { code?: string }).code !== 'SITE_FILE') throw error;
      await this.host.refresh();
      if (series.some(({ table }) => table.isDropped)) return this.answerFromPages(own, answer);
      throw error;
    }
  }

  /** Has `answer` reply while the store has the request's series, or to parts of the request in turn. */
  private async answerFromPages(request: Request, answer: Answer): Promise<unknown> {
    const { items, times, goesOn } = needsOf(request);
    const series = this.find(items.flat());
    if (series.some((one) => lacks(one, times))) {
      const outlined = await fromOverviews(request, () => Promise.all(items.map((item) => this.outlineOf(item))));
      if (outlined) return outlined;
      const points = pointsIn(series.filter(({ isHeld }) => !isHeld));
      const inParts = points > this.cache.budget && items.length > 1 && this.answerInShares(request, items, answer);
      if (inParts) return inParts;
      this.expectRoom(points);
      if (goesOn && series.length === 1) series.push(...this.following(series[0]));
    }
    const isCurrent = () => !series.some(({ table }) => table.isDropped);
    const reply = await this.cache.using(series, times, async () => isCurrent() && { value: await answer(request) });
    if (!reply) return this.answerFromPages(request, answer);
    const source = request.type === 'media' ? series.at(0)?.pieces[0].part.source : undefined;
    return source?.sample ? source.sample(reply.value as Uint8Array) : reply.value;
  }

  private async outlineOf(needs: readonly Need[]): Promise<Outline | undefined> {
    const [series, other] = this.find(needs).filter(({ kind }) => kind === 'scalar');
    const piece = series && !other ? series.pieces[0] : undefined;
    return piece?.part.source.outline?.(piece.index);
  }

  /** Nothing for a request that needs all its series at once. */
  private answerInShares(request: Request, items: Need[][], answer: Answer): Promise<unknown> | undefined {
    const shares = inShares([...items.keys()], this.cache.budget / 2, (i) => pointsIn(this.find(items[i])));
    if (request.type === 'packSeries') {
      return this.answerFromPages({ ...request, series: request.series.slice(0, shares[0].length) }, answer);
    }
    if (request.type !== 'summarize' && request.type !== 'scores') return undefined;
    const inTurn = async () => {
      const replies = [];
      for (const share of shares) {
        replies.push(await this.answerFromPages({ ...request, lines: share.map((i) => request.lines[i]) }, answer));
      }
      return replies.flat();
    };
    return inTurn();
  }

  private expectRoom(points: number): void {
    const { memoryLimit } = this.host;
    if ((points * POINT_BYTES) / 2 <= memoryLimit) return;
    const message = `this needs ${count(points, 'point')}, and the limit of memory is ${formatBytes(memoryLimit)}`;
    throw failure('ValueError', 'OUT_OF_MEMORY', `${message}; choose fewer runs`);
  }
}
