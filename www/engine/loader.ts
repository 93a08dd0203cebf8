/** Keeps the store in step with the sources: lists them, and reads whatever is new. */
import { groupBy, inParallel, unlessAborted } from '../base/collections.js';
import { failure, messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import type { Progress } from '../protocol/data.js';
import type { ReadOptions } from '../protocol/loading.js';
import type { Guide } from '../protocol/sources.js';
import { newClient } from '../sources/clients.js';
import type { Entry, ListOptions, Origin } from '../sources/origin.js';
import { Admission } from './admission.js';
import type { Changes } from './changes.js';
import type { LogFile, ReadContext } from './file.js';
import { hasGrownALittle, readNotingChanges, touchRunsOf } from './file-changes.js';
import { type Found, runOf } from './found.js';
import { foundIn, freePrefix, isFolder, type Listed, type Mount, type MountedSource } from './mount.js';
import { surveyChanges, type SurveyContext, surveyMount } from './mount-survey.js';
import type { Pager } from './paging/pager.js';
import type { Trackers } from './trackers/trackers.js';
import type { Lane, Pool } from './workers/pool.js';

export interface LoaderHost {
  pool: Pool;
  prepare(): Promise<void>;
  store(): Lane;
  newFileId(): number;
  changes: Changes;
  /** Neither is there until a file needs it. */
  startPager(): Promise<Pager>;
  startTrackers(): Promise<Trackers>;
  /** Brings those two in step with the files that are open now. */
  settle(signal: AbortSignal): Promise<void>;
}

const BRIEF_READ = 8 << 20;

/** One that cannot be listed becomes a problem, unless none can. */
async function listAll(origins: readonly Origin[]): Promise<Listed[]> {
  const results = await Promise.allSettled(origins.map((origin) => origin.list()));
  if (results.length > 0 && results.every((result) => result.status === 'rejected')) throw results[0].reason;
  return results.map((result, i) => {
    const origin = origins[i];
    if (result.status === 'fulfilled') return { origin, listing: result.value };
    return { origin, failure: { kind: 'error', file: origin.name, message: messageOf(result.reason) } };
  });
}

export class Loader {
  /** Whose requests to hosts these are. */
  readonly client = newClient();
  readonly mounts: Mount[] = [];
  /** Set while a read runs. */
  progress: Progress | undefined;
  /** Overrides every mount's step column. */
  stepColumn: string | undefined;
  /** Logs that it refuses are not read, and leave the store if they were. */
  private isWanted: (log: Found) => boolean = () => true;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly reads = new Set<AbortController>();

  constructor(private readonly host: LoaderHost) {}

  get files(): LogFile[] {
    return this.mounts.flatMap((mount) => [...mount.files.values()]);
  }

  /** Those of listing and surveying. */
  get problems(): Problem[] {
    return this.mounts.flatMap(({ sources, problems }) => [
      ...sources.flatMap(({ failure }) => failure ?? []),
      ...problems,
    ]);
  }

  add(origins: Origin[], memory: Entry[], options: ReadOptions, guide?: Guide): Promise<void> {
    return this.enqueue(options.signal, async (signal) => {
      await this.host.prepare();
      const added = await listAll(origins);
      signal.throwIfAborted();
      const admission = new Admission(this.mounts, this.host.pool, signal, guide);
      await admission.admitBytes(memory);
      await admission.admit(added);
      const mounts = this.mounts.filter((mount) => admission.touched.has(mount));
      for (const mount of mounts) mount.stepColumn = options.stepColumn ?? mount.stepColumn;
      for (const mount of mounts) mount.surveyed = undefined;
      if (mounts.length > 0) this.host.changes.ofProblems();
      for (const mount of mounts) await this.sync(mount, signal, options.onProgress);
      await this.keepApart(signal, options.onProgress);
    });
  }

  refresh(options: ReadOptions, listOptions?: ListOptions): Promise<void> {
    return this.enqueue(options.signal, async (signal) => {
      const { facts } = this.host.changes;
      for (const mount of this.mounts) {
        await Promise.all(mount.sources.map((source) => this.listAgain(source, listOptions)));
        if (mount.sources.some(({ failure }) => !failure)) await this.sync(mount, signal, options.onProgress);
      }
      if (facts !== this.host.changes.facts) await this.keepApart(signal, options.onProgress);
    });
  }

  remove(name: string): Promise<void> {
    return this.enqueue(undefined, async () => {
      const mount = this.mounts.find(({ sources }) => sources.some((source) => source.name === name));
      if (!mount)
        throw failure('KeyError', 'UNKNOWN_SOURCE', `there is no source "${name}"; expected one of sources()`);
      mount.sources = mount.sources.filter((source) => source.name !== name);
      if (mount.sources.length === 0) this.mounts.splice(this.mounts.indexOf(mount), 1);
      // Its files are no longer listed, so this drops them. Stopping half way would leave runs that have no source.
      await surveyMount(mount, this.surveyContext(mount, neverAborted()));
      await this.host.settle(neverAborted());
      this.host.changes.ofFacts();
    });
  }

  /** From now on only these logs are held. Nothing is listed again. */
  focus(isWanted: (log: Found) => boolean, options: ReadOptions): Promise<void> {
    this.isWanted = isWanted;
    return this.enqueue(options.signal, async (signal) => {
      for (const mount of this.mounts) {
        mount.surveyed = undefined;
        await this.sync(mount, signal, options.onProgress);
      }
    });
  }

  /** Stops every read, running or waiting. */
  cancel(reason?: unknown): void {
    this.reads.forEach((controller) => controller.abort(reason));
  }

  /** After the store was lost, every file is unread. `pause` also ends automatic refreshes until one is asked for. */
  reset(pause: boolean): void {
    this.files.forEach((file) => file.forget());
    if (!pause) return;
    for (const mount of this.mounts) mount.interval = undefined;
  }

  /** Reads run one after another. A cancelled one rejects at once, and winds down before the next starts. */
  private enqueue(outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const abort = () => controller.abort(outer?.reason);
    outer?.addEventListener('abort', abort);
    if (outer?.aborted) abort();
    this.reads.add(controller);
    const done = this.queue.then(() => {
      signal.throwIfAborted();
      return this.host.pool.withRequests(this.client, signal, () => work(signal));
    });
    // A failure goes to this read's caller, and does not stop the next read.
    this.queue = Promise.allSettled([done]).then(() => {
      this.reads.delete(controller);
      outer?.removeEventListener('abort', abort);
    });
    return unlessAborted(done, signal);
  }

  private async listAgain(source: MountedSource, options: ListOptions | undefined): Promise<void> {
    const { origin, listing: before, failure: failed } = source;
    try {
      source.listing = await origin.list(options);
      source.failure = undefined;
      // Only one of several can be open without having been listed.
      if (!before) source.nested ||= isFolder(source);
    } catch (error) {
      const cause = messageOf(error).replace(`${origin.name}: `, '');
      const file = origin.key === undefined ? source.name : origin.name;
      source.failure = { kind: 'error', file, message: before ? `${cause}; showing what was loaded` : cause };
    }
    if (source.failure?.message !== failed?.message) this.host.changes.ofProblems();
  }

  private before(mount: Mount): Mount[] {
    return this.mounts.filter(({ group }) => group < mount.group);
  }

  /** Some collisions show only after a read: a file may name its own runs, and an earlier source may gain one. */
  private async keepApart(signal: AbortSignal, onProgress: ReadOptions['onProgress']): Promise<void> {
    for (const mount of this.mounts.slice(1)) {
      const found = foundIn(mount).map((file) => ({ ...file, path: file.path.slice(mount.prefix.length) }));
      if (freePrefix(mount, found, this.before(mount)) === mount.prefix) continue;
      mount.surveyed = undefined;
      await this.sync(mount, signal, onProgress);
    }
  }

  private surveyContext(mount: Mount, signal: AbortSignal): SurveyContext {
    const { host, stepColumn } = this;
    const { changes } = host;
    const remove = async (file: LogFile) => {
      await host.store().call('removeFile', file.id);
      touchRunsOf(file, changes);
    };
    const newFileId = () => host.newFileId();
    return { changes, signal, stepColumn, earlier: this.before(mount), isWanted: this.isWanted, newFileId, remove };
  }

  private async sync(mount: Mount, signal: AbortSignal, onProgress: ReadOptions['onProgress']): Promise<void> {
    const { pool, changes } = this.host;
    const context = this.surveyContext(mount, signal);
    if (!(await surveyChanges(mount, context))) await surveyMount(mount, context);
    const files = [...mount.files.values()];
    const stale = files.filter((file) => file.isStale);
    const totalBytes = stale.reduce((sum, file) => sum + file.unreadBytes, 0);
    const progress = { loadedBytes: 0, totalBytes, loadedFiles: 0, totalFiles: stale.length };
    // Following a training is no load to show, and what is there meanwhile is not partial.
    const isBrief = totalBytes <= BRIEF_READ && stale.every(hasGrownALittle);
    const report = () => {
      if (!signal.aborted) onProgress?.({ ...progress });
      if (isBrief) return;
      this.progress = { ...progress };
      changes.notify();
    };
    if (stale.length === 0) {
      await this.host.settle(signal);
      return onProgress?.(progress);
    }
    pool.sizeFor(totalBytes);
    const waiting = new Set(stale);

    const openColumns: ReadContext['openColumns'] = async (...args) => (await this.host.startPager()).open(...args);
    const readStore: ReadContext['readStore'] = async (...args) => (await this.host.startTrackers()).read(...args);
    const read = async (file: LogFile) => {
      signal.throwIfAborted();
      const { size, packedSize, path, format } = file.found;
      const unread = file.unreadBytes;
      let counted = 0;
      const count = (bytes: number) => {
        progress.loadedBytes += Math.max(0, bytes - counted);
        counted = Math.max(counted, bytes);
      };
      const onData = (offset: number) => {
        // How far a compressed file has come is not known.
        count(packedSize === undefined ? Math.min(unread, offset - (size - unread)) : 0);
        report();
      };
      const prefix = mount.logCount === 1 || format.runs === 'own' ? mount.prefix : `${path}/`;
      const stepColumn = mount.stepColumnInUse ?? file.found.stepColumn;
      const reading = { pool, store: this.host.store(), signal, stepColumn, prefix, onData, openColumns, readStore };
      await readNotingChanges(file, reading, changes);
      waiting.delete(file);
      count(unread);
      progress.loadedFiles++;
      report();
    };
    try {
      report();
      // A run's files go in order, since a tag's kind may be given only in the first.
      await inParallel(
        [...groupBy(stale, (file) => runOf(file.found)).values()],
        totalBytes / stale.length > 4 << 20 ? 2 : 12,
        async (run) => {
          for (const file of run) await read(file);
        },
      );
      await this.host.settle(signal);
    } catch (error) {
      const { code } = error as { code?: string };
      const full = code === 'OUT_OF_MEMORY';
      const cause = signal.aborted ? 'loading was cancelled' : messageOf(error);
      waiting.forEach((file) => file.note(signal.aborted ? 'skipped' : 'error', `not read to its end: ${cause}`));
      changes.ofFacts();
      // A crashed store reports itself, and a full one would only fill again.
      if (full) mount.interval = undefined;
      else if (code !== 'WORKER_CRASHED') throw error;
    } finally {
      this.progress = undefined;
      changes.notify();
    }
  }
}
