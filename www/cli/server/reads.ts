/** When the server reads its logs: once for all tabs, and only while some tab is looking. */
import { toPlainError } from '../../base/messages.js';
import { briefly } from './watches.js';

/** Tabs poll at least this often, and so notice a lost connection, or what another tab had read. */
const LONGEST_WAIT_MS = 5000;
/** A poll that comes this much too early still counts. */
const LEEWAY_MS = 100;

/** Reads are numbered from 1, and run one at a time. All who ask during one share the next. */
export class Reads {
  private started = 0;
  private ended = 0;
  private wanted = 0;
  private running: Promise<void> = Promise.resolve();
  private endedAt = 0;
  /** Whether the next read is only due, and nobody has asked for it. */
  private isPoll = false;
  /** Why the latest read failed. */
  private failure: Error | undefined;

  constructor(
    private readonly read: (isPoll: boolean) => Promise<void>,
    /** 0 if logs are read only when someone asks. */
    private readonly intervalMs: number,
    private readonly onFailure: (message: string) => void,
  ) {}

  get hasLoaded(): boolean {
    return this.ended > 0;
  }

  /** For a tab that has just polled. */
  get waitMs(): number {
    if (this.ended < this.wanted) return 0;
    return Math.max(LEEWAY_MS, Math.min(LONGEST_WAIT_MS, this.dueInMs));
  }

  private get dueInMs(): number {
    return this.intervalMs > 0 ? this.endedAt + this.intervalMs - performance.now() : Infinity;
  }

  /** Gives the number of a read that starts after now. During the first, which may be long, it gives that one. */
  ask({ isPoll = false } = {}): number {
    this.isPoll = isPoll;
    const isIdle = this.ended === this.wanted;
    this.wanted = this.hasLoaded ? this.started + 1 : 1;
    if (isIdle) this.running = this.readNext();
    return this.wanted;
  }

  askIfDue(): void {
    if (this.ended === this.wanted && this.dueInMs <= LEEWAY_MS) this.ask({ isPoll: true });
  }

  /** Whether that read has ended, or does so soon. A number from before a restart stands for the latest. */
  async hasEnded(read: number): Promise<boolean> {
    const awaited = Math.min(read, this.wanted);
    if (this.ended < awaited) await briefly(this.running);
    if (this.ended >= awaited && this.failure) throw this.failure;
    return this.ended >= awaited;
  }

  private async readNext(): Promise<void> {
    this.started++;
    try {
      await this.read(this.isPoll);
      this.failure = undefined;
    } catch (error) {
      const { message, code } = toPlainError(error);
      if (code !== 'CLOSED' && message !== this.failure?.message) this.onFailure(message);
      this.failure = error as Error;
    }
    this.ended++;
    this.endedAt = performance.now();
    if (this.ended < this.wanted) this.running = this.readNext();
  }
}
