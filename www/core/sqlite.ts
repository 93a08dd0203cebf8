/** SQLite itself, as wa-sqlite builds it. */
import { packedSqlite } from './packed-sqlite.js';
import { unpack } from './unpack.js';

let compiled: Promise<WebAssembly.Module> | undefined;

export function sqliteModule(): Promise<WebAssembly.Module> {
  compiled ??= packedSqlite()
    .then((packed) => WebAssembly.compile(unpack(packed)))
    .catch((error: unknown) => {
      // A download may succeed the next time.
      compiled = undefined;
      throw error;
    });
  return compiled;
}
