/** What the local backend holds: the store's worker, the loader that feeds it, and what was appended. */
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { closedError } from '../base/signals.js';
import type { Platform } from '../core/platform.js';
import type { AppendedStep, ReadOptions } from '../protocol/loading.js';
import type { Guide } from '../protocol/sources.js';
import type { Catalog } from '../protocol/state.js';
import type { Entry, ListOptions, Origin } from '../sources/origin.js';
import { Attachments } from './attachments.js';
import { Changes } from './changes.js';
import { packNotes } from './facts.js';
import { Loader } from './loader.js';
import type { Pager } from './paging/pager.js';
import { softened } from './settings-files.js';
import { trackerTools } from './trackers/tools.js';
import type { Trackers } from './trackers/trackers.js';
import { type Lane, Pool, startLane } from './workers/pool.js';
import type { FileHeader } from './workers/service.js';

/** Sorts after any file of the same run. */
const APPENDED = '\u{10ffff}';
const CRASH = 'crash';

export class Holdings {
  readonly pool: Pool;
  readonly loader: Loader;
  readonly attachments: Attachments;
  readonly changes: Changes;
  /** Set once a file with random access has been opened. */
  pager: Pager | undefined;
  /** Set once another tracker's store has been opened. */
  trackers: Trackers | undefined;
  closed = false;
  /** For each run that was appended to, its file in the store. */
  private readonly appended = new Map<string, number>();
  /** Those that belong to no file. */
  private readonly ownProblems = new Map<string, Problem>();
  private lane: Lane | undefined;
  private known: { structure: number; catalog: Catalog } | undefined;
  /** The read that follows a crash of the store. */
  private recovery: Promise<void> | undefined;
  private nextFileId = 0;

  constructor(
    private readonly platform: Platform,
    private readonly memoryLimit: number,
    onChange: () => void,
  ) {
    this.changes = new Changes(onChange);
    this.pool = new Pool(platform, () => startLane(platform));
    this.loader = new Loader({
      pool: this.pool,
      prepare: () => platform.prepare(),
      store: () => this.store(),
      newFileId: () => this.nextFileId++,
      changes: this.changes,
      startPager: () => this.startPager(),
      startTrackers: () => this.startTrackers(),
      settle: async (signal) => {
        await this.trackers?.settle();
        await this.pager?.settle(signal);
      },
    });
    this.attachments = new Attachments(this.loader);
  }

  /** The store's worker, which starts on first use. */
  store(): Lane {
    if (this.closed) throw closedError();
    // A lane that could not load the core has ended without storing anything, and the next may succeed.
    if (!this.lane || this.lane.ended) {
      this.lane = startLane(this.platform, (error) => this.recover(error));
      this.lane.tell('createStore', this.memoryLimit);
    }
    return this.lane;
  }

  async add(origins: Origin[], memory: Entry[], options: ReadOptions, guide?: Guide): Promise<void> {
    // The workers start while the source is listed. A server may do the parsing.
    this.store();
    if (origins.every(({ url }) => !url?.startsWith('http'))) this.pool.lane();
    await this.loader.add(origins, memory, options, guide);
    await this.recovery;
  }

  async refresh(options: ReadOptions, listOptions?: ListOptions): Promise<void> {
    if (this.closed) throw closedError();
    await this.loader.refresh(options, listOptions);
    await this.recovery;
  }

  async remove(source: string): Promise<void> {
    if (this.closed) throw closedError();
    await this.loader.remove(source);
  }

  async append({ run, step, values, skipped, collided = [] }: AppendedStep): Promise<void> {
    const knownProblems = this.ownProblems.size;
    for (const tag of skipped) {
      const message = `the appended "${tag}" is not a single number, so it gives no point`;
      this.ownProblems.set(JSON.stringify([run, tag]), { kind: 'skipped', file: run, message });
    }
    for (const tag of collided) {
      const message = `the appended "${tag}" has two values, once nested keys are joined by "/"; the later is kept`;
      this.ownProblems.set(JSON.stringify([run, message]), { kind: 'skipped', file: run, message });
    }
    const store = this.store();
    const header: FileHeader | undefined = this.appended.has(run)
      ? undefined
      : { name: APPENDED, run, prefix: '', listed: true };
    const id = this.appended.get(run) ?? this.nextFileId++;
    this.appended.set(run, id);
    const numbers = Float64Array.from(values.values());
    const problems = await store.call('append', id, header, step, Date.now() / 1000, [...values.keys()], numbers);
    for (const { message } of problems) {
      this.ownProblems.set(JSON.stringify([run, message]), { kind: 'skipped', file: run, message });
    }
    // A step that goes back may change what is superseded in the run's other tags.
    this.changes.series.touch(run);
    if (this.ownProblems.size > knownProblems) this.changes.ofProblems();
    else this.changes.notify();
  }

  /** The same object for as long as no run or tag comes or goes. */
  async catalog(): Promise<Catalog> {
    const { known } = this;
    this.known = (await this.store().call('catalog', known?.structure)) ?? known;
    return this.known?.catalog ?? { runs: [], tags: [] };
  }

  problems(): Problem[] {
    const ofFiles = this.loader.files.flatMap((file) => [
      ...file.problems.map((problem) => softened(file.found, problem)),
      ...packNotes(file).flatMap((note) => note.problems),
    ]);
    return [...this.ownProblems.values(), ...ofFiles, ...this.loader.problems].map((problem) => ({ ...problem }));
  }

  close(): void {
    this.closed = true;
    this.loader.cancel(closedError());
    this.pool.close();
    this.trackers?.close();
    this.lane?.close();
  }

  private async startPager(): Promise<Pager> {
    const { Pager } = await import('./paging/pager.js');
    this.pager ??= new Pager({ ...this.lent(), memoryLimit: this.memoryLimit, refresh: () => this.refresh({}) });
    return this.pager;
  }

  private async startTrackers(): Promise<Trackers> {
    const { platform } = this;
    const [{ Trackers }, spawn] = await Promise.all([import('./trackers/trackers.js'), platform.forTrackers()]);
    if (this.closed) throw closedError();
    this.trackers ??= new Trackers(this.lent(), { ...platform, spawn }, this.loader.client, trackerTools());
    return this.trackers;
  }

  /** What the parts that load on first use get to work with. */
  lent() {
    const { loader, changes } = this;
    return { mounts: loader.mounts, changes, store: () => this.store(), newFileId: () => this.nextFileId++ };
  }

  /** The store's data went with its worker. Files are read again, once by itself and after that on `refresh`. */
  private recover(crash: Error): void {
    const again = this.ownProblems.has(CRASH);
    const remedy = again ? 'refresh to read the files again' : 'the files were read again';
    const lost = this.appended.size > 0 ? ', but appended points are lost' : '';
    const report = (outcome: string) => {
      this.ownProblems.set(CRASH, { kind: 'error', file: 'store', message: `${crash.message}; ${outcome}${lost}` });
      this.changes.series.touch();
      this.changes.ofFacts();
    };
    this.lane = undefined;
    this.pager = undefined;
    this.trackers?.close();
    this.trackers = undefined;
    this.known = undefined;
    this.appended.clear();
    this.loader.reset(again);
    report(remedy);
    if (again) return;
    this.recovery = this.loader.refresh({}).catch((error: unknown) => {
      report(`reading the files again stopped (${messageOf(error)})`);
    });
  }
}
