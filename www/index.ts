import { inflateSync } from 'fflate';
import { wasm } from '../build/inline.js';
import { provideModule } from './lib/core.js';

provideModule(() => new WebAssembly.Module(inflateSync(Uint8Array.from(atob(wasm), (c) => c.charCodeAt(0)))));

export * from './lib/pipelines.js';
export * from './lib/tensors.js';
