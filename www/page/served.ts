/** The logs of a page that the command serves. */
import { failure } from '../base/errors.js';
import { closedError, neverAborted } from '../base/signals.js';
import type { Source } from '../base/source.js';
import { inlinePlatform } from '../core/inline.js';
import { LocalBackend } from '../engine/backend.js';
import type { LogsBackend } from '../lib/logs/logs.js';
import type { Backend } from '../protocol/backend.js';
import type { AppendedStep, ReadOptions } from '../protocol/loading.js';
import type { Reply, Request } from '../protocol/queries.js';
import type { Guide, PlacedSource, Placement, SourceFacts } from '../protocol/sources.js';
import type { Change } from '../protocol/state.js';
import { HttpBackend, type HttpOptions } from '../remote/http.js';
import { addressOf } from '../sources/address.js';

export interface Command {
  /** Its manifest, as the page's configuration gives it. */
  src: string;
  /** Of the folder that it serves. */
  name: string;
  http: HttpOptions;
}

interface Remote {
  backend: HttpBackend;
  source: PlacedSource;
}

/** Where the served runs keep the names that the command gives them. */
const isUnprefixed = ({ prefix, nested }: Placement) => prefix === '' && !nested;

/**
 * Asks the command, while its logs are all that is open. Its store is every tab's, and knows no file of this
 * computer, so for another source or another step column the page reads the served files itself, from the manifest.
 */
export class ServedBackend implements LogsBackend {
  isClosed = false;
  private remote: Remote | undefined;
  private local: { loading: LocalBackend; backend: Backend } | undefined;
  /** Settles once the first source has shown which of the two it takes. */
  private chosen: Promise<void> | undefined;
  private readonly lifetime = new AbortController();
  private readonly subscribers = new Set<() => void>();
  /** Tells the subscribers of the command's changes, while there are any. */
  private listening: AbortController | undefined;

  constructor(
    private readonly command: Command,
    private readonly withTasks: (backend: Backend, lifetime: AbortSignal) => Backend,
  ) {}

  get isRemote(): boolean {
    return this.remote !== undefined;
  }

  async *watch(signal: AbortSignal): AsyncGenerator<Change, void> {
    // A session starts to watch just before it adds its first source.
    await Promise.resolve();
    await this.chosen;
    const { remote } = this;
    if (remote) yield* remote.backend.watch(signal);
    if (!remote || !(signal.aborted || this.isClosed)) yield* this.inPage().backend.watch(signal);
  }

  async query<Asked extends Request>(request: Asked, signal: AbortSignal): Promise<Reply<Asked>> {
    await this.chosen;
    const { remote } = this;
    try {
      return await (remote ?? this.inPage()).backend.query(request, signal);
    } catch (error) {
      if (!remote || remote === this.remote || signal.aborted || this.isClosed) throw error;
      throw failure('Error', 'CLOSED', 'the logs are being read again');
    }
  }

  queryNow<Asked extends Request>(request: Asked): Promise<Reply<Asked>> {
    return this.query(structuredClone(request), neverAborted());
  }

  async add(source: Source, options: ReadOptions = {}, guide?: Guide): Promise<void> {
    const isServed = source === this.command.src && options.stepColumn === undefined;
    if (isServed && !this.local) {
      this.chosen ??= this.connect(guide);
      await this.chosen;
      if (this.remote) return this.readThere(this.remote, options);
    }
    // Dropped items expire with their event, so nothing may be awaited before they are added.
    await Promise.all([this.leaveCommand(), this.inPage().loading.add(source, options, guide)]);
  }

  async remove(name: string): Promise<void> {
    if (this.remote && name !== this.remote.source.placement.name) {
      throw failure('KeyError', 'UNKNOWN_SOURCE', `there is no source "${name}"; expected one of sources()`);
    }
    if (this.remote) this.disconnect();
    else await this.inPage().loading.remove(name);
  }

  placedSources(): PlacedSource[] {
    return this.remote ? [this.remote.source] : (this.local?.loading.placedSources() ?? []);
  }

  async append(step: AppendedStep): Promise<void> {
    await this.chosen;
    await Promise.all([this.leaveCommand(), this.inPage().loading.append(step)]);
  }

  async refresh(options: ReadOptions = {}): Promise<void> {
    await this.chosen;
    await (this.remote ? this.readThere(this.remote, options) : this.inPage().loading.refresh(options));
  }

  /** The command polls by itself while a tab is watching, once for all of them. */
  async poll(): Promise<void> {
    await this.chosen;
    if (!this.remote) await this.inPage().loading.poll();
  }

  async setStepColumn(name: string | undefined): Promise<void> {
    await this.chosen;
    if (this.remote && name === undefined) return;
    await Promise.all([this.inPage().loading.setStepColumn(name), this.leaveCommand()]);
  }

  /** The command's reads are not one tab's to stop. */
  cancel(): void {
    this.local?.loading.cancel();
  }

  subscribe(onChange: () => void): () => void {
    const subscription = () => onChange();
    this.subscribers.add(subscription);
    void this.listen();
    return () => {
      this.subscribers.delete(subscription);
      if (this.subscribers.size > 0) return;
      this.listening?.abort();
      this.listening = undefined;
    };
  }

  close(): void {
    this.isClosed = true;
    this.lifetime.abort();
    this.disconnect();
    this.local?.loading.close();
  }

  private async connect(guide: Guide | undefined): Promise<void> {
    const { src, name, http } = this.command;
    const facts: SourceFacts = { ownName: name, isFolder: true, url: addressOf(src).href, files: [] };
    const reserved = guide?.reserved?.() ?? [];
    const first = { name, order: 1, group: 1, prefix: '', nested: false };
    const placement = reserved.length > 0 ? await guide?.placementOf?.(facts, reserved) : first;
    if (!placement || !isUnprefixed(placement) || this.local || this.isClosed) return;
    this.remote = { backend: new HttpBackend(http), source: { ...facts, placement } };
  }

  private async readThere(remote: Remote, { signal = neverAborted() }: ReadOptions): Promise<void> {
    try {
      await remote.backend.refresh(signal);
    } catch (error) {
      // The page has taken over, and whoever made it do so waits for that read.
      if (remote === this.remote || this.isClosed) throw error;
    }
  }

  private disconnect(): void {
    this.remote?.backend.close();
    this.remote = undefined;
  }

  /** Resolves once the page has read what the command was answering for. */
  private async leaveCommand(): Promise<void> {
    const placement = this.remote?.source.placement;
    if (!placement) return;
    this.disconnect();
    const guide = { reserved: () => [placement], placementOf: () => Promise.resolve(placement) };
    await this.inPage().loading.add(this.command.src, {}, guide);
  }

  private inPage(): { loading: LocalBackend; backend: Backend } {
    if (this.isClosed) throw closedError();
    if (!this.local) {
      const loading = new LocalBackend(inlinePlatform);
      loading.subscribe(() => this.notify());
      this.local = { loading, backend: this.withTasks(loading, this.lifetime.signal) };
    }
    return this.local;
  }

  private async listen(): Promise<void> {
    await this.chosen;
    if (this.listening || !this.remote || this.subscribers.size === 0) return;
    this.listening = new AbortController();
    await this.remote.backend.tellOfChanges(() => this.notify(), this.listening.signal);
  }

  private notify(): void {
    // A subscriber's error is its own.
    for (const subscription of this.subscribers) queueMicrotask(subscription);
  }
}
