/** Lets a few pieces of work run at once. The others wait here, in order, where cancelling them costs nothing. */
export class Turns {
  private running = 0;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly width: number) {}

  async take<Value>(signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
    if (this.running < this.width) this.running++;
    else await new Promise<void>((resolve) => this.waiting.add(resolve));
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      this.passOn();
    }
  }

  private passOn(): void {
    const [next] = this.waiting;
    if (next) {
      this.waiting.delete(next);
      next();
    } else {
      this.running--;
    }
  }
}
