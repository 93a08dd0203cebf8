/** An element's hold on its logs: opening them, following their changes, and letting go. */
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { messageOf } from '../../base/errors.js';
import type { Problem } from '../../base/problem.js';
import { sleep } from '../../base/sleep.js';
import type { Platform } from '../../core/platform.js';
import { type Internals, internalsOf } from '../../lib/logs/internals.js';
import { LogsOnWorkers } from '../../lib/logs/logs.js';
import type { Logs, Source } from '../../lib/logs/types.js';
import type { Attachment, Catalog, RunFacts } from '../../protocol/state.js';
import { unlessEqual } from '../model/memo.js';

export interface Snapshot {
  logs: Logs;
  catalog: Catalog;
  /** One for each run of the catalog. */
  facts: RunFacts[];
  problems: Problem[];
  attachments: readonly Attachment[];
  /** Whether a read was running. */
  partial: boolean;
  revision: number;
}

let chosenPlatform: Platform;

/** Each entry point says here where its workers and wasm come from. */
export function usePlatform(platform: Platform): void {
  chosenPlatform ??= platform;
}

export const viewerPlatform = (): Platform => chosenPlatform;

export class Session implements ReactiveController {
  logs: Logs | undefined;
  snapshot: Snapshot | undefined;
  /** Why the latest source could not be opened. */
  error: string | undefined;
  /** Reads that the user is waiting for. */
  opening = 0;
  /** Whether to look for new data every few seconds. */
  live = true;
  private owned = false;
  private inputs: [Logs | undefined, string] | undefined;
  private unsubscribe: (() => void) | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private stale = false;
  private following = false;
  private stepColumn = '';
  private wake: (() => void) | undefined;

  constructor(private readonly host: ReactiveControllerHost & HTMLElement) {
    host.addController(this);
  }

  get status(): ReturnType<Internals['status']> | undefined {
    return this.logs && internalsOf(this.logs).status();
  }

  /** Whether files may be added: logs that the host page gave are its own. */
  get canOpen(): boolean {
    return this.owned || !this.logs;
  }

  /** Whether the snapshot has all that the user asked to open. */
  get isSettled(): boolean {
    return this.opening === 0 && !this.following;
  }

  /** Follows the element's `logs` and `src`. */
  use(given: Logs | undefined, src: string): void {
    if (!this.host.isConnected || (this.inputs && this.inputs[0] === given && this.inputs[1] === src)) return;
    // What `open` was given before the first update stays.
    if (this.inputs || given) this.close();
    this.inputs = [given, src];
    try {
      if (given) this.attach(given);
      else if (src) void this.open(src);
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  useStepColumn(name: string): void {
    if (name === this.stepColumn || !this.logs) return;
    this.stepColumn = name;
    void this.waitFor(internalsOf(this.logs).setStepColumn(name || undefined));
  }

  /** Adds a source. A failure is shown, not thrown. */
  open(source: Source): Promise<void> {
    if (!this.logs) {
      this.attach(new LogsOnWorkers(chosenPlatform));
      this.owned = true;
    }
    this.live = true;
    return this.waitFor((this.logs as Logs).add(source));
  }

  refresh(): Promise<void> {
    return this.waitFor(this.logs?.refresh());
  }

  cancel(): void {
    // A refresh would carry on where this stops.
    this.setLive(false);
    if (this.logs) internalsOf(this.logs).cancel();
  }

  setLive(live: boolean): void {
    this.live = live;
    this.host.requestUpdate();
    if (live) void this.refresh();
  }

  close(): void {
    this.unsubscribe?.();
    clearTimeout(this.timer);
    if (this.owned) void this.logs?.close();
    this.logs = this.snapshot = this.error = this.unsubscribe = this.timer = undefined;
    [this.owned, this.opening, this.stepColumn] = [false, 0, ''];
    this.host.requestUpdate();
  }

  hostConnected(): void {
    this.host.requestUpdate();
  }

  hostDisconnected(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => {
      if (this.host.isConnected) return;
      this.close();
      this.inputs = undefined;
    });
  }

  private attach(logs: Logs): void {
    internalsOf(logs);
    this.logs = logs;
    this.unsubscribe = logs.subscribe(() => this.changed());
    this.changed();
  }

  private async waitFor(read: Promise<void> | undefined): Promise<void> {
    const { logs } = this;
    this.opening++;
    this.error = undefined;
    this.host.requestUpdate();
    const error = await read?.catch((error: Error) => (error.name === 'AbortError' ? undefined : messageOf(error)));
    if (logs !== this.logs) return;
    this.opening--;
    this.error = error ?? this.error;
    this.changed();
  }

  private changed(): void {
    this.stale = true;
    if (!this.status?.progress) this.wake?.();
    if (!this.following) void this.follow();
  }

  /** Redrawing competes with loading, so the longer a load lasts the rarer the snapshots are. */
  private async follow(): Promise<void> {
    this.following = true;
    const start = performance.now();
    while (this.stale && this.logs) {
      const { logs } = this;
      this.stale = false;
      try {
        const snapshot = await this.take(logs);
        if (logs === this.logs) this.snapshot = snapshot;
      } catch (error) {
        // A crashed store starts again, and reports that itself.
        if (logs === this.logs && (error as { code?: string }).code !== 'WORKER_CRASHED') this.error = messageOf(error);
      }
      this.host.requestUpdate();
      await sleep(40);
      if (!this.status?.progress) continue;
      const pause = this.snapshot?.catalog.tags.length ? Math.min(3000, 700 + (performance.now() - start) / 2) : 0;
      await Promise.race([sleep(pause), new Promise<void>((resolve) => (this.wake = resolve))]);
    }
    this.following = false;
    this.scheduleRefresh();
  }

  private async take(logs: Logs): Promise<Snapshot> {
    await chosenPlatform.prepare();
    const internals = internalsOf(logs);
    const partial = this.opening > 0 || internals.status().progress !== undefined;
    const catalog = await internals.catalog();
    const before = this.snapshot;
    // A run may have gone since the catalog was made.
    const unlessGone = (error: Error) => (error.name === 'KeyError' ? undefined : Promise.reject(error));
    const facts = await internals.facts(catalog.runs.map(({ name }) => name)).catch(unlessGone);
    if (!facts) return this.take(logs);
    return {
      logs,
      catalog,
      facts: unlessEqual(before?.facts, facts),
      problems: unlessEqual(before?.problems, await logs.problems()),
      attachments: internals.attachments(),
      partial,
      revision: (before?.revision ?? 0) + 1,
    };
  }

  private scheduleRefresh(): void {
    const interval = this.status?.interval;
    if (!interval || this.timer !== undefined) return;
    const tick = async () => {
      const { logs } = this;
      if (this.live && !document.hidden && !this.status?.progress) await logs?.refresh().catch(() => undefined);
      if (logs !== this.logs) return;
      this.timer = undefined;
      this.scheduleRefresh();
    };
    this.timer = setTimeout(() => void tick(), interval * 1000);
  }
}
