/** A wasm module, compiled and started in the calling thread on first use. */
import { fromBase64 } from '../base/base64.js';
import { failure } from '../base/errors.js';
import { unpack } from './unpack.js';

/** What wasm-bindgen generates for a module. */
interface Glue {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
}

export class WasmModule<Exports extends Glue> {
  private module: WebAssembly.Module | undefined;
  private compiling: Promise<void> | undefined;
  private memory: WebAssembly.Memory | undefined;

  /** `packed` is empty in a bundle that is given its module from outside: a worker's, or a slim entry's. */
  constructor(
    private readonly glue: Exports,
    private readonly packed: string,
  ) {}

  provide(module: WebAssembly.Module): void {
    this.module = module;
  }

  /** Compiles the inlined bytes without holding up the page, for a caller that can wait. */
  prepare(): Promise<void> {
    this.compiling ??= this.compileInBackground();
    return this.compiling;
  }

  compiled(): WebAssembly.Module {
    if (this.module) return this.module;
    if (!this.packed) throw failure('Error', 'NOT_INITIALISED', 'tensorpane/slim: await init() before calling this');
    this.module = new WebAssembly.Module(unpack(this.packed));
    return this.module;
  }

  exports(): Exports {
    this.memory ??= this.glue.initSync({ module: this.compiled() }).memory;
    return this.glue;
  }

  memoryBytes(): number {
    return this.memory?.buffer.byteLength ?? 0;
  }

  private async compileInBackground(): Promise<void> {
    if (this.module) return;
    const deflated = new Response(fromBase64(this.packed)).body;
    const bytes = await new Response(deflated?.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
    const module = await WebAssembly.compile(bytes);
    // A synchronous call may have compiled it in the meantime.
    this.module ??= module;
  }
}

const known = new Map<Glue, WasmModule<Glue>>();

/** Some bundles point every loader at the one module that has everything. The loaders then share its instance. */
export function moduleOf<Exports extends Glue>(glue: Exports, packed: string): WasmModule<Exports> {
  const module = known.get(glue) ?? new WasmModule(glue, packed);
  known.set(glue, module);
  return module as WasmModule<Exports>;
}
