/** SQLite itself, as wa-sqlite builds it. */
import { packed } from '../../build/sqlite/packed.js';
import { unpack } from './unpack.js';

let compiled: Promise<WebAssembly.Module> | undefined;

export function sqliteModule(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compile(unpack(packed));
  return compiled;
}
