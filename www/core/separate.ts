/** The slim platform: the wasm and the worker are files beside this one. */
import { failure, messageOf } from '../base/errors.js';
import { browserCores, browserPort, type Platform } from './platform.js';
import { logsModule } from './logs.js';

export interface InitOptions {
  /** By default, `tensorpane.wasm` beside the module. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** By default, `worker.js` beside the module. It must have the page's origin. */
  worker?: string | URL;
}

let loading: Promise<void> | undefined;
let workerUrl: string | URL | undefined;

async function compile(wasm: NonNullable<InitOptions['wasm']>): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (typeof wasm !== 'string' && !(wasm instanceof URL)) return WebAssembly.compile(wasm);
  try {
    const response = await fetch(wasm);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    throw failure('Error', 'WASM_UNAVAILABLE', `${String(wasm)} could not be loaded: ${messageOf(error)}`);
  }
}

/** Loads the core. Await it before any synchronous function or `append`; opening logs does so by itself. */
export function init(options: InitOptions = {}): Promise<void> {
  workerUrl = options.worker ?? workerUrl;
  loading ??= compile(options.wasm ?? new URL('./tensorpane.wasm', import.meta.url)).then(
    // In the slim bundles every loader has this one module.
    (module) => logsModule.provide(module),
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

const spawn = () => browserPort(workerUrl ?? new URL('./worker.js', import.meta.url));

export const separatePlatform: Platform = {
  prepare: () => init(),
  spawn,
  forTrackers: () => Promise.resolve(spawn),
  cores: browserCores,
};
