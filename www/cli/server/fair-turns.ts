/** Lets a few pieces of work run at once. The tabs that wait take turns, however much each has asked for. */
export class FairTurns {
  private running = 0;
  /** In the order of their turns. */
  private readonly waiting = new Map<string, (() => void)[]>();

  constructor(private readonly width: number) {}

  /** Work that is cancelled while it waits never starts. Once started, it keeps its turn until it ends. */
  async take<Value>(tab: string, signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
    if (this.running < this.width) this.running++;
    else await new Promise<void>((resolve) => this.waiting.set(tab, [...(this.waiting.get(tab) ?? []), resolve]));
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
    const [tab, [start, ...rest]] = next;
    this.waiting.delete(tab);
    if (rest.length > 0) this.waiting.set(tab, rest);
    start();
  }
}
