/** The workers that read logs. */
import { closedError } from '../../base/signals.js';
import type { Platform } from '../../core/platform.js';
import { logsModule } from '../../core/logs.js';
import { resumeRequests, stopRequests } from '../../sources/clients.js';
import { type Role, WorkerLane } from './lane.js';
import { createService, type Service } from './service.js';

export type Lane = WorkerLane<Service>;

/** The platform's own worker, given the module that reads logs. */
export function workerOn(platform: Platform): Pick<Role<Service>, 'spawn' | 'prepare'> {
  return {
    spawn: () => platform.spawn(),
    async prepare() {
      await platform.prepare();
      return logsModule.compiled();
    },
  };
}

export function startLane(platform: Platform, onCrash?: (error: Error) => void): Lane {
  return new WorkerLane({ ...workerOn(platform), offer: createService, moves: ['ingest', 'fill'] }, onCrash);
}

const MAX_PARSE_LANES = 8;
/** A worker takes about as long to start as to parse this many bytes. */
const BYTES_FOR_A_LANE = 8 << 20;

/** The parse workers. They start when there is work for them, and one that crashed is replaced. */
export class Pool<Own extends Lane = Lane> {
  /** How many lanes the current read can keep busy. */
  width = 1;
  private lanes: Own[] = [];
  private closed = false;

  constructor(
    private readonly platform: Platform,
    private readonly start: () => Own,
  ) {}

  sizeFor(bytes: number): void {
    const worthwhile = Math.ceil(bytes / BYTES_FOR_A_LANE);
    this.width = Math.max(1, Math.min(MAX_PARSE_LANES, this.platform.cores(), worthwhile));
  }

  /** The least busy lane. */
  lane(): Own {
    if (this.closed) throw closedError();
    this.lanes = this.lanes.filter((lane) => !lane.ended);
    const [best] = this.lanes.toSorted((a, b) => a.load - b.load);
    if (best && (best.load === 0 || this.lanes.length >= this.width)) return best;
    const lane = this.start();
    this.lanes.push(lane);
    return lane;
  }

  /** Runs `work`. If the signal aborts, the client's requests to hosts end, in this thread and in every worker. */
  async withRequests(client: number, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const stop = () => {
      stopRequests(client);
      for (const lane of this.lanes) lane.tell('stopRequests', client);
    };
    signal.addEventListener('abort', stop);
    try {
      await work();
    } finally {
      signal.removeEventListener('abort', stop);
      resumeRequests(client);
      for (const lane of this.lanes) lane.tell('resumeRequests', client);
    }
  }

  close(): void {
    this.closed = true;
    for (const lane of this.lanes) lane.close();
  }
}
