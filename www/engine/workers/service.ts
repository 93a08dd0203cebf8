/** Everything that a worker can be asked to do. Each is given one role: parsing, the store, or the panels' tasks. */
import type { Packer, Store } from '../../../build/core.js';
import { failure } from '../../base/errors.js';
import { logsCore } from '../../core/logs.js';
import { memoryBytes } from '../../core/whole.js';
import type { Curves, Distribution, JsonValue, Kind, Layout, LineSummary, Series } from '../../protocol/data.js';
import type { Catalog } from '../../protocol/state.js';
import type { TaskContext, TaskTable } from '../../protocol/task.js';
import { type Location, readRange } from '../../sources/bytes.js';
import { hasAnchors, type Job, parse, type Piece, type ReadProblem } from './parse.js';

export interface Payload {
  shape: number[];
  numbers: Float64Array;
  strings: string[];
}

export interface MediaPlace {
  file: number;
  offset: number;
  length: number;
  checksum: number;
  index: number;
}

/** What the store needs to start a file: its name, its run, the prefix of runs that it names, and whether it is listed. */
export type FileHeader = [name: string, run: string, prefix: string, listed: boolean];

export type TaskFiles = Map<string, { location: Location; size: number; version: string }>;

const MAX_ATTACHMENT_BYTES = 2 ** 31 - 1;

/** Only the viewer has `tasks`, which keeps them out of the library's download. */
export function createService(tasks: TaskTable = {}) {
  const jobs = new Map<number, AsyncGenerator<Piece, Piece>>();
  const packers = new Map<number, Packer>();
  let store: Store;
  let files: TaskFiles = new Map();

  function packer(id: number): Packer {
    const found = packers.get(id) ?? new (logsCore().Packer)();
    packers.set(id, found);
    return found;
  }

  const context: TaskContext = {
    read(path) {
      const file = files.get(path);
      if (!file) throw failure('KeyError', 'NOT_FOUND', `${path} is no longer there`);
      if (file.size > MAX_ATTACHMENT_BYTES && file.size < Infinity)
        throw failure('ValueError', 'LIMIT', `${path} is over the limit of 2 GiB`);
      return readRange(file.location, 0, Math.min(file.size, MAX_ATTACHMENT_BYTES));
    },
    version: (path) => files.get(path)?.version ?? '',
  };

  return {
    /** Starts a job, or with none given goes on with it. */
    async parse(id: number, job?: Job): Promise<Piece> {
      const pieces = jobs.get(id) ?? parse(job as Job);
      jobs.delete(id);
      const { value, done } = await pieces.next();
      if (!done) jobs.set(id, pieces);
      return value;
    },
    async abandon(id: number): Promise<void> {
      await jobs.get(id)?.return({ batches: [] });
      jobs.delete(id);
    },
    hasAnchors,
    async readMedia(location: Location, place: MediaPlace, image: boolean, sample: number): Promise<Uint8Array> {
      const payload = await readRange(location, place.offset, place.offset + place.length);
      return logsCore().mediaSample(payload, place.checksum, place.index, image, sample);
    },

    createStore: (limit: number) => void (store = new (logsCore().Store)(limit)),
    /** With a header, the file starts empty. */
    ingest(id: number, header: FileHeader | undefined, batches: Uint8Array[]): ReadProblem[] {
      if (header) store.openFile(id, ...header);
      return batches.flatMap((batch) => store.ingest(id, batch) as ReadProblem[]);
    },
    removeFile: (id: number) => store.removeFile(id),
    append(
      id: number,
      header: FileHeader | undefined,
      step: number,
      time: number,
      tags: string[],
      values: Float64Array,
    ): void {
      if (header) store.openFile(id, ...header);
      store.append(id, step, time, tags, values);
    },
    /** Nothing if the caller's is still current. */
    catalog(known?: number): { structure: number; catalog: Catalog } | undefined {
      const structure = store.structure();
      return structure === known ? undefined : { structure, catalog: store.catalog() as Catalog };
    },
    series: (run: string, tag: string, kind: Kind, repeat?: number) =>
      store.series(run, tag, kind, repeat) as Series<Float64Array | Payload[]>,
    media: (run: string, tag: string, kind: Kind, index: number, sample: number) =>
      store.media(run, tag, kind, index, sample) as Uint8Array | MediaPlace | undefined,
    facts: (runs: string[]) =>
      runs.map((run) => ({
        hparams: store.hparams(run) as [string, JsonValue][],
        layout: store.layout(run) as Layout,
      })),
    curves: (query: object) => store.curves(query) as Curves,
    summarize: (query: object) => store.summarize(query) as LineSummary[],
    distribution: (run: string, tag: string, bins: number) => store.distribution(run, tag, bins) as Distribution,
    packRun: (id: number, run: string) => packer(id).run(run),
    packSeries: (id: number, run: string, tag: string, kind: Kind, media: Uint8Array[][]) =>
      packer(id).series(store, run, tag, kind, media),
    finishPack(id: number, note: string): Uint8Array {
      const finished = packer(id);
      packers.delete(id);
      return finished.finish(note);
    },
    memoryBytes,

    /** `changed` replaces the files that tasks can read. */
    task(changed: TaskFiles | undefined, name: string, args: unknown[]): unknown {
      files = changed ?? files;
      return tasks[name](context, ...(args as never[]));
    },

    /** Only needed in the calling thread, where there is no worker to end. */
    dispose: () => store?.free(),
  };
}

export type Service = ReturnType<typeof createService>;
