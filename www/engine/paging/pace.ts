import { sleep } from '../../base/sleep.js';

const SLICE_MS = 30;
let rested = 0;

/** Columns are decoded in the calling thread. Awaited between pieces of that, it lets a page draw and a server answer. */
export async function pace(signal?: AbortSignal): Promise<void> {
  // A hidden tab draws nothing, and its timers may wait a minute.
  if (performance.now() - rested > SLICE_MS && !globalThis.document?.hidden) {
    await sleep();
    rested = performance.now();
  }
  signal?.throwIfAborted();
}
