/** The graphs inside event files, as attachments. It loads with the first. */
import { graphPath } from '../protocol/graph-paths.js';
import type { Found } from './found.js';
import type { GraphPlace } from './workers/parse.js';
import type { Pool } from './workers/pool.js';

/** A log, whose path and location change as sources are added and as it grows. */
interface Log {
  readonly found: Found;
}

/** Gives the attachment, for a run of this name. */
export type LoggedGraph = (run: string) => Found;

export function loggedGraph(log: Log, { tag, form, place }: GraphPlace, pool: Pool): LoggedGraph {
  return (run) => ({
    path: graphPath(run, tag, form),
    format: { name: 'graph', role: 'attachment' },
    location: log.found.location,
    container: log.found.container,
    size: place.length,
    modified: place.checksum,
    bytes: () => pool.lane().call('readMedia', log.found.location, place, false, 0),
  });
}
