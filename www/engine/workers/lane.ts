/** The calling side of a worker. */
import { failure, messageOf } from '../../base/errors.js';
import { fromPlainError, transferablesIn } from '../../base/messages.js';
import { closedError } from '../../base/signals.js';
import type { WorkerPort } from '../../core/platform.js';
import type { WorkerCall, WorkerReply } from './messages.js';

/** The functions that a worker offers. `dispose` frees what they hold, where there is no worker to end. */
export type Offer = Record<string, (...args: never[]) => unknown> & { dispose(): void };

/** One kind of worker. */
export interface Role<Calls extends Offer> {
  /** Undefined where there are no workers. */
  spawn(): WorkerPort | undefined;
  /** Resolves once the core can be used, with the module to give the worker. */
  prepare(): Promise<WebAssembly.Module>;
  /** The same functions, for the calling thread. */
  offer(): Calls;
  /** The calls whose arguments are moved to the worker, and lost to the caller. */
  moves: readonly (keyof Calls)[];
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One worker, whose calls start in the order they were made. If it cannot start, they run in the calling thread. */
export class WorkerLane<Calls extends Offer> {
  /** Calls that have not been answered. */
  load = 0;
  /** Why it takes no more calls. */
  ended: Error | undefined;
  private port: WorkerPort | undefined;
  private started = false;
  private local: Calls | undefined;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;
  private readonly ready: Promise<void>;

  constructor(
    private readonly role: Role<Calls>,
    private readonly onCrash?: (error: Error) => void,
  ) {
    // Without the core nothing can run, and every call says why.
    this.ready = this.start().catch((error: unknown) => this.close(error as Error));
  }

  async call<Name extends keyof Calls & string>(
    method: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    type Result = Awaited<ReturnType<Calls[Name]>>;
    this.load++;
    try {
      await this.ready;
      if (this.ended) throw this.ended;
      if (this.port) return (await this.send(this.port, method, args)) as Result;
      this.local ??= this.role.offer();
      return (await this.local[method](...args)) as Result;
    } finally {
      this.load--;
    }
  }

  /** A call that nobody waits for. If it fails the lane ends, so that the next call reports it. */
  tell<Name extends keyof Calls & string>(method: Name, ...args: Parameters<Calls[Name]>): void {
    this.call(method, ...args).catch((error: unknown) => this.close(error as Error));
  }

  close(reason: Error = closedError()): void {
    this.ended ??= reason;
    this.dropPort(reason);
    this.local?.dispose();
    this.local = undefined;
  }

  private async start(): Promise<void> {
    // The worker boots while the module is compiled.
    try {
      this.port = this.role.spawn();
    } catch (error) {
      this.doWithoutWorker(error);
    }
    this.port?.listen(
      (message) => this.receive(message as WorkerReply),
      (cause) => this.fail(cause),
    );
    const module = await this.role.prepare();
    if (!this.port) return;
    try {
      await this.send(this.port, 'start', [module]);
      this.started = true;
    } catch (error) {
      if (this.port) this.doWithoutWorker(error);
    }
  }

  /** A page's policy may forbid workers, or their scripts. All still works, but holds up the page. */
  private doWithoutWorker(cause: unknown): void {
    console.warn(`tensorpane works in the calling thread, since a worker did not start: ${messageOf(cause)}`);
    this.dropPort(closedError());
  }

  private send(port: WorkerPort, method: string, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      const moved = this.role.moves.includes(method) ? transferablesIn(args) : [];
      port.post({ id, method, args } satisfies WorkerCall, moved);
      this.pending.set(id, { resolve, reject });
      port.setBusy?.(true);
    });
  }

  private receive({ id, result, error, fatal }: WorkerReply): void {
    if (error && fatal) return this.fail(error.message);
    const pending = this.pending.get(id);
    this.pending.delete(id);
    if (this.pending.size === 0) this.port?.setBusy?.(false);
    if (error) pending?.reject(fromPlainError(error));
    else pending?.resolve(result);
  }

  private fail(cause: string): void {
    if (!this.port) return;
    if (!this.started) return this.doWithoutWorker(cause);
    const crash = failure('Error', 'WORKER_CRASHED', `a worker crashed (${cause})`);
    this.close(crash);
    this.onCrash?.(crash);
  }

  private dropPort(error: Error): void {
    this.port?.terminate();
    this.port = undefined;
    for (const pending of this.pending.values()) pending.reject(error);
    this.pending.clear();
  }
}
