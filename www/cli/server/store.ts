/** The logs that the server holds for all tabs. */
import { script } from '../../../build/workers/node-tasks.js';
import { nodePlatform, nodePort } from '../../core/node.js';
import { LocalBackend } from '../../engine/backend.js';
import { nodeEnvironment } from '../../engine/node.js';
import { workerOn } from '../../engine/workers/pool.js';
import { PANELS } from '../../panels/registry.js';
import type { Origin } from '../../sources/origin.js';
import { withTasks } from '../../tasks/with-tasks.js';
import type { Published, Publisher } from '../published.js';
import { say } from '../terminal.js';
import type { Served } from './api.js';
import { Reads } from './reads.js';

/** What a reader of the manifest would find, so that no reply can give out more than the manifest does. */
function publishedOrigin(publisher: Publisher, first: Published, stepColumn?: string, interval?: number): Origin {
  let unread: Published | undefined = first;
  return {
    name: first.name,
    async list() {
      const { name, files, problems } = unread ?? (await publisher.list());
      unread = undefined;
      return { folder: name, entries: [...files.values()], problems, stepColumn, interval };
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
  let revision = 0;
  local.subscribe(() => revision++);

  const origin = publishedOrigin(publisher, published, stepColumn, interval || undefined);
  const read = () => (local.placedSources().length > 0 ? local.refresh() : local.addOrigin(origin, {}));
  const reads = new Reads(read, interval * 1000, (message) => say(`reading the logs failed: ${message}`));
  reads.ask();

  const loadWorker = () => Promise.resolve(workerOn({ ...nodePlatform, spawn: () => nodePort(script) }));
  return { backend: withTasks(local, { panels: PANELS, loadWorker }, lifetime), reads, revisionOf: () => revision };
}
