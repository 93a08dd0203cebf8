/** The default platform: the wasm and the worker are strings in this bundle, so no bundler needs configuring. */
import { wasm, wasmSize, worker } from '../../build/inline.js';
import { fromBase64 } from '../base/base64.js';
import { lzmaUnpacker } from './lzma.js';
import { browserCores, inlinePort, type Platform } from './platform.js';
import { provideModule } from './whole.js';

let unpacking: { bytes: Uint8Array<ArrayBuffer>; fill: (end: number) => void } | undefined;

function unpack(end: number): Uint8Array<ArrayBuffer> {
  const bytes = unpacking?.bytes ?? new Uint8Array(wasmSize);
  unpacking ??= { bytes, fill: lzmaUnpacker(fromBase64(wasm), bytes) };
  unpacking.fill(end);
  return bytes;
}

const SLICES = 4;
let prepared: Promise<void> | undefined;

/** On a page, unpacking is spread over several tasks, so that none holds up a frame for long. */
async function prepare(): Promise<void> {
  const { scheduler } = globalThis as { scheduler?: { yield?(): Promise<void> } };
  for (let slice = 1; slice <= SLICES; slice++) {
    await scheduler?.yield?.();
    unpack(Math.floor((wasmSize * slice) / SLICES));
  }
}

// A declaration: given an arrow function here, the minifier of webpack 5.114 drops the two calls in it.
function compile(): WebAssembly.Module {
  return new WebAssembly.Module(unpack(wasmSize));
}
provideModule(compile);

export const inlinePlatform: Platform = {
  prepare: () => (prepared ??= prepare()),
  spawn: () => inlinePort(worker),
  cores: browserCores,
};
