/** The backend that reads logs itself, on workers. */
import { unlessAborted } from '../base/collections.js';
import { closedError } from '../base/signals.js';
import type { Source } from '../base/source.js';
import type { Platform } from '../core/platform.js';
import type { Backend } from '../protocol/backend.js';
import type { AppendedStep, Loading, ReadOptions } from '../protocol/loading.js';
import type { Reply, Request } from '../protocol/queries.js';
import type { Revisions } from '../protocol/revisions.js';
import type { Guide, PlacedSource } from '../protocol/sources.js';
import type { Change } from '../protocol/state.js';
import type { Origin } from '../sources/origin.js';
import { resolveSource } from '../sources/resolve.js';
import type { Analysis } from './analysis/analysis.js';
import { isAnalysed } from './analysis/is-analysed.js';
import { answer, expectNames } from './answers.js';
import type { Found } from './found.js';
import { Holdings } from './holdings.js';
import { placedSources } from './mount.js';
import { expect } from './query.js';
import { StateKeeper } from './state.js';
import { Turns } from './turns.js';

/** WebAssembly can address 4 GiB, and queries need some of that. */
const DEFAULT_MEMORY_LIMIT = 3 * 2 ** 30;
/** A worker finishes what it was sent. This many keep it busy while the caller draws. */
const QUERIES_AT_ONCE = 16;

export interface Environment extends Platform {
  /** Where a string can name a path on disk. */
  openPath?: (path: string | URL) => Origin;
}

export class LocalBackend implements Backend, Loading<Source> {
  private readonly holdings: Holdings;
  private readonly keeper: StateKeeper;
  private readonly storeTurns = new Turns(QUERIES_AT_ONCE);
  /** Apart, so that a slow server's images do not hold up the charts. */
  private readonly fileTurns = new Turns(QUERIES_AT_ONCE);
  private analysis: Analysis | undefined;
  private readonly subscribers = new Set<() => void>();

  constructor(
    private readonly environment: Environment,
    memoryLimit = DEFAULT_MEMORY_LIMIT,
  ) {
    expect(memoryLimit > 0, 'memoryLimit', memoryLimit, 'a positive number of bytes');
    this.holdings = new Holdings(environment, memoryLimit, () => this.notify());
    this.keeper = new StateKeeper(this.holdings);
  }

  get isClosed(): boolean {
    return this.holdings.closed;
  }

  async *watch(signal: AbortSignal): AsyncGenerator<Change, void> {
    if (this.isClosed) throw closedError();
    const watched = {
      state: () => this.keeper.state(),
      revisions: this.holdings.changes.series,
      subscribe: (onChange: () => void) => this.subscribe(onChange),
      isReading: () => this.holdings.loader.progress !== undefined,
      isClosed: () => this.isClosed,
    };
    // Only a viewer watches.
    const { watchChanges } = await import('./watch.js');
    yield* watchChanges(watched, signal);
  }

  async query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    const turns = request.type === 'media' || request.type === 'attachment' ? this.fileTurns : this.storeTurns;
    const reply = turns.take(signal, () => this.queryNow(request));
    return unlessAborted(reply, signal);
  }

  /** A query that cannot be cancelled need not wait its turn. Its arguments are read now, and it keeps its order. */
  async queryNow<Asked extends Request>(request: Asked): Promise<Reply<Asked>> {
    if (!isAnalysed(request)) return this.fromLogs(request);
    const own = structuredClone(request);
    const { Analysis } = await import('./analysis/analysis.js');
    this.analysis ??= new Analysis(this.holdings.lent(), (part) => this.fromLogs(part));
    return this.analysis.answer(own);
  }

  private async fromLogs<Asked extends Request>(request: Asked): Promise<Reply<Asked>> {
    if (this.isClosed) throw closedError();
    const { holdings } = this;
    const { pager, trackers } = holdings;
    const fromStore = (part: Request) => answer(holdings, part);
    const ask = (own: Request) => (pager ? pager.answer(own, fromStore) : fromStore(own));
    return trackers ? trackers.answer(request, ask) : ask(request);
  }

  /** For `revisionOf` a request. */
  get revisions(): Revisions {
    return this.holdings.changes.series;
  }

  async add(source: Source, options: ReadOptions = {}, guide?: Guide): Promise<void> {
    const { origins, memory } = resolveSource(source, this.holdings.loader.client, this.environment.openPath);
    await this.holdings.add(origins, memory, options, guide);
  }

  addOrigin(origin: Origin, options: ReadOptions): Promise<void> {
    return this.holdings.add([origin], [], options);
  }

  /** From now on only these logs are held, which lets an export go through more than fits in memory. */
  focus(isWanted: (log: Found) => boolean, options: ReadOptions = {}): Promise<void> {
    return this.holdings.loader.focus(isWanted, options);
  }

  remove(source: string): Promise<void> {
    return this.holdings.remove(source);
  }

  placedSources(): PlacedSource[] {
    return placedSources(this.holdings.loader.mounts);
  }

  async append(step: AppendedStep): Promise<void> {
    expectNames(step.run, '');
    await this.holdings.append(step);
  }

  refresh(options: ReadOptions = {}): Promise<void> {
    return this.holdings.refresh(options);
  }

  poll(): Promise<void> {
    return this.holdings.refresh({}, { isPoll: true });
  }

  async setStepColumn(name: string | undefined): Promise<void> {
    const { loader } = this.holdings;
    if (name === loader.stepColumn) return;
    loader.stepColumn = name;
    await this.refresh();
  }

  cancel(): void {
    this.holdings.loader.cancel();
  }

  /** Unlike `watch`, it tells of every change at once, of closing too, and gathers nothing. */
  subscribe(onChange: () => void): () => void {
    // One function may subscribe twice.
    const subscription = () => onChange();
    this.subscribers.add(subscription);
    return () => {
      this.subscribers.delete(subscription);
    };
  }

  /** Ends the workers and frees the data. */
  close(): void {
    this.holdings.close();
    this.notify();
  }

  private notify(): void {
    for (const subscription of this.subscribers) {
      // A subscriber's error is its own, and must not stop a load.
      queueMicrotask(() => {
        if (this.subscribers.has(subscription)) subscription();
      });
    }
  }
}
