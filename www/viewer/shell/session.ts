/** An element's hold on its logs: opening them, following their changes, and letting go. */
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { messageOf } from '../../base/errors.js';
import { connectionOf, isLogs } from '../../lib/logs/connection.js';
import type { Logs, Source } from '../../lib/logs/types.js';
import type { Backend } from '../../protocol/backend.js';
import type { Loading } from '../../protocol/loading.js';
import { Revisions } from '../../protocol/revisions.js';
import type { Guide, PlacedSource } from '../../protocol/sources.js';
import type { Change, State, Status } from '../../protocol/state.js';
import { unlessEqual } from '../model/memo.js';
import { viewerHost } from './host.js';

export interface Snapshot extends State {
  backend: Backend;
  /** Whether a read was running. */
  partial: boolean;
  /** Grows when there may be other points. */
  revision: number;
  /** The same by series. It is one object for as long as the logs are open. */
  revisions: Revisions;
}

/** The logs that a session is on. */
interface Hold {
  logs: Logs;
  /** Logs that the host page gave are its own, and are not closed here. */
  owned: boolean;
  backend: Backend;
  loading: Loading<Source> | undefined;
  /** Aborts when the session lets go, or the logs close. */
  lifetime: AbortController;
  watching?: AbortController;
  refreshTimer?: ReturnType<typeof setTimeout>;
  stepColumn: string;
}

const isAbort = (error: unknown) => error instanceof Error && error.name === 'AbortError';

export class Session implements ReactiveController {
  snapshot: Snapshot | undefined;
  /** Reads that the user is waiting for. */
  opening = 0;
  /** Whether to look for new data every few seconds. */
  live = true;
  /** For every source that is opened here. */
  guide: () => Guide = () => ({});
  /** Why the latest read that the user asked for failed. */
  private openError: string | undefined;
  /** Why the logs cannot be followed or refreshed just now. The next success clears it. */
  private liveError: string | undefined;
  private hold: Hold | undefined;
  private readonly everOwned = new WeakSet<Backend>();
  private inputs: { given: Logs | undefined; src: string } | undefined;
  /** Whether the snapshot was taken after the latest read that the user asked for. */
  private caughtUp = false;

  constructor(private readonly host: ReactiveControllerHost & HTMLElement) {
    host.addController(this);
  }

  get error(): string | undefined {
    return this.openError ?? this.liveError;
  }

  get logs(): Logs | undefined {
    return this.hold?.logs;
  }

  /** The logs, if they were opened here. */
  get ownLogs(): Logs | undefined {
    return this.hold?.owned ? this.hold.logs : undefined;
  }

  /** Those of logs that were opened here, as they are this moment. */
  get sources(): PlacedSource[] {
    return (this.hold?.owned && this.hold.loading?.placedSources()) || [];
  }

  get status(): Status | undefined {
    return this.snapshot?.status;
  }

  /** Whether files may be added. */
  get canOpen(): boolean {
    return this.hold?.owned ?? true;
  }

  /** Whether the snapshot has all that the user asked to open. */
  get isSettled(): boolean {
    return this.opening === 0 && (!this.hold || (this.caughtUp && !this.snapshot?.partial));
  }

  /** Whether these logs were opened here, even if they have been closed since. */
  hasOpened(logs: Logs): boolean {
    // By their backend, since a framework may have wrapped them in a proxy.
    return isLogs(logs) && this.everOwned.has(connectionOf(logs).backend);
  }

  /** Follows the element's `logs` and `src`. */
  use(given: Logs | undefined, src: string): void {
    const { inputs } = this;
    if (!this.host.isConnected || (inputs && inputs.given === given && inputs.src === src)) return;
    // What `open` was given before the first update stays.
    if (inputs || given) this.close();
    this.inputs = { given, src };
    try {
      if (given) this.attach(given, false);
      else if (src) void this.open(src);
    } catch (error) {
      this.openError = messageOf(error);
    }
  }

  useStepColumn(name: string): void {
    const { hold } = this;
    if (!hold || name === hold.stepColumn) return;
    hold.stepColumn = name;
    void this.waitFor(hold, hold.loading?.setStepColumn(name || undefined));
  }

  /** Adds a source. A failure is shown, not thrown. */
  open(source: Source, guide?: Guide): Promise<void> {
    const hold = this.hold ?? this.attach(viewerHost().createLogs(), true);
    this.live = true;
    return this.waitFor(hold, hold.loading?.add(source, {}, { ...this.guide(), ...guide }));
  }

  async remove(source: string): Promise<void> {
    if (this.hold) await this.waitFor(this.hold, this.hold.loading?.remove(source));
  }

  async refresh(): Promise<void> {
    if (this.hold) await this.waitFor(this.hold, this.hold.loading?.refresh());
  }

  cancel(): void {
    // A refresh would carry on where this stops.
    this.setLive(false);
    this.hold?.loading?.cancel();
  }

  setLive(live: boolean): void {
    this.live = live;
    this.host.requestUpdate();
    if (live) void this.refresh();
  }

  close(): void {
    const { hold } = this;
    this.hold = undefined;
    this.snapshot = undefined;
    this.openError = undefined;
    this.liveError = undefined;
    this.opening = 0;
    this.host.requestUpdate();
    if (!hold) return;
    hold.watching?.abort();
    hold.lifetime.abort();
    clearTimeout(hold.refreshTimer);
    if (!hold.owned) return;
    void hold.logs.close();
    this.announce();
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

  private attach(logs: Logs, owned: boolean): Hold {
    const { backend, loading } = connectionOf(logs);
    const lifetime = new AbortController();
    const hold = {
      logs,
      owned,
      backend: viewerHost().withTasks(backend, lifetime.signal),
      loading,
      lifetime,
      stepColumn: '',
    };
    this.hold = hold;
    void this.follow(hold);
    if (owned) {
      this.everOwned.add(backend);
      this.announce();
    }
    return hold;
  }

  /** Later, so that a listener finds the first read under way, and does not interrupt an update. */
  private announce(): void {
    queueMicrotask(() => this.host.dispatchEvent(new Event('logschange')));
  }

  private async waitFor(hold: Hold, read: Promise<void> | undefined): Promise<void> {
    this.opening++;
    this.openError = undefined;
    this.host.requestUpdate();
    try {
      await read;
    } catch (error) {
      // The user may have cancelled it, or gone on to other logs.
      if (hold === this.hold && !isAbort(error)) this.openError = messageOf(error);
    }
    if (hold !== this.hold) return;
    this.opening--;
    this.host.requestUpdate();
    // A new watch starts with the state as it is now, where the old one may be pausing or be about to give an older.
    void this.follow(hold);
  }

  private setLiveError(hold: Hold, message: string | undefined): void {
    if (hold !== this.hold || message === this.liveError) return;
    this.liveError = message;
    this.host.requestUpdate();
  }

  private async follow(hold: Hold): Promise<void> {
    hold.watching?.abort();
    hold.watching = new AbortController();
    const { signal } = hold.watching;
    this.caughtUp = false;
    try {
      await viewerHost().prepare();
      for await (const change of hold.backend.watch(signal)) {
        if (!signal.aborted) this.apply(hold, change);
      }
      // Otherwise it ended because the logs closed.
      if (!signal.aborted) hold.lifetime.abort();
    } catch (error) {
      if (signal.aborted) return;
      this.setLiveError(hold, messageOf(error));
      // The next change tries again. That aborts this signal, as letting go of the logs does.
      signal.addEventListener(
        'abort',
        hold.logs.subscribe(() => void this.follow(hold)),
      );
    }
  }

  private apply(hold: Hold, change: Change): void {
    const before = this.snapshot;
    const state = { ...before, ...change } as State;
    const revisions = before?.revisions ?? new Revisions();
    revisions.take(change.revisions);
    this.snapshot = {
      // A new watch gives every part again. What was derived from an equal one stands.
      catalog: unlessEqual(before?.catalog, state.catalog),
      facts: unlessEqual(before?.facts, state.facts),
      problems: unlessEqual(before?.problems, state.problems),
      attachments: unlessEqual(before?.attachments, state.attachments),
      status: state.status,
      backend: hold.backend,
      partial: this.opening > 0 || state.status.progress !== undefined,
      revision: (before?.revision ?? 0) + Number(!before || change.revisions?.length !== 0),
      revisions,
    };
    this.caughtUp = true;
    this.liveError = undefined;
    this.host.requestUpdate();
    this.scheduleRefresh(hold);
  }

  private scheduleRefresh(hold: Hold): void {
    const interval = this.status?.interval;
    if (!interval || hold.refreshTimer !== undefined || hold !== this.hold || hold.lifetime.signal.aborted) return;
    hold.refreshTimer = setTimeout(() => void this.refreshUnasked(hold), interval * 1000);
  }

  private async refreshUnasked(hold: Hold): Promise<void> {
    const isIdle = this.opening === 0 && !this.status?.progress;
    try {
      if (this.live && isIdle && !document.hidden && !hold.lifetime.signal.aborted) {
        await (hold.loading?.poll?.() ?? hold.loading?.refresh());
        this.setLiveError(hold, undefined);
      }
    } catch (error) {
      // The user may cancel it, and the host page may close its logs at any time.
      const isExpected = isAbort(error) || (error as { code?: string }).code === 'CLOSED';
      if (!isExpected) this.setLiveError(hold, messageOf(error));
    }
    hold.refreshTimer = undefined;
    this.scheduleRefresh(hold);
  }
}
