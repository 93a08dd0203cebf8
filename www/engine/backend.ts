/** The backend that reads logs itself, on workers. */
import { unlessAborted } from '../base/collections.js';
import { closedError } from '../base/signals.js';
import type { Source } from '../base/source.js';
import type { Platform } from '../core/platform.js';
import type { Backend } from '../protocol/backend.js';
import type { AppendedStep, Loading, ReadOptions } from '../protocol/loading.js';
import type { Reply, Request } from '../protocol/queries.js';
import type { Guide, PlacedSource } from '../protocol/sources.js';
import type { Change, State, Status } from '../protocol/state.js';
import type { Origin } from '../sources/origin.js';
import { resolveSource } from '../sources/resolve.js';
import { answer, expectNames } from './answers.js';
import { Holdings } from './holdings.js';
import { placedSources, sourceNames } from './mount.js';
import { problemsOf } from './problems.js';
import { expect } from './query.js';
import { factsOf } from './run-facts.js';
import { Turns } from './turns.js';
import { watchChanges } from './watch.js';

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
  private readonly storeTurns = new Turns(QUERIES_AT_ONCE);
  /** Apart, so that a slow server's images do not hold up the charts. */
  private readonly fileTurns = new Turns(QUERIES_AT_ONCE);
  private readonly subscribers = new Set<() => void>();

  constructor(
    private readonly environment: Environment,
    memoryLimit = DEFAULT_MEMORY_LIMIT,
  ) {
    expect(memoryLimit > 0, 'memoryLimit', memoryLimit, 'a positive number of bytes');
    this.holdings = new Holdings(environment, memoryLimit, () => this.notify());
  }

  get isClosed(): boolean {
    return this.holdings.closed;
  }

  async *watch(signal: AbortSignal): AsyncGenerator<Change, void> {
    if (this.isClosed) throw closedError();
    const watched = {
      state: () => this.state(),
      subscribe: (onChange: () => void) => this.subscribe(onChange),
      isReading: () => this.holdings.loader.progress !== undefined,
      isClosed: () => this.isClosed,
    };
    yield* watchChanges(watched, signal);
  }

  async query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    const turns = request.type === 'media' || request.type === 'attachment' ? this.fileTurns : this.storeTurns;
    const reply = turns.take(signal, () => this.queryNow(request));
    return unlessAborted(reply, signal);
  }

  /** A query that cannot be cancelled need not wait its turn. Its arguments are read now, and it keeps its order. */
  async queryNow<Asked extends Request>(request: Asked): Promise<Reply<Asked>> {
    if (this.isClosed) throw closedError();
    return answer(this.holdings, request);
  }

  async add(source: Source, options: ReadOptions = {}, guide?: Guide): Promise<void> {
    const { origins, memory } = resolveSource(source, this.holdings.loader.client, this.environment.openPath);
    await this.holdings.add(origins, memory, options, guide);
  }

  addOrigin(origin: Origin, options: ReadOptions): Promise<void> {
    return this.holdings.add([origin], [], options);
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

  private status(): Status {
    const { mounts, files, progress } = this.holdings.loader;
    return {
      sources: sourceNames(mounts),
      progress,
      interval: mounts.find((mount) => mount.interval)?.interval,
      hasTables: files.some((file) => file.found.format.usesStepColumn),
    };
  }

  private async state(): Promise<State | undefined> {
    const { holdings } = this;
    try {
      // First, so that a state which says that no read runs has all that was read.
      const status = this.status();
      const catalog = await holdings.catalog();
      const runs = catalog.runs.map(({ name }) => name);
      const facts = await factsOf(holdings, runs);
      const problems = await problemsOf(holdings);
      return { catalog, facts, problems, attachments: holdings.attachments.all(), status };
    } catch (error) {
      const { name, code } = error as { name?: string; code?: string };
      // A run has gone since the catalog was made.
      if (name === 'KeyError') return this.state();
      // A crashed store starts again and reports that itself, and closing ends the watch.
      if (code === 'WORKER_CRASHED' || code === 'CLOSED') return undefined;
      throw error;
    }
  }
}
