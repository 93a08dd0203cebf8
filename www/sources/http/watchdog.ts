/** Tells a host that has stalled from one that is slow. */

const TICK_MS = 1000;
export const STALL_SECONDS = 20;

/**
 * Watches one request. A browser keeps few connections to a host and queues the other requests, from whichever worker. So
 * requests that are receiving say so on a channel, and one that has no answer yet waits for as long as they do.
 */
export class Watchdog {
  /** Cleared while the reader is busy with what has come, which is not the host's time. */
  isWaiting = true;
  private isAnswered = false;
  private hasReceived = false;
  private idleTicks = 0;
  private channel: BroadcastChannel | undefined;
  private readonly timer = setInterval(() => this.tick(), TICK_MS);

  constructor(
    private readonly host: string,
    private readonly onStall: () => void,
  ) {}

  heard(): void {
    this.isAnswered = true;
    this.hasReceived = true;
  }

  end(): void {
    clearInterval(this.timer);
    this.channel?.close();
  }

  private tick(): void {
    this.channel ??= this.listen();
    if (this.hasReceived) this.channel.postMessage(null);
    this.idleTicks = this.hasReceived || !this.isWaiting ? 0 : this.idleTicks + 1;
    this.hasReceived = false;
    if (this.idleTicks * TICK_MS >= STALL_SECONDS * 1000) this.onStall();
  }

  private listen(): BroadcastChannel {
    const channel = new BroadcastChannel(`tensorpane receives from ${this.host}`);
    channel.onmessage = () => {
      if (!this.isAnswered) this.idleTicks = 0;
    };
    return channel;
  }
}
