/** The logs that the server holds for all tabs. */
import { script } from '../../../build/workers/node-tasks.js';
import { nodePlatform, nodePort } from '../../core/node.js';
import { LocalBackend } from '../../engine/backend.js';
import { nodeEnvironment } from '../../engine/node.js';
import { workerOn } from '../../engine/workers/pool.js';
import { PANELS } from '../../panels/registry.js';
import type { Listing, Origin } from '../../sources/origin.js';
import { withTasks } from '../../tasks/with-tasks.js';
import type { Published, Publisher } from '../published.js';
import { say } from '../terminal.js';
import type { Served } from './api.js';
import { Reads } from './reads.js';

/** What a reader of the manifest would find, so that no reply can give out more than the manifest does. */
function publishedOrigin(publisher: Publisher, first: Published, stepColumn?: string, interval?: number): Origin {
  let unread: Published | undefined = first;
  const listings = new WeakMap<Published, Listing>();
  return {
    name: first.name,
    async list(options) {
      const published = unread ?? (await publisher.list(options));
      unread = undefined;
      const { name, files, problems } = published;
      const listing = listings.get(published) ?? {
        folder: name,
        entries: [...files.values()],
        problems,
        stepColumn,
        interval,
      };
      listings.set(published, listing);
      return listing;
    },
  };
}

export interface StoreOptions {
  stepColumn: string | undefined;
  /** In seconds; 0 for none. */
  interval: number;
}

/** Starts to load at once, and holds the logs until `lifetime` aborts. */
export function openStore(
  publisher: Publisher,
  published: Published,
  { stepColumn, interval }: StoreOptions,
  lifetime: AbortSignal,
): Served {
  const local = new LocalBackend(nodeEnvironment());
  lifetime.addEventListener('abort', () => local.close());

  const origin = publishedOrigin(publisher, published, stepColumn, interval || undefined);
  function read(isPoll: boolean): Promise<void> {
    if (local.placedSources().length === 0) return local.addOrigin(origin, {});
    return isPoll ? local.poll() : local.refresh();
  }
  const reads = new Reads(read, interval * 1000, (message) => say(`reading the logs failed: ${message}`));
  reads.ask();

  const loadWorker = () => Promise.resolve(workerOn({ ...nodePlatform, spawn: () => nodePort(script) }));
  const backend = withTasks(local, { panels: PANELS, loadWorker }, lifetime);
  return { backend, reads, revisionOf: (request) => local.revisionOf(request) };
}
