/** Keeps the store in step with the sources: lists them, and reads whatever is new. */
import { groupBy, inParallel, unlessAborted } from '../base/collections.js';
import { failure, messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import type { Progress } from '../protocol/data.js';
import type { ReadOptions } from '../protocol/loading.js';
import type { Guide } from '../protocol/sources.js';
import { newClient } from '../sources/clients.js';
import { type Entry, type Origin, withPrefix } from '../sources/origin.js';
import { Admission } from './admission.js';
import { LogFile } from './file.js';
import { type Found, runOf } from './found.js';
import { foundIn, freePrefix, isFolder, type Listed, listingOf, type Mount, type MountedSource } from './mount.js';
import { Surveyor } from './survey.js';
import type { Lane, Pool } from './workers/pool.js';

export interface LoaderHost {
  pool: Pool;
  prepare(): Promise<void>;
  store(): Lane;
  newFileId(): number;
  changed(): void;
}

const isAttachment = ({ format }: Found) => format.role === 'attachment';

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
      if (mounts.length > 0) this.host.changed();
      for (const mount of mounts) await this.sync(mount, signal, options.onProgress);
      await this.keepApart(signal, options.onProgress);
    });
  }

  refresh(options: ReadOptions): Promise<void> {
    return this.enqueue(options.signal, async (signal) => {
      for (const mount of this.mounts) {
        await Promise.all(mount.sources.map((source) => this.listAgain(source)));
        if (mount.sources.some(({ failure }) => !failure)) await this.sync(mount, signal, options.onProgress);
      }
      await this.keepApart(signal, options.onProgress);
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
      await this.survey(mount, neverAborted());
      this.host.changed();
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

  private async listAgain(source: MountedSource): Promise<void> {
    const { origin, listing: before, failure: failed } = source;
    try {
      source.listing = await origin.list();
      source.failure = undefined;
      // Only one of several can be open without having been listed.
      if (!before) source.nested ||= isFolder(source);
    } catch (error) {
      const cause = messageOf(error).replace(`${origin.name}: `, '');
      const file = origin.key === undefined ? source.name : origin.name;
      source.failure = { kind: 'error', file, message: before ? `${cause}; showing what was loaded` : cause };
    }
    if (source.failure?.message !== failed?.message) this.host.changed();
  }

  private before(mount: Mount): Mount[] {
    return this.mounts.filter(({ group }) => group < mount.group);
  }

  /** Some collisions show only after a read: a file may name its own runs, and an earlier source may gain one. */
  private async keepApart(signal: AbortSignal, onProgress: ReadOptions['onProgress']): Promise<void> {
    for (const mount of this.mounts.slice(1)) {
      const found = foundIn(mount).map((file) => ({ ...file, path: file.path.slice(mount.prefix.length) }));
      if (freePrefix(mount, found, this.before(mount)) !== mount.prefix) await this.sync(mount, signal, onProgress);
    }
  }

  private setProblems(mount: Mount, problems: Problem[]): void {
    if (JSON.stringify(problems) === JSON.stringify(mount.problems)) return;
    mount.problems = problems;
    this.host.changed();
  }

  /** Brings the mount's list of files up to date. */
  private async survey(mount: Mount, signal: AbortSignal): Promise<void> {
    const listing = listingOf(mount.sources);
    const stepColumn = this.stepColumn ?? mount.stepColumn ?? listing.stepColumn;
    if (!mount.surveyor || stepColumn !== mount.stepColumnInUse) mount.surveyor = new Surveyor(stepColumn, mount.alone);
    if (stepColumn !== mount.stepColumnInUse) {
      for (const file of mount.files.values()) if (file.found.format.usesStepColumn) file.forget();
    }
    mount.stepColumnInUse = stepColumn;
    mount.interval = listing.interval;

    const survey = await mount.surveyor.survey(listing.entries, signal, ({ path, size }) => {
      const file = mount.files.get(mount.prefix + path);
      return file?.couldGrowTo(size) ? { ...file.found, container: path } : undefined;
    });
    mount.prefix = freePrefix(mount, survey.found, this.before(mount));
    const { prefix } = mount;
    const found = survey.found.map((file) => ({
      ...file,
      path: prefix + file.path,
      container: prefix + file.container,
    }));
    this.setProblems(
      mount,
      withPrefix({ entries: [], problems: [...listing.problems, ...survey.problems] }, prefix).problems,
    );

    const attachments = found.filter(isAttachment);
    const describe = (files: Found[]) => files.map(({ path, size, modified }) => `${path} ${size} ${modified}`).join();
    if (describe(attachments) !== describe(mount.attachments)) {
      mount.attachments = attachments;
      this.host.changed();
    }
    const before = mount.files;
    mount.files = new Map();
    for (const log of found.filter((file) => !isAttachment(file))) {
      const known = before.get(log.path);
      // A log that has been replaced by settings is gone, and so are its points.
      const file = known?.found.format.role === log.format.role ? known : new LogFile(this.host.newFileId(), log);
      if (file === known) before.delete(log.path);
      file.found = log;
      mount.files.set(log.path, file);
    }
    for (const gone of before.values()) await this.host.store().call('removeFile', gone.id);
    if (before.size > 0) this.host.changed();
  }

  private async sync(mount: Mount, signal: AbortSignal, onProgress: ReadOptions['onProgress']): Promise<void> {
    const { pool } = this.host;
    await this.survey(mount, signal);
    const files = [...mount.files.values()];
    const stale = files.filter((file) => file.isStale);
    const totalBytes = stale.reduce((sum, file) => sum + file.unreadBytes, 0);
    const progress = { loadedBytes: 0, totalBytes, loadedFiles: 0, totalFiles: stale.length };
    const report = () => {
      this.progress = { ...progress };
      if (!signal.aborted) onProgress?.({ ...progress });
      this.host.changed();
    };
    if (stale.length === 0) return onProgress?.(progress);
    pool.sizeFor(totalBytes);
    const alone = files.filter((file) => file.found.format.role === 'log').length === 1;
    const waiting = new Set(stale);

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
      const prefix = alone || format.runs === 'own' ? mount.prefix : `${path}/`;
      await file.read({ pool, store: this.host.store(), signal, stepColumn: mount.stepColumnInUse, prefix, onData });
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
    } catch (error) {
      const { code } = error as { code?: string };
      const full = code === 'OUT_OF_MEMORY';
      const cause = signal.aborted ? 'loading was cancelled' : messageOf(error);
      waiting.forEach((file) => file.note(signal.aborted ? 'skipped' : 'error', `not read to its end: ${cause}`));
      // A crashed store reports itself, and a full one would only fill again.
      if (full) mount.interval = undefined;
      else if (code !== 'WORKER_CRASHED') throw error;
    } finally {
      this.progress = undefined;
      this.host.changed();
    }
  }
}
