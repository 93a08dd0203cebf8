import type { TaskTable } from '../protocol/task.js';
import type { Origin } from '../sources/origin.js';

/** What a browser's worker and Node's have in common. */
export interface WorkerPort {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(onMessage: (message: unknown) => void, onFailure: (cause: string) => void): void;
  /** Node stays alive only while a worker is busy. */
  setBusy?(busy: boolean): void;
  terminate(): void;
}

/** What differs between the entry points. */
export interface Platform {
  /** Resolves once the core can be used. */
  prepare(): Promise<void>;
  /**
   * Throws where workers cannot start; the work is then done in the calling thread. Where scripts are inlined,
   * `script` replaces the usual one.
   */
  spawn(script?: string): WorkerPort;
  /** The panels' tasks, for work in the calling thread. */
  tasks?: TaskTable;
  /** Where scripts are inlined, that of a worker which can run them. */
  taskScript?: string;
  cores(): number;
  /** Where a string can name a path on disk. */
  openPath?(path: string | URL): Origin;
}

export function browserPort(url: string | URL): WorkerPort {
  const worker = new Worker(url);
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen(onMessage, onFailure) {
      worker.onmessage = (event) => onMessage(event.data);
      worker.onmessageerror = () => onFailure('a message could not be read');
      worker.onerror = (event) => {
        event.preventDefault();
        onFailure(event.message || 'it could not be started');
      };
    },
    terminate: () => worker.terminate(),
  };
}

export const browserCores = (): number => globalThis.navigator?.hardwareConcurrency || 2;
