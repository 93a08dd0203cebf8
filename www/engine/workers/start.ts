import { logsModule } from '../../core/logs.js';

/** A worker is given the module for logs, which is so compiled only once. In some bundles it has everything. */
export function startWithModule(module: WebAssembly.Module): void {
  logsModule.provide(module);
  // Now, since a worker that fails while it starts leaves its work to the calling thread.
  logsModule.exports();
}
