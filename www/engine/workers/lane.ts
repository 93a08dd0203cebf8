/** The calling side of a worker. */
import { failure } from '../../base/errors.js';
import type { Platform, WorkerPort } from '../../core/platform.js';
import { compiledModule } from '../../core/whole.js';
import { largeBuffers, type Reply } from './messages.js';
import { createService, type Service } from './service.js';

type Pending = { resolve(result: unknown): void; reject(error: Error): void };

export const closedError = () => failure('Error', 'CLOSED', 'these logs have been closed');

/** One worker, whose calls start in the order they were made. If it cannot start, they run in the calling thread. */
export class Lane {
  /** Calls that have not been answered. */
  load = 0;
  /** Why it takes no more calls. */
  ended: Error | undefined;
  private port: WorkerPort | undefined;
  private local: Service | undefined;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;
  private readonly ready: Promise<void>;

  constructor(
    private readonly platform: Platform,
    private readonly onCrash?: (error: Error) => void,
  ) {
    this.ready = this.start(platform);
    // Calls report it.
    this.ready.catch(() => undefined);
  }

  private async start(platform: Platform): Promise<void> {
    let started = false;
    try {
      // The worker boots while the module is compiled.
      this.port = platform.spawn();
      this.port.listen(
        (message) => this.receive(message as Reply),
        (cause) => (started ? this.crash(cause) : this.dropPort(new Error(cause))),
      );
    } catch {
      this.port = undefined;
    }
    await platform.prepare();
    const module = compiledModule();
    try {
      await this.send('start', [module]);
      started = true;
    } catch {
      this.dropPort(closedError());
    }
  }

  async call<Name extends keyof Service>(
    method: Name,
    ...args: Parameters<Service[Name]>
  ): Promise<Awaited<ReturnType<Service[Name]>>> {
    type Result = Awaited<ReturnType<Service[Name]>>;
    this.load++;
    try {
      await this.ready;
      if (this.ended) throw this.ended;
      if (this.port) return (await this.send(method, args)) as Result;
      this.local ??= createService(this.platform.tasks);
      return (await (this.local[method] as (...args: unknown[]) => unknown)(...args)) as Result;
    } finally {
      this.load--;
    }
  }

  private send(method: string, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (!this.port) throw closedError();
      const id = this.nextId++;
      this.port.post({ id, method, args }, method === 'ingest' ? largeBuffers(args) : []);
      this.pending.set(id, { resolve, reject });
      this.port.setBusy?.(true);
    });
  }

  private receive({ id, result, error }: Reply): void {
    if (error?.fatal) return this.crash(error.message);
    const pending = this.pending.get(id);
    this.pending.delete(id);
    if (this.pending.size === 0) this.port?.setBusy?.(false);
    if (!error) pending?.resolve(result);
    else pending?.reject(failure(error.name as 'Error', error.code ?? 'INTERNAL', error.message));
  }

  private dropPort(error: Error): void {
    this.port?.terminate();
    this.port = undefined;
    this.pending.forEach((pending) => pending.reject(error));
    this.pending.clear();
  }

  private crash(cause: string): void {
    if (this.ended) return;
    this.close(failure('Error', 'WORKER_CRASHED', `a worker crashed (${cause})`));
    if (this.ended) this.onCrash?.(this.ended);
  }

  close(reason: Error = closedError()): void {
    this.ended ??= reason;
    this.dropPort(reason);
    this.local?.dispose();
    this.local = undefined;
  }
}

const MAX_PARSE_LANES = 8;

/** The parse workers. They start when there is work for them, and one that crashed is replaced. */
export class Pool {
  private lanes: Lane[] = [];
  private closed = false;
  /** How many lanes the current read can keep busy. */
  width = 1;

  constructor(private readonly platform: Platform) {}

  /** A worker takes about as long to start as to parse this many bytes. */
  sizeFor(bytes: number): void {
    this.width = Math.max(1, Math.min(MAX_PARSE_LANES, this.platform.cores(), Math.ceil(bytes / (8 << 20))));
  }

  /** The least busy lane. */
  lane(): Lane {
    if (this.closed) throw closedError();
    this.lanes = this.lanes.filter((lane) => !lane.ended);
    const best = this.lanes.reduce<Lane | undefined>(
      (best, lane) => (best && best.load <= lane.load ? best : lane),
      undefined,
    );
    if (best && (best.load === 0 || this.lanes.length >= this.width)) return best;
    const lane = new Lane(this.platform);
    this.lanes.push(lane);
    return lane;
  }

  close(): void {
    this.closed = true;
    this.lanes.forEach((lane) => lane.close());
  }
}
