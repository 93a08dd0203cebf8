/** `Logs`: a loader that feeds the store worker, and queries that ask it. */
import { failure, messageOf } from '../../base/errors.js';
import type { Problem } from '../../base/problem.js';
import type { Platform } from '../../core/platform.js';
import { Attachments } from '../../engine/attachments.js';
import { fileFacts, packNotes } from '../../engine/facts.js';
import { Loader } from '../../engine/loader.js';
import type { LogsOptions, ReadOptions } from '../../engine/options.js';
import { expect, expectWhole, toQuery } from '../../engine/query.js';
import { closedError, Lane, Pool } from '../../engine/workers/lane.js';
import type { FileHeader, Payload } from '../../engine/workers/service.js';
import type { Center, CurveOptions, Kind, LineSpec, Series } from '../../protocol/data.js';
import type { Catalog, RunFacts } from '../../protocol/state.js';
import { resolveSource } from '../../sources/resolve.js';
import type { Source } from '../../sources/source.js';
import { extractAndRewrapMetrics, flattenMetrics } from '../metrics.js';
import { INTERNALS, type Internals } from './internals.js';
import type { Logs } from './types.js';
import { toNumber, toPrCurve, toText } from './values.js';

/** WebAssembly can address 4 GiB, and queries need some of that. */
const DEFAULT_MEMORY_LIMIT = 3 * 2 ** 30;
/** Sorts after any file of the same run. */
const APPENDED = '\u{10ffff}';

export class LogsOnWorkers implements Logs {
  // Private fields would break under the proxies that Vue and others wrap objects in.
  private readonly pool: Pool;
  private readonly loader: Loader;
  private readonly attachments: Attachments;
  private readonly subscribers = new Set<() => void>();
  private readonly appended = new Map<string, number>();
  private readonly ownProblems = new Map<string, Problem>();
  private readonly memoryLimit: number;
  private lane: Lane | undefined;
  private known: { structure: number; catalog: Catalog } | undefined;
  /** The read that follows a crash of the store. */
  private recovery: Promise<void> | undefined;
  private ids = 0;
  private closed = false;

  constructor(
    private readonly platform: Platform,
    { memoryLimit = DEFAULT_MEMORY_LIMIT }: LogsOptions = {},
  ) {
    expect(memoryLimit > 0, 'memoryLimit', memoryLimit, 'a positive number of bytes');
    this.memoryLimit = memoryLimit;
    this.pool = new Pool(platform);
    this.loader = new Loader({
      pool: this.pool,
      prepare: () => platform.prepare(),
      store: () => this.store,
      newFileId: () => this.ids++,
      changed: () => this.changed(),
    });
    this.attachments = new Attachments(() => this.loader.mounts.map((mount) => mount.attachments));
  }

  static async open(platform: Platform, source: Source, options?: ReadOptions & LogsOptions): Promise<Logs> {
    const logs = new LogsOnWorkers(platform, options);
    try {
      await logs.add(source, options);
      return logs;
    } catch (error) {
      await logs.close();
      throw error;
    }
  }

  private get store(): Lane {
    this.assertOpen();
    if (!this.lane) {
      this.lane = new Lane(this.platform, (error) => this.recover(error));
      this.lane.call('createStore', this.memoryLimit).catch(() => undefined);
    }
    return this.lane;
  }

  private assertOpen(): void {
    if (this.closed) throw closedError();
  }

  /** The store's data went with its worker. Files are read again, once by itself and after that on `refresh`. */
  private recover(error: Error): void {
    const again = this.ownProblems.has('crash');
    const lost = this.appended.size > 0 ? ', but appended points are lost' : '';
    const message = `${messageOf(error)}; ${again ? 'refresh to read the files again' : 'the files were read again'}${lost}`;
    this.ownProblems.set('crash', { kind: 'error', file: 'store', message });
    this.lane = this.known = undefined;
    this.appended.clear();
    this.loader.reset(again);
    this.changed();
    if (!again) this.recovery = this.loader.refresh({}).catch(() => undefined);
  }

  private changed(): void {
    // A subscriber's error is its own, and must not stop a load.
    this.subscribers.forEach((notify) => queueMicrotask(() => this.subscribers.has(notify) && notify()));
  }

  subscribe(onChange: () => void): () => void {
    const notify = () => onChange();
    this.subscribers.add(notify);
    return () => void this.subscribers.delete(notify);
  }

  async add(source: Source, options: ReadOptions = {}): Promise<void> {
    const { origins, memory } = resolveSource(source, this.platform);
    // The workers start while the source is listed.
    void this.store;
    // A server may do the parsing.
    if (origins.every(({ key }) => !key?.startsWith('http'))) this.pool.lane();
    await this.loader.add(origins, memory, options);
    await this.recovery;
  }

  async refresh(options: ReadOptions = {}): Promise<void> {
    this.assertOpen();
    await this.loader.refresh(options);
    await this.recovery;
  }

  private async catalog(): Promise<Catalog> {
    const { known } = this;
    this.known = (await this.store.call('catalog', known?.structure)) ?? known;
    return this.known?.catalog ?? { runs: [], tags: [] };
  }

  async runs() {
    return (await this.catalog()).runs.map(({ name }) => name);
  }

  async tags(run?: string) {
    const { runs, tags } = await this.catalog();
    const indices = run === undefined ? [...tags.keys()] : runs.find(({ name }) => name === run)?.tags;
    if (!indices) throw failure('KeyError', 'UNKNOWN_RUN', `there is no run "${run}"`);
    return indices.toSorted((a, b) => a - b).map((index) => ({ ...tags[index] }));
  }

  private series(run: string, tag: string, kind: Kind) {
    expectNames(run, tag);
    return this.store.call('series', run, tag, kind);
  }

  private async payloads<Value>(
    run: string,
    tag: string,
    kind: Kind,
    convert: (payload: Payload) => Value,
  ): Promise<Series<Value[]>> {
    const series = await this.series(run, tag, kind);
    return { ...series, values: (series.values as Payload[]).map(convert) };
  }

  async scalars(run: string, tag: string) {
    return (await this.series(run, tag, 'scalar')) as Series<Float64Array>;
  }

  histograms(run: string, tag: string) {
    return this.payloads(run, tag, 'histogram', ({ numbers }) => numbers);
  }

  text(run: string, tag: string) {
    return this.payloads(run, tag, 'text', toText);
  }

  images(run: string, tag: string) {
    return this.payloads(run, tag, 'image', ({ shape: [width, height, count] }) => ({ width, height, count }));
  }

  audio(run: string, tag: string) {
    return this.payloads(run, tag, 'audio', ({ shape: [, , count] }) => ({ count }));
  }

  prCurves(run: string, tag: string) {
    return this.payloads(run, tag, 'prCurve', toPrCurve);
  }

  image(run: string, tag: string, index: number, sample = 0) {
    return this.media(run, tag, 'image', index, sample);
  }

  audioClip(run: string, tag: string, index: number, sample = 0) {
    return this.media(run, tag, 'audio', index, sample);
  }

  private async media(run: string, tag: string, kind: Kind, index: number, sample: number): Promise<Uint8Array> {
    expectNames(run, tag);
    expectWhole('index', index, 0, 2 ** 31);
    expectWhole('sample', sample, 0, 2 ** 31);
    const place = await this.store.call('media', run, tag, kind, index, sample);
    if (place instanceof Uint8Array) return place;
    const file = this.loader.files.find(({ id }) => id === place?.file);
    if (!place || !file)
      throw failure('KeyError', 'UNKNOWN_SAMPLE', `"${tag}" of run "${run}" has no sample ${sample} at index ${index}`);
    const { location, path } = file.found;
    return this.pool
      .lane()
      .call('readMedia', location, place, kind === 'image', sample)
      .catch((error: Error) => Promise.reject(Object.assign(error, { message: `${path}: ${error.message}` })));
  }

  private async facts(runs: string[]): Promise<RunFacts[]> {
    runs.forEach((run) => expectNames(run, ''));
    const stored = await this.store.call('facts', runs);
    const others = new Map(
      this.loader.mounts.flatMap(({ files, prefix = '' }) => [...fileFacts([...files.values()], prefix)]),
    );
    return stored.map(({ hparams, layout }, i) => {
      const other = others.get(runs[i]);
      return {
        hparams: { ...structuredClone(other?.hparams), ...Object.fromEntries(hparams) },
        layout: layout.length > 0 || !Array.isArray(other?.layout) ? layout : other.layout,
        secondary: other?.secondary === true,
      };
    });
  }

  async customScalars(run: string) {
    return (await this.facts([run]))[0].layout;
  }

  async hparams(run: string) {
    return (await this.facts([run]))[0].hparams;
  }

  async curves(lines: readonly LineSpec[], options?: CurveOptions) {
    return this.store.call('curves', toQuery(lines, options));
  }

  async summarize(lines: readonly LineSpec[], options?: { center?: Center }) {
    return this.store.call('summarize', toQuery(lines, options));
  }

  async distribution(run: string, tag: string, { bins = 30 } = {}) {
    expectNames(run, tag);
    expectWhole('bins', bins, 1, 1000);
    return this.store.call('distribution', run, tag, bins);
  }

  async append(run: string, step: number | bigint, metrics: object, { rewrap }: { rewrap?: readonly string[] } = {}) {
    expectNames(run, '');
    expect(typeof step === 'bigint' || Number.isFinite(step), 'step', step, 'a finite number');
    const [tags, values]: [string[], number[]] = [[], []];
    for (const [tag, leaf] of flattenMetrics(rewrap ? extractAndRewrapMetrics(metrics, { path: rewrap }) : metrics)) {
      const value = toNumber(leaf);
      if (value !== undefined) values[tags.push(tag) - 1] = value;
      else if (leaf !== null && leaf !== undefined && !(Array.isArray(leaf) && leaf.length === 0)) {
        const message = `the appended "${tag}" is not a single number, so it gives no point`;
        this.ownProblems.set(JSON.stringify([run, tag]), { kind: 'skipped', file: run, message });
      }
    }
    const { store } = this;
    const header: FileHeader | undefined = this.appended.has(run) ? undefined : [APPENDED, run, '', true];
    const id = this.appended.get(run) ?? this.ids++;
    this.appended.set(run, id);
    await store.call('append', id, header, Number(step), Date.now() / 1000, tags, Float64Array.from(values));
    this.changed();
  }

  problems(): Promise<Problem[]> {
    if (this.closed) return Promise.reject(closedError());
    const ofFiles = this.loader.files.flatMap((file) => [
      ...file.problems,
      ...packNotes(file).flatMap((note) => note.problems),
    ]);
    const all = [...this.ownProblems.values(), ...ofFiles, ...this.loader.mounts.flatMap((mount) => mount.problems)];
    return Promise.resolve(all.map((problem) => ({ ...problem })));
  }

  close(): Promise<void> {
    this.closed = true;
    this.loader.cancel(closedError());
    this.subscribers.clear();
    [this.pool, this.attachments, this.lane].forEach((owner) => owner?.close());
    return Promise.resolve();
  }

  readonly [INTERNALS]: Internals = {
    catalog: () => this.catalog(),
    facts: (runs) => this.facts(runs),
    repeatScalars: async (run, tag, repeat) =>
      (await this.store.call('series', run, tag, 'scalar', repeat)) as Series<Float64Array>,
    attachments: () => this.attachments.all(),
    readAttachment: (path) => this.attachments.read(path),
    runTaskIn: async (...args) => (this.assertOpen(), this.attachments.run(...args)),
    status: () => ({
      sources: this.loader.mounts.map((mount) => mount.folder ?? mount.origin.name),
      progress: this.loader.progress,
      interval: this.loader.mounts.find((mount) => mount.interval)?.interval,
    }),
    hasTables: () => this.loader.files.some((file) => file.found.format === 'table'),
    cancel: () => this.loader.cancel(),
    setStepColumn: async (name) => {
      if (name === this.loader.stepColumn) return;
      this.loader.stepColumn = name;
      await this.refresh();
    },
    packer: () => {
      const id = this.ids++;
      return {
        run: (run) => this.store.call('packRun', id, run),
        series: (...args) => this.store.call('packSeries', id, ...args),
        finish: (note) => this.store.call('finishPack', id, note),
      };
    },
    storeBytes: () => this.store.call('memoryBytes'),
  };
}

function expectNames(run: unknown, tag: unknown): void {
  if (typeof run === 'string' && typeof tag === 'string') return;
  throw failure(
    'TypeError',
    'NOT_STRINGS',
    `a run and a tag are named by strings; got ${typeof run} and ${typeof tag}`,
  );
}
