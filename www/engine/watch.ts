/** Turns "something changed" into a paced stream of what changed. */
import type { Revisions } from '../protocol/revisions.js';
import type { Change, State } from '../protocol/state.js';

export interface Watched {
  /** Undefined if it cannot be told just now. A notification then follows. */
  state(): Promise<State | undefined>;
  revisions: Revisions;
  subscribe(onChange: () => void): () => void;
  isReading(): boolean;
  isClosed(): boolean;
}

const MIN_PAUSE_MS = 40;

/** Redrawing competes with loading, so the longer a read lasts the rarer the changes are. */
function pauseWhileReading(readingForMs: number): number {
  return Math.min(3000, 700 + readingForMs / 2);
}

function changeBetween(before: State | undefined, now: State): Change {
  const differs = (part: keyof State) =>
    before?.[part] !== now[part] && JSON.stringify(before?.[part]) !== JSON.stringify(now[part]);
  const parts = (Object.keys(now) as (keyof State)[]).filter((part) => !before || differs(part));
  return Object.fromEntries(parts.map((part) => [part, now[part]]));
}

export async function* watchChanges(watched: Watched, signal: AbortSignal): AsyncGenerator<Change, void> {
  let stale = true;
  let check: (() => void) | undefined;
  const isOver = () => signal.aborted || watched.isClosed();

  /** Waits until `condition` holds, the watch is over, or the time is up. */
  async function until(condition: () => boolean, timeoutMs?: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
      check = () => {
        if (condition() || isOver()) resolve();
      };
      check();
    });
    clearTimeout(timer);
  }

  const onAbort = () => check?.();
  signal.addEventListener('abort', onAbort);
  const unsubscribe = watched.subscribe(() => {
    stale = true;
    check?.();
  });
  try {
    let known: State | undefined;
    let told = 0;
    let busySince = performance.now();
    while (!isOver()) {
      stale = false;
      const state = await watched.state();
      if (isOver()) return;
      if (state) {
        const revisions = watched.revisions.since(told);
        told = watched.revisions.latest;
        yield { ...changeBetween(known, state), revisions };
      }
      known = state ?? known;

      await until(() => false, MIN_PAUSE_MS);
      // Until there is something to draw, nothing competes with the read.
      if (known?.catalog.tags.length) {
        await until(() => !watched.isReading(), pauseWhileReading(performance.now() - busySince));
      }
      if (!stale) {
        await until(() => stale);
        busySince = performance.now();
      }
    }
  } finally {
    unsubscribe();
    signal.removeEventListener('abort', onAbort);
  }
}
