/** Keeps the series that queries need in the store, and within a budget those that they needed last. */
import { groupBy, inParallel } from '../../base/collections.js';
import type { ReadRequest } from './source.js';
import type { PagedSeries } from './table.js';

export const pointsIn = (series: Iterable<PagedSeries>): number =>
  [...series].reduce((sum, { count }) => sum + count, 0);

/** In order, and each of at most `limit` points, unless one item has more. */
export function inShares<Item>(items: readonly Item[], limit: number, pointsOf: (item: Item) => number): Item[][] {
  const shares: Item[][] = [];
  let points = Infinity;
  for (const item of items) {
    const own = pointsOf(item);
    if (points + own > limit) {
      shares.push([]);
      points = 0;
    }
    shares[shares.length - 1].push(item);
    points += own;
  }
  return shares;
}

/** Decoded points take three times what they do in the store, so a large query is loaded in passes. */
const POINTS_IN_A_PASS = 1 << 21;
const TABLES_AT_ONCE = 8;

export const lacks = ({ loaded }: PagedSeries, times: boolean): boolean =>
  loaded === 'nothing' || (times && loaded === 'untimed');

export class SeriesCache {
  /** Those that are in the store or on their way, and not held. The least recently used comes first. */
  private readonly recent = new Set<PagedSeries>();
  private points = 0;
  private pointsInUse = 0;
  private readonly waiting = new Set<() => void>();

  constructor(
    readonly budget: number,
    /** A series turned out to bear on the catalog. */
    private readonly onHeld: () => void,
  ) {}

  /** Runs `work` while the store has these series, and at once if it has them already. */
  async using<Result>(series: readonly PagedSeries[], times: boolean, work: () => Promise<Result>): Promise<Result> {
    const added = () => pointsIn(series.filter(({ users, isHeld }) => users === 0 && !isHeld));
    const isReady = () => !series.some((one) => lacks(one, times));
    // One query may exceed the budget by itself, but not beside others.
    while (!isReady() && this.pointsInUse > 0 && this.pointsInUse + added() > this.budget) {
      await new Promise<void>((resolve) => this.waiting.add(resolve));
    }
    const points = added();
    this.pointsInUse += points;
    for (const one of series) {
      one.users++;
      this.touch(one);
    }
    try {
      if (!isReady()) await this.evict();
      while (series.some((one) => lacks(one, times) && !one.table.isDropped)) await this.loadSome(series, times);
      return await work();
    } finally {
      for (const one of series) one.users--;
      this.pointsInUse -= points;
      for (const wake of this.waiting) wake();
      this.waiting.clear();
    }
  }

  forget(series: PagedSeries): void {
    if (this.recent.delete(series)) this.points -= series.count;
  }

  private touch(series: PagedSeries): void {
    this.forget(series);
    if (series.isHeld) return;
    this.recent.add(series);
    this.points += series.count;
  }

  private async evict(): Promise<void> {
    const evicted: PagedSeries[] = [];
    for (const series of this.recent) {
      if (this.points <= this.budget) break;
      if (series.users > 0 || series.loading) continue;
      this.forget(series);
      if (!series.isHeld) evicted.push(series);
    }
    await Promise.all([...groupBy(evicted, ({ table }) => table)].map(([table, own]) => table.unload(own)));
  }

  /** Loads those that nobody is loading, or else waits for the others. If another query's load fails, this one tries. */
  private async loadSome(series: readonly PagedSeries[], times: boolean): Promise<void> {
    const lacking = series.filter((one) => lacks(one, times) && !one.table.isDropped);
    const free = lacking.filter(({ loading }) => !loading);
    if (free.length === 0) await Promise.all(lacking.flatMap(({ loading }) => loading ?? []));
    const held = free.filter(({ isHeld }) => isHeld).length;
    await loadSeries(free, POINTS_IN_A_PASS, { times });
    if (free.filter(({ isHeld }) => isHeld).length > held) this.onHeld();
  }
}

/** Marks them as being loaded, and loads them in passes of at most `limit` points. */
export async function loadSeries(series: readonly PagedSeries[], limit: number, request: ReadRequest): Promise<void> {
  const loadPass = (pass: PagedSeries[]) =>
    inParallel([...groupBy(pass, ({ table }) => table)], TABLES_AT_ONCE, ([table, own]) => table.load(own, request));
  const loadAll = async () => {
    const inOrder = series.toSorted((a, b) => a.table.id - b.table.id || a.index - b.index);
    try {
      for (const pass of inShares(inOrder, limit, ({ count }) => count)) await loadPass(pass);
    } finally {
      for (const one of series) one.loading = undefined;
    }
  };
  const loading = Promise.resolve().then(loadAll);
  const settled = Promise.allSettled([loading]);
  for (const one of series) one.loading = settled;
  return loading;
}
