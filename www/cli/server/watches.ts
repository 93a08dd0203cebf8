/** Holds each tab's watch of the backend between its polls. */
import { sleepUnless } from '../../base/sleep.js';
import type { Backend } from '../../protocol/backend.js';
import type { Change } from '../../protocol/state.js';

/** A poll waits this long for news. Many tabs share a browser's few connections, so it is short. */
export const HOLD_MS = 200;
/** One that is dropped too soon only starts again, with the whole state. */
const UNUSED_MS = 120_000;
const MAX_WATCHES = 128;
const MAX_WATCHES_OF_A_TAB = 4;

type Next = IteratorResult<Change>;

interface Watch {
  tab: string;
  stop: AbortController;
  changes: AsyncIterator<Change>;
  /** How many changes the tab has, once `last` has reached it. */
  count: number;
  last?: Next;
  coming?: Promise<void>;
  expiry: NodeJS.Timeout;
}

/** Waits for `work`, but no longer than a poll may. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  const timer = new AbortController();
  await Promise.race([work, sleepUnless(HOLD_MS, timer.signal)]).finally(() => timer.abort());
}

export class Watches {
  /** The one that was polled longest ago comes first. */
  private readonly all = new Map<string, Watch>();

  constructor(private readonly backend: Backend) {}

  /** What follows the `seen` changes that the tab has, if it comes soon. */
  async poll(tab: string, id: number, seen: number): Promise<Next | undefined> {
    const key = `${id} ${tab}`;
    const known = this.all.get(key);
    const watch = known && (known.count === seen || known.count === seen + 1) ? known : this.start(key, tab, seen);
    this.all.delete(key);
    this.all.set(key, watch);
    watch.expiry.refresh();
    if (watch.count === seen) {
      watch.coming ??= watch.changes.next().then((next) => {
        Object.assign(watch, { last: next, count: seen + 1, coming: undefined });
      });
      await briefly(watch.coming).catch((error: unknown) => {
        this.drop(key);
        throw error;
      });
    }
    // One that was dropped meanwhile has ended, but the backend has not.
    return watch.count > seen && !watch.stop.signal.aborted ? watch.last : undefined;
  }

  private start(key: string, tab: string, seen: number): Watch {
    this.drop(key);
    const ofTab = [...this.all].filter(([, watch]) => watch.tab === tab);
    if (ofTab.length >= MAX_WATCHES_OF_A_TAB) this.drop(ofTab[0][0]);
    const [oldest] = this.all.keys();
    if (this.all.size >= MAX_WATCHES) this.drop(oldest);
    const stop = new AbortController();
    const changes = this.backend.watch(stop.signal)[Symbol.asyncIterator]();
    return { tab, stop, changes, count: seen, expiry: setTimeout(() => this.drop(key), UNUSED_MS).unref() };
  }

  private drop(key: string): void {
    const watch = this.all.get(key);
    this.all.delete(key);
    clearTimeout(watch?.expiry);
    watch?.stop.abort();
    void watch?.changes.return?.();
  }
}
