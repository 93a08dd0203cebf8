/** The default platform: the wasm and the worker are strings in this bundle, so no bundler needs configuring. */
import { wasm, wasmSize, worker } from '../../build/inline.js';
import { fromBase64 } from './base64.js';
import { provideModule } from './core.js';
import { unpackLzma } from './lzma.js';
import { browserCores, browserPort, type Platform } from './platform.js';

// A declaration: given an arrow function here, the minifier of webpack 5.114 drops the two calls in it.
function compile(): WebAssembly.Module {
  return new WebAssembly.Module(unpackLzma(fromBase64(wasm), wasmSize));
}
provideModule(compile);

const urls = new Map<string, string>();

export const inlinePlatform: Platform = {
  prepare: () => Promise.resolve(),
  spawn(script = worker) {
    if (typeof Worker === 'undefined') throw new Error('there are no workers here');
    const url = urls.get(script) ?? URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    urls.set(script, url);
    return browserPort(url);
  },
  cores: browserCores,
};
