/**
 * The script that anywidget is given. That is widget state, which hosts save in the notebook, so it stays small, and
 * asks the kernel for the viewer, once for each page.
 */
import { digest } from '../../../build/notebook.js';
import { messageOf } from '../../base/errors.js';
import type { Model, Mount } from './model.js';

interface Loaded {
  digest: string;
  module: Promise<{ mount: Mount }>;
}

const LOADED = Symbol.for('tensorpane.notebook');
const page = globalThis as { [LOADED]?: Loaded };

async function importPacked(packed: DataView<ArrayBuffer>): Loaded['module'] {
  const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  const blob = await new Response(text, { headers: { 'Content-Type': 'text/javascript' } }).blob();
  const url = URL.createObjectURL(blob);
  return (import(url) as Loaded['module']).finally(() => URL.revokeObjectURL(url));
}

function askKernel(model: Model): Promise<Loaded> {
  return new Promise((resolve) => {
    model.on('msg:custom', ({ kind }, [packed]) => {
      if (kind === 'script') resolve((page[LOADED] ??= { digest, module: importPacked(packed) }));
    });
    model.send({ kind: 'script' });
  });
}

async function start(model: Model, element: HTMLElement, signal: AbortSignal): Promise<void> {
  element.textContent = 'tensorpane is waiting for the kernel. If no cell is running, run this one again.';
  try {
    const loaded = page[LOADED] ?? (await askKernel(model));
    // A page cannot define an element twice.
    if (loaded.digest !== digest) throw new Error('this page has shown another version of it. Reload the page');
    const { mount } = await loaded.module;
    if (!signal.aborted) mount(model, element, signal);
  } catch (error) {
    element.textContent = `tensorpane could not start: ${messageOf(error)}`;
  }
}

export default {
  render({ model, el }: { model: Model; el: HTMLElement }): () => void {
    const shown = new AbortController();
    void start(model, el, shown.signal);
    return () => {
      shown.abort();
      model.send({ kind: 'left' });
    };
  },
};
