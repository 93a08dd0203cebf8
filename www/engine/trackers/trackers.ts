/** Keeps the store of points in step with other trackers' stores. This loads with the first of those. */
import { groupBy, unlessAborted } from '../../base/collections.js';
import { failure } from '../../base/errors.js';
import type { Problem } from '../../base/problem.js';
import type { Platform } from '../../core/platform.js';
import { encodeNote, type PackNote } from '../../protocol/pack.js';
import type { Request } from '../../protocol/queries.js';
import type { Changes } from '../changes.js';
import type { LogFile, ReadContext } from '../file.js';
import type { Mount } from '../mount.js';
import type { Lane, Pool } from '../workers/pool.js';
import { answerForFormerRuns, type Former } from './former-runs.js';
import { readReferred } from './media.js';
import { nameAll, nameFor } from './names.js';
import { type KeptRun, KeptRuns } from './runs.js';
import type { Follower, RunDescription, StoreEntry, StoreFiles, TrackerLane } from './store-format.js';
import type { TrackerTools } from './tools.js';
import { trackerPool } from './workers.js';

export interface TrackersHost {
  mounts: readonly Mount[];
  changes: Changes;
  store(): Lane;
  newFileId(): number;
}

interface Opened {
  mount: Mount;
  prefix: string;
  follower: Follower;
  files: StoreFiles;
  runs: KeptRuns;
  problems: Problem[];
}

const MAX_PROBLEMS = 500;

/** The paths are those of the mount's listing, without its prefix. */
function filesOf({ found }: LogFile, prefix: string): StoreFiles {
  const path = found.path.slice(prefix.length);
  return { path, parts: found.parts ?? [{ ...found, path }], media: found.media ?? [] };
}

export class Trackers {
  private readonly opened = new Map<LogFile, Opened>();
  private readonly pool: Pool<TrackerLane>;
  /** By name, the key of each run. */
  private keys = new Map<string, string>();
  private former = new Map<string, Former>();
  private hasNewRuns = false;
  /** Of the stores that are being read. */
  private unreadBytes = 0;

  constructor(
    private readonly host: TrackersHost,
    platform: Platform,
    private readonly client: number,
    private readonly tools: TrackerTools,
  ) {
    this.pool = trackerPool(platform, tools);
  }

  /** Resolves to whether all of the store could be read. */
  async read(file: LogFile, { signal, onData }: ReadContext): Promise<boolean> {
    const { size } = file.found;
    const unread = file.unreadBytes;
    const store = (file.isFollowed && this.opened.get(file)) || (await this.open(file));
    store.files = filesOf(file, store.prefix);
    const problems: Problem[] = [];
    let isWhole = true;
    const reading = {
      runs: store.runs,
      pool: this.pool,
      tools: this.tools,
      signal,
      report: (problem: Problem) => void problems.push({ ...problem, file: store.prefix + problem.file }),
      retryLater: () => void (isWhole = false),
      onProgress: (share: number) => onData(size - unread * (1 - share)),
    };
    file.isFollowed = false;
    this.unreadBytes += unread;
    this.pool.sizeFor(this.unreadBytes);
    try {
      await this.untilAborted(store.follower.read(store.files, reading), signal);
      file.isFollowed = true;
      return isWhole;
    } finally {
      this.unreadBytes -= unread;
      this.tell(file, store, [...problems, ...store.runs.problems].slice(0, MAX_PROBLEMS));
    }
  }

  /** Drops the stores that have gone, and gives the runs their final names. */
  async settle(): Promise<void> {
    for (const [file, { mount, runs }] of this.opened) {
      if (this.host.mounts.includes(mount) && mount.files.get(file.found.path) === file) continue;
      this.opened.delete(file);
      this.hasNewRuns = true;
      await runs.dropAll();
    }
    if (!this.hasNewRuns) return;
    this.keys = new Map();
    this.former = new Map();
    for (const [mount, stores] of groupBy(this.opened, ([, { mount }]) => mount)) {
      await this.nameRuns(mount, new Map(stores));
    }
    this.hasNewRuns = false;
  }

  /** Has `ask` reply, for the runs' present names, and puts an image's bytes in the place of its path. */
  async answer(request: Request, ask: (request: Request) => Promise<unknown>): Promise<unknown> {
    const reply = await answerForFormerRuns(request, this.former, ask);
    if (request.type !== 'media') return reply;
    const run = typeof request.run === 'string' ? request.run : request.run.run;
    const holders = [...this.opened].filter(([file]) => file.namedRuns.has(run));
    const stores = holders.map(([, { files, prefix }]) => ({ media: files.media, prefix }));
    return readReferred(reply as Uint8Array, stores, this.tools);
  }

  close(): void {
    this.pool.close();
  }

  /** Ends the workers' requests to hosts if the signal aborts. A listener for each store would pass for a leak in Node. */
  private async untilAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
    const own = new AbortController();
    await this.pool.withRequests(this.client, own.signal, async () => {
      await Promise.allSettled([unlessAborted(work, signal)]);
      if (signal.aborted) own.abort();
      await work;
    });
  }

  private async open(file: LogFile): Promise<Opened> {
    const { found } = file;
    const mount = this.host.mounts.find(({ files }) => files.get(found.path) === file);
    const format = await (found.format as StoreEntry).store?.load();
    if (!mount || !format) throw failure('Error', 'INTERNAL', `${found.path} is no open store`);
    await this.opened.get(file)?.runs.dropAll();
    const { prefix } = mount;
    const runs = new KeptRuns(
      {
        ...this.host,
        batchOf: (records) => this.pool.lane().call('batchOf', records),
        nameOf: (run, current) => this.nameForNow(run, prefix, current),
      },
      found.path,
    );
    runs.hasNewFacts = true;
    const store = { mount, prefix, follower: format.store.follow(), files: filesOf(file, prefix), runs, problems: [] };
    this.opened.set(file, store);
    return store;
  }

  private nameForNow(run: RunDescription, prefix: string, current: string | undefined): string {
    // A nested run's name depends on its parent's.
    if (current !== undefined && run.parent !== undefined) return current;
    const key = prefix + run.key;
    const name = nameFor(run, prefix, undefined, { has: (name) => (this.keys.get(name) ?? key) !== key });
    this.keys.set(name, key);
    return name;
  }

  private async nameRuns(mount: Mount, stores: Map<LogFile, Opened>): Promise<void> {
    const kept = [...stores.values()].flatMap(({ runs }) => [...runs.byKey.values()]);
    const others = [...mount.files.values()].filter((file) => !stores.has(file) && file.found.format.role === 'log');
    const taken = others.flatMap((file) => [this.tools.runOf(file.found), ...file.namedRuns]);
    const descriptions = kept.map(({ description }) => description);
    const names = nameAll(descriptions, mount.prefix, taken);
    for (const [key, name] of names) this.keys.set(name, mount.prefix + key);
    for (const [file, store] of stores) {
      const rename = (run: KeptRun) => store.runs.rename(run, names.get(run.description.key) ?? run.name);
      await Promise.all([...store.runs.byKey.values()].map(rename));
      this.tell(file, store, store.problems);
    }
    for (const { description, name } of kept) {
      for (const [run, { key, tags }] of description.formerRuns ?? []) {
        const pointsIn = key === undefined ? name : (names.get(key) ?? name);
        this.former.set(mount.prefix + run, { partOf: name, pointsIn, tags: new Map(tags) });
      }
    }
  }

  /** Puts the store's facts and problems where the engine has those of a report. */
  private tell(file: LogFile, store: Opened, problems: Problem[]): void {
    if (!store.runs.hasNewFacts && JSON.stringify(problems) === JSON.stringify(store.problems)) return;
    this.hasNewRuns ||= store.runs.hasNewFacts;
    store.runs.hasNewFacts = false;
    store.problems = problems;
    const listed = [...store.runs.byKey.values()].filter(({ description }) => !description.isUnlisted);
    const runs: PackNote['runs'] = listed.map(({ name, description: { hparams = {}, facts } }) => ({
      name: name.slice(store.prefix.length),
      hparams,
      tracker: { ...facts, isWithheld: !file.found.format.store?.isPublic },
      layout: [],
      secondary: false,
    }));
    file.notes = [encodeNote({ runs, problems })];
    file.namedRuns.clear();
    for (const { name } of listed) file.namedRuns.add(name);
    this.host.changes.ofFacts();
  }
}
