/**
 * The requests of one set of logs, in one thread. A location is posted to workers and so cannot carry a signal: it
 * carries its client's number.
 */

/** What a host's recent answers mean for the next request to it. Times are those of `performance.now`. */
export interface HostState {
  /** It asked to be left alone until then. */
  busyUntil: number;
  /** Reads that were given up since it last answered well, and the latest of them. */
  givenUp: number;
  last?: { error: Error; at: number };
}

export interface Client {
  isStopped: boolean;
  /** One for each request and each pause. */
  running: Set<AbortController>;
  hosts: Map<string, HostState>;
}

const clients = new Map<number, Client>();
let nextId = 0;

export const newClient = (): number => nextId++;

export function clientOf(id: number): Client {
  const client = clients.get(id) ?? { isStopped: false, running: new Set(), hosts: new Map() };
  clients.set(id, client);
  return client;
}

/** Ends its requests and the pauses between them, and refuses more until `resumeRequests`. */
export function stopRequests(id: number): void {
  const client = clientOf(id);
  client.isStopped = true;
  for (const controller of client.running) controller.abort();
}

/** Also gives every host a new chance. */
export function resumeRequests(id: number): void {
  const client = clientOf(id);
  client.hosts.clear();
  if (client.isStopped || client.running.size === 0) clients.delete(id);
}
