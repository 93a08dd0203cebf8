/** The calling thread's instance of the wasm core, started on first use. */
import * as glue from '../../build/core.js';
import { failure } from '../base/errors.js';

export type Core = typeof glue;

let compile: (() => WebAssembly.Module) | undefined;
let module: WebAssembly.Module | undefined;
let memory: WebAssembly.Memory | undefined;

/** Each entry point says here how it comes by the compiled module. */
export function provideModule(source: () => WebAssembly.Module): void {
  compile = source;
}

export function compiledModule(): WebAssembly.Module {
  if (!compile) throw failure('Error', 'NOT_INITIALISED', 'tensorpane/slim: await init() before calling this');
  return (module ??= compile());
}

export function core(): Core {
  memory ??= glue.initSync({ module: compiledModule() }).memory;
  return glue;
}

export function memoryBytes(): number {
  return memory?.buffer.byteLength ?? 0;
}
