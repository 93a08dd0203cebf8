/** `tensorpane/node`: the library, with threads and paths on disk. */
import { nodeEnvironment } from './engine/node.js';
import { createLogsIn, openLogsIn } from './lib/logs/logs.js';
import type { Logs, LogsOptions, ReadOptions, Source } from './lib/logs/types.js';

export * from './lib/common.js';

/** Empty logs, to `add` or `append` to. */
export function createLogs(options?: LogsOptions): Logs {
  return createLogsIn(nodeEnvironment(), options);
}

/** Resolves when all is read. A string is a path on disk, unless it starts with `http:` or `https:`. */
export function openLogs(source: Source, options?: ReadOptions & LogsOptions): Promise<Logs> {
  return openLogsIn(nodeEnvironment(), source, options);
}
