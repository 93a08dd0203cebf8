/** `tensorpane`: the library, ready to use in browsers, workers and Node. */
import { inlinePlatform } from './core/inline.js';
import { createLogsIn, openLogsIn } from './lib/logs/logs.js';
import type { Logs, LogsOptions, ReadOptions, Source } from './lib/logs/types.js';

export * from './lib/common.js';

/** Empty logs, to `add` or `append` to. */
export function createLogs(options?: LogsOptions): Logs {
  return createLogsIn(inlinePlatform, options);
}

/** Resolves when all is read. A string is a URL. */
export function openLogs(source: Source, options?: ReadOptions & LogsOptions): Promise<Logs> {
  return openLogsIn(inlinePlatform, source, options);
}
