/** The default platform: the wasm and the worker are strings in this bundle, so no bundler needs configuring. */
import { wasm, wasmSize, worker } from '../../build/inline.js';
import { fromBase64 } from './base64.js';
import { provideModule } from './core.js';
import { unpackLzma } from './lzma.js';
import { browserCores, browserPort, type Platform } from './platform.js';

provideModule(() => new WebAssembly.Module(unpackLzma(fromBase64(wasm), wasmSize)));

let workerUrl: string | undefined;

export const inlinePlatform: Platform = {
  prepare: () => Promise.resolve(),
  spawn() {
    if (typeof Worker === 'undefined') throw new Error('there are no workers here');
    workerUrl ??= URL.createObjectURL(new Blob([worker], { type: 'text/javascript' }));
    return browserPort(workerUrl);
  },
  cores: browserCores,
};
