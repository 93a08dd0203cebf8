/** `tensorpane/slim`: the library, with its wasm and worker as separate files, for a strict Content Security Policy. */
import { separatePlatform } from './core/separate.js';
import { createLogsIn, openLogsIn } from './lib/logs/logs.js';
import type { Logs, LogsOptions, ReadOptions, Source } from './lib/logs/types.js';

export * from './lib/common.js';
export { init, type InitOptions } from './core/separate.js';

/** Empty logs, to `add` or `append` to. */
export function createLogs(options?: LogsOptions): Logs {
  return createLogsIn(separatePlatform, options);
}

/** Resolves when all is read. A string is a URL. */
export function openLogs(source: Source, options?: ReadOptions & LogsOptions): Promise<Logs> {
  return openLogsIn(separatePlatform, source, options);
}
