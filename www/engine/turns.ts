/**
 * Lets a few pieces of work run at once. The others wait here, where cancelling them costs nothing. Those of one party
 * go in order, and parties take turns, however much each has asked for.
 */
export class Turns {
  private running = 0;
  /** By party, in the order of their turns. */
  private readonly waiting = new Map<string, Set<() => void>>();

  constructor(private readonly width: number) {}

  /** Work that is cancelled while it waits never starts. Once started, it keeps its turn until it ends. */
  async take<Value>(signal: AbortSignal, work: () => Promise<Value>, party = ''): Promise<Value> {
    if (this.running < this.width) this.running++;
    else await new Promise<void>((start) => this.waiting.set(party, (this.waiting.get(party) ?? new Set()).add(start)));
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      this.passOn();
    }
  }

  private passOn(): void {
    const [next] = this.waiting;
    if (!next) {
      this.running--;
      return;
    }
    const [party, queue] = next;
    const [start] = queue;
    queue.delete(start);
    this.waiting.delete(party);
    if (queue.size > 0) this.waiting.set(party, queue);
    start();
  }
}
