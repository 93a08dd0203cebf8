/** The logs that the server holds for all tabs. */
import { script } from '../../../build/workers/node-tasks.js';
import { nodePlatform, nodePort } from '../../core/node.js';
import { LocalBackend } from '../../engine/backend.js';
import { revisionOf } from '../../engine/request-revision.js';
import { nodeEnvironment } from '../../engine/node.js';
import { workerOn } from '../../engine/workers/pool.js';
import { PANELS } from '../../panels/registry.js';
import type { Listing, Origin } from '../../sources/origin.js';
import { withTasks } from '../../tasks/with-tasks.js';
import { originOf } from '../open.js';
import { numberOption, type Options } from '../options.js';
import { expectLogs, type Published, Publisher } from '../published.js';
import { say } from '../terminal.js';
import { withTrackerCopy } from '../tracker-copy.js';
import type { Served } from './answers.js';
import { Reads } from './reads.js';
import type { ServerOptions } from './routes.js';

/** What a reader of the manifest would find, and the stores that its copy is made from. No reply gives out more. */
function publishedOrigin(publisher: Publisher, first: Published, stepColumn?: string, interval?: number): Origin {
  let unread: Published | undefined = first;
  const listings = new WeakMap<Published, Listing>();
  return {
    name: first.name,
    async list(options) {
      const published = unread ?? (await publisher.list(options));
      unread = undefined;
      const { name, files, withheld, problems } = published;
      const listing = listings.get(published) ?? {
        folder: name,
        entries: [...new Map([...withheld, ...files.values()].map((file) => [file.path, file])).values()],
        problems,
        stepColumn,
        interval,
      };
      listings.set(published, listing);
      return listing;
    },
  };
}

/** The logs that the command line names, as they were first listed. */
export interface Listed {
  origin: Origin;
  publisher: Publisher;
  published: Published;
  stepColumn: string | undefined;
  /** In seconds; 0 for none. */
  interval: number;
}

/** A folder that does not exist yet is waited for. A file that is no log is a failure. */
export async function listLogs(options: Options): Promise<Listed> {
  const interval = numberOption('reload_interval', options.reload_interval, 86400) ?? 5;
  const origin = await originOf(options, { waits: true });
  const publisher = new Publisher(origin, options.step_column);
  const published = await publisher.list();
  expectLogs(published, origin);
  return { origin, publisher, published, stepColumn: options.step_column, interval };
}

export interface Store extends Served {
  withCopy: ServerOptions['withCopy'];
  /** For a store that has one user. */
  setStepColumn(name: string | undefined): Promise<void>;
}

/** Starts to load at once, and holds the logs until `lifetime` aborts. */
export function openStore({ publisher, published, stepColumn, interval }: Listed, lifetime: AbortSignal): Store {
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

  let copied: { of: Published; result: Promise<Published> } | undefined;
  async function copy(listed: Published): Promise<Published> {
    const read = reads.ask();
    while (!(await reads.hasEnded(read)));
    return withTrackerCopy(listed, local);
  }
  /** The copy is made when a reader of the manifest first asks, and again once a store has changed. */
  async function withCopy(listed: Published): Promise<Published> {
    if (listed.withheld.length === 0) return listed;
    if (copied?.of !== listed) copied = { of: listed, result: copy(listed) };
    try {
      return await copied.result;
    } catch (error) {
      copied = undefined;
      throw error;
    }
  }
  return {
    backend,
    reads,
    withCopy,
    revisionOf: (request) => revisionOf(request, local.revisions),
    setStepColumn: (name) => local.setStepColumn(name),
  };
}
