/** Runs `work` on every item, at most `width` at a time. After a failure no more start, and it rejects once all end. */
export async function inParallel<Item>(
  items: readonly Item[],
  width: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  let next = 0;
  const failures: unknown[] = [];
  const worker = async () => {
    while (next < items.length && failures.length === 0) {
      const item = items[next];
      next += 1;
      await work(item).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: width }, worker));
  if (failures.length > 0) throw failures[0];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** They share one listener, since Node warns of a leak at eleven. */
const waiting = new WeakMap<AbortSignal, Set<() => void>>();

/** Rejects as soon as the signal aborts, so that a server that never answers cannot hold up a cancelled load. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const aborts = waiting.get(signal) ?? new Set();
  if (!waiting.has(signal)) signal.addEventListener('abort', () => aborts.forEach((abort) => abort()));
  waiting.set(signal, aborts);
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    aborts.add(abort);
    void work.then(resolve, reject).finally(() => aborts.delete(abort));
  });
}
