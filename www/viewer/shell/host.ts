/** What the elements need from the entry point that defines them. */
import type { Logs } from '../../lib/logs/types.js';
import type { Backend } from '../../protocol/backend.js';

export interface Host {
  /** Resolves once the library's synchronous functions can be used. */
  prepare(): Promise<void>;
  createLogs(): Logs;
  /** The same backend, able to run the panels' tasks until the signal aborts. */
  withTasks(backend: Backend, lifetime: AbortSignal): Backend;
}

let chosen: Host;

export function useHost(host: Host): void {
  chosen = host;
}

export function viewerHost(): Host {
  return chosen;
}
