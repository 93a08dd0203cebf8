/** `tensorpane/node`: the library, with threads and paths on disk. */
import { nodePlatform } from './core/node.js';
import { LogsOnWorkers } from './lib/logs/logs.js';
import type { Logs, LogsOptions, ReadOptions, Source } from './lib/logs/types.js';

export * from './lib/common.js';

/** Empty logs, to `add` or `append` to. */
export function createLogs(options?: LogsOptions): Logs {
  return new LogsOnWorkers(nodePlatform, options);
}

/** Resolves when all is read. A string is a path on disk, unless it starts with `http:` or `https:`. */
export function openLogs(source: Source, options?: ReadOptions & LogsOptions): Promise<Logs> {
  return LogsOnWorkers.open(nodePlatform, source, options);
}
