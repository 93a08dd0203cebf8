/** Keeps the store in step with the sources: lists them, and reads whatever is new. */
import { groupBy, inParallel, unlessAborted } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import type { Progress } from '../protocol/data.js';
import type { ReadOptions } from '../protocol/loading.js';
import {
  baseName,
  combine,
  type Entry,
  isSideFolder,
  type Listing,
  type Origin,
  unusedName,
  withPrefix,
} from '../sources/origin.js';
import { withoutSideFiles } from '../sources/side-files.js';
import { LogFile } from './file.js';
import { isMarked } from './formats/registry.js';
import { type Found, runOf } from './found.js';
import { Surveyor } from './survey.js';
import type { Lane, Pool } from './workers/pool.js';

/** What one call of `add` opened. */
export interface Mount {
  origin: Origin;
  folder?: string;
  /** Keeps its runs apart from those of earlier mounts. Chosen when it is first listed. */
  prefix?: string;
  stepColumn?: string;
  surveyor?: Surveyor;
  /** The step column that `surveyor` and the files were read with. */
  stepColumnInUse?: string;
  interval?: number;
  files: Map<string, LogFile>;
  attachments: Found[];
  problems: Problem[];
}

export interface LoaderHost {
  pool: Pool;
  prepare(): Promise<void>;
  store(): Lane;
  newFileId(): number;
  changed(): void;
}

const isAttachment = ({ format }: Found) => format.role === 'attachment';
/** Files in memory come by no walk of folders, which would have left these out. */
const isSearched = ({ path, direct }: Entry) => direct || !path.split('/').some(isSideFolder);
const mountOf = (origin: Origin): Mount => ({ origin, files: new Map(), attachments: [], problems: [] });

export class Loader {
  mounts: Mount[] = [];
  /** Set while a read runs. */
  progress: Progress | undefined;
  /** Overrides every mount's step column. */
  stepColumn: string | undefined;
  private readonly memory = new Map<string, Entry>();
  private readonly memoryMount: Mount = {
    ...mountOf({ name: 'memory', list: () => Promise.resolve({ entries: [...this.memory.values()], problems: [] }) }),
    prefix: '',
  };
  private queue: Promise<unknown> = Promise.resolve();
  private readonly reads = new Set<AbortController>();

  constructor(private readonly host: LoaderHost) {}

  get files(): LogFile[] {
    return this.mounts.flatMap((mount) => [...mount.files.values()]);
  }

  add(origins: Origin[], memory: Entry[], options: ReadOptions): Promise<void> {
    return this.enqueue(options.signal, async (signal) => {
      await this.host.prepare();
      const mounts = [];
      if (memory.length > 0) {
        memory.filter(isSearched).forEach((entry) => this.memory.set(entry.path, entry));
        mounts.push(this.memoryMount);
      }
      if (origins.length > 0) {
        const origin = combine(origins);
        mounts.push(this.mounts.find((mount) => origin.key && mount.origin.key === origin.key) ?? mountOf(origin));
      }
      for (const mount of mounts) {
        mount.stepColumn = options.stepColumn ?? mount.stepColumn;
        const listing = withoutSideFiles(await mount.origin.list());
        signal.throwIfAborted();
        await this.sync(this.place(mount, listing), listing, signal, options.onProgress);
      }
    });
  }

  refresh(options: ReadOptions): Promise<void> {
    return this.enqueue(options.signal, async (signal) => {
      for (const mount of this.mounts) {
        let listing: Listing;
        try {
          listing = withoutSideFiles(await mount.origin.list());
        } catch (error) {
          const message = `${messageOf(error).replace(`${mount.origin.name}: `, '')}; showing what was loaded`;
          const others = mount.problems.filter(({ file }) => file !== mount.origin.name);
          this.setProblems(mount, [{ kind: 'error', file: mount.origin.name, message }, ...others]);
          continue;
        }
        await this.sync(mount, listing, signal, options.onProgress);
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
      return work(signal);
    });
    // A failure goes to this read's caller, and does not stop the next read.
    this.queue = Promise.allSettled([done]).then(() => {
      this.reads.delete(controller);
      outer?.removeEventListener('abort', abort);
    });
    return unlessAborted(done, signal);
  }

  /** Admits a new mount. A folder that is opened again takes the place of its earlier self. */
  private place(mount: Mount, { folder, entries }: Listing): Mount {
    if (this.mounts.includes(mount)) return mount;
    // No two files have the same marked name, whereas any folder may hold a metrics.csv.
    const sharesLog = ({ files, prefix }: Mount) =>
      entries.some(({ path }) => isMarked(baseName(path)) && files.has(prefix + path));
    const earlier = this.mounts.find(
      (other) => other.folder === folder && !other.origin.key && other !== this.memoryMount && sharesLog(other),
    );
    if (earlier && mount !== this.memoryMount) {
      earlier.origin = mount.origin;
      earlier.surveyor = undefined;
      return earlier;
    }
    this.mounts.push(mount);
    mount.folder = folder;
    return mount;
  }

  private choosePrefix(mount: Mount, found: Found[]): string {
    const others = this.mounts.flatMap((other) => [
      ...Array.from(other.files.values(), (file) => file.found),
      ...other.attachments,
    ]);
    const taken = new Set(others.map(runOf));
    const collides = (prefix: string) => found.some((file) => taken.has(runOf({ ...file, path: prefix + file.path })));
    return collides('') ? `${unusedName(mount.folder ?? 'added', (name) => collides(`${name}/`))}/` : '';
  }

  private setProblems(mount: Mount, problems: Problem[]): void {
    if (JSON.stringify(problems) === JSON.stringify(mount.problems)) return;
    mount.problems = problems;
    this.host.changed();
  }

  /** Brings the mount's list of files up to date. */
  private async survey(mount: Mount, listing: Listing, signal: AbortSignal): Promise<void> {
    const stepColumn = this.stepColumn ?? mount.stepColumn ?? listing.stepColumn;
    if (!mount.surveyor || stepColumn !== mount.stepColumnInUse) mount.surveyor = new Surveyor(stepColumn);
    if (stepColumn !== mount.stepColumnInUse) {
      for (const file of mount.files.values()) if (file.found.format.usesStepColumn) file.forget();
    }
    mount.stepColumnInUse = stepColumn;
    mount.interval = listing.interval;

    const survey = await mount.surveyor.survey(listing.entries, signal, ({ path, size }) => {
      const file = mount.files.get((mount.prefix ?? '') + path);
      return file?.couldGrowTo(size) ? { ...file.found, container: path } : undefined;
    });
    mount.prefix ??= this.choosePrefix(mount, survey.found);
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

  private async sync(
    mount: Mount,
    listing: Listing,
    signal: AbortSignal,
    onProgress: ReadOptions['onProgress'],
  ): Promise<void> {
    const { pool } = this.host;
    await this.survey(mount, listing, signal);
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
      const prefix = alone || format.runs === 'own' ? (mount.prefix ?? '') : `${path}/`;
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
