/** The logs that the command line names. */
import { homedir } from 'node:os';
import { nodePlatform } from '../core/node.js';
import { internalsOf } from '../lib/logs/internals.js';
import { LogsOnWorkers } from '../lib/logs/logs.js';
import type { Logs } from '../lib/logs/types.js';
import { captureAll } from '../lib/metrics.js';
import { diskOrigin } from '../sources/disk.js';
import { combine, type Origin, withPrefix } from '../sources/origin.js';
import { type Options, UsageError } from './options.js';
import { showProgress, status } from './terminal.js';

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir());

/** Fails if any of the paths cannot be listed now. */
export async function originOf({ roots }: Options): Promise<Origin> {
  if (roots.length === 0) throw new UsageError('name a log directory');
  const remote = roots.find(({ path }) => /^[a-z][a-z0-9]+:\/\//i.test(path));
  if (remote) throw new Error(`${remote.path}: only local paths are read; mount or copy the logs first`);
  const origins = roots.map(({ path, name }) => diskOrigin(expandHome(path), name));
  if (roots.length > 1) await Promise.all(origins.map((origin) => origin.list()));
  const [origin, { name }] = [combine(origins), roots[0]];
  if (roots.length > 1 || name === undefined) return origin;
  return {
    ...origin,
    list: () => origin.list().then((listing) => (listing.folder ? withPrefix(listing, `${name}/`) : listing)),
  };
}

/** Reads the logs whole, and closes them after `work`. A file that is no log at all is a failure. */
export async function withLogs(options: Options, work: (logs: Logs) => Promise<void>): Promise<void> {
  const origin = await originOf(options);
  const platform = { ...nodePlatform, openPath: () => origin };
  const read = { onProgress: showProgress, stepColumn: options.step_column };
  const logs = await LogsOnWorkers.open(platform, 'logs', read).finally(() => status(''));
  try {
    const error = (await logs.problems()).find(({ kind }) => kind === 'error');
    const empty = (await logs.runs()).length + internalsOf(logs).attachments().length === 0;
    if (empty && error) throw new Error(`${error.file}: ${error.message}`);
    await work(logs);
  } finally {
    await logs.close();
  }
}

function matching(option: string, pattern: string | undefined, names: string[]): string[] {
  if (pattern === undefined) return names;
  let captures: (string | undefined)[];
  try {
    captures = captureAll(pattern, names);
  } catch (error) {
    throw new UsageError(`--${option}: ${(error as Error).message}`);
  }
  const kept = names.filter((_, i) => captures[i] !== undefined);
  if (kept.length === 0) throw new Error(`no ${option} matches "${pattern}"`);
  return kept;
}

export async function select(logs: Logs, { run, tag }: Options): Promise<{ runs: string[]; tags: Set<string> }> {
  const tags = (await logs.tags()).map((info) => info.tag);
  return { runs: matching('run', run, await logs.runs()), tags: new Set(matching('tag', tag, tags)) };
}
