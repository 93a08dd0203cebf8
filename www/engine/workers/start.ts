import { logsModule } from '../../core/logs.js';

/** A worker is given the module for logs, which is so compiled only once. In some bundles it has everything. */
export function startWithModule(module: WebAssembly.Module): void {
  logsModule.provide(module);
}
