/** Everything that a worker can be asked to do. Each is given one job: parsing, or keeping the store. */
import type { Store } from '../../../build/logs/glue.js';
import { logsCore, logsModule } from '../../core/logs.js';
import type { Curves, Distribution, Kind, LineSummary, Score, Series } from '../../protocol/data.js';
import type { SeriesToPack } from '../../protocol/pack.js';
import type { Catalog } from '../../protocol/state.js';
import { type Location, readRange } from '../../sources/bytes.js';
import { resumeRequests, stopRequests } from '../../sources/clients.js';
import { provideGunzip } from '../../sources/inflate.js';
import { provideCrc32 } from '../../sources/member.js';
import { checksumOf, extendCrc32 } from '../archives/checksum.js';
import { gunzip } from '../archives/gunzip.js';
import { storedFacts } from './facts.js';
import { packEnd, packSeries, packStart } from './pack.js';
import { declare, type DeclaredRun, fill, type Filling } from './pages.js';
import { hasAnchors, type Job, parse, type Parsers, type Piece, type ReadProblem } from './parse.js';
import { type Place, reread } from './reread.js';
import { attempt, budgetFor, type Need } from './supply.js';

export interface Payload {
  shape: number[];
  numbers: Float64Array;
  strings: string[];
  labels: string[];
}

/** What the store needs to start a file. */
export interface FileHeader {
  /** A run's files are read in the order of these. */
  name: string;
  /** The run of points that name none. */
  run: string;
  /** Goes before the runs that the file itself names. */
  prefix: string;
  /** Whether its run exists even while it has no points. */
  listed: boolean;
}

export function createService(parsers?: () => Parsers) {
  provideCrc32(extendCrc32);
  provideGunzip(gunzip);
  const jobs = new Map<number, AsyncGenerator<Piece, Piece>>();
  let store: Store;
  let memoryLimit: number;

  return {
    /** Starts a job, or with none given goes on with it. */
    async parse(id: number, job?: Job): Promise<Piece> {
      const pieces = jobs.get(id) ?? parse(job as Job, parsers?.());
      jobs.delete(id);
      const { value, done } = await pieces.next();
      if (!done) jobs.set(id, pieces);
      return value;
    },
    async abandon(id: number): Promise<void> {
      await jobs.get(id)?.return({ batches: [], runs: [] });
      jobs.delete(id);
    },
    stopRequests,
    resumeRequests,
    hasAnchors,
    checksumOf,
    readRange,
    reread,
    async readMedia(location: Location, place: Place, image: boolean, sample: number): Promise<Uint8Array> {
      const payload = await readRange(location, place.offset, place.offset + place.length);
      return logsCore().mediaSample(payload, place.checksum, place.index, image, sample);
    },

    createStore(limit: number): void {
      store = new (logsCore().Store)(limit);
      memoryLimit = limit;
    },
    /** With a header, the file starts empty. */
    ingest(id: number, header: FileHeader | undefined, batches: Uint8Array[], isCheapToReread = false): ReadProblem[] {
      if (header) store.openFile(id, header.name, header.run, header.prefix, header.listed);
      store.setBudget(id, budgetFor(isCheapToReread, memoryLimit));
      return batches.flatMap((batch) => store.ingest(id, batch) as ReadProblem[]);
    },
    declare: (id: number, path: string, stepName: string | undefined, runs: DeclaredRun[]) =>
      declare(store, id, path, stepName, runs),
    fill: (id: number, fillings: Filling[]) => fillings.flatMap((filling) => fill(store, id, filling)),
    moveFile: (id: number, run: string) => store.moveFile(id, run),
    removeFile: (id: number) => store.removeFile(id),
    append(
      id: number,
      header: FileHeader | undefined,
      step: number,
      time: number,
      tags: string[],
      values: Float64Array,
    ): ReadProblem[] {
      if (header) store.openFile(id, header.name, header.run, header.prefix, header.listed);
      return store.append(id, step, time, tags, values) as ReadProblem[];
    },
    /** Nothing if the caller's is still current. */
    catalog(known?: number): { structure: number; catalog: Catalog } | undefined {
      const structure = store.structure();
      return structure === known ? undefined : { structure, catalog: store.catalog() as Catalog };
    },
    scalars: (member: object) => store.series(member, 'scalar') as Series<Float64Array>,
    records: (need: Need, member: object) =>
      attempt(store, need, () => store.series(member, need.kind) as Series<Payload[]>),
    tally: (run: string) => store.tally(run),
    tagsChangedSince: (run: string, tally: Float64Array) => store.tagsChangedSince(run, tally) as string[] | undefined,
    media: (member: object, kind: Kind, index: number, sample: number, step?: number) =>
      store.media(member, kind, index, sample, step) as Uint8Array | Place | undefined,
    facts: (runs: string[]) => runs.map((run) => storedFacts(store, run)),
    curves: (query: object) => store.curves(query) as Curves,
    summarize: (query: object) => store.summarize(query) as LineSummary[],
    scores: (query: object) => store.scores(query) as Score[],
    distribution: (need: Need, member: object, bins: number, everyPoint: boolean) =>
      attempt(store, need, () => store.distribution(member, bins, everyPoint) as Distribution),
    packStart,
    /** `need` is that of the first. */
    packSeries: (need: Need, series: readonly SeriesToPack[]) => attempt(store, need, () => packSeries(store, series)),
    packEnd,
    memoryBytes: () => logsModule.memoryBytes(),

    dispose: () => store?.free(),
  };
}

export type Service = ReturnType<typeof createService>;
