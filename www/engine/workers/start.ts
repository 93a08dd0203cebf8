import { logsCore } from '../../core/logs.js';
import { provideModule } from '../../core/whole.js';

/** A worker that reads logs is given its module, which is then compiled only once for all of them. */
export function startWithModule(module?: WebAssembly.Module): void {
  if (module) provideModule(() => module);
  logsCore();
}
