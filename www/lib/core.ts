/** The calling thread's instance of the wasm core, started on first use. */
import * as glue from '../../build/core.js';
import { failure } from './errors.js';

export type Core = typeof glue;

let compile: (() => WebAssembly.Module) | undefined;
let started = false;

/** Each entry point says here how it comes by the compiled module. */
export function provideModule(source: () => WebAssembly.Module): void {
  compile = source;
}

export function core(): Core {
  if (!started) {
    if (!compile) throw failure('Error', 'NOT_INITIALISED', 'tensorpane/slim: await init() before calling this');
    glue.initSync({ module: compile() });
    started = true;
  }
  return glue;
}
