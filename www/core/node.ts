/** Node's platform: its threads. */
import { availableParallelism } from 'node:os';
import { type Transferable, Worker } from 'node:worker_threads';
import { wasm, worker as source } from '../../build/inline-node.js';
import { messageOf } from '../base/errors.js';
import { provideModule } from './whole.js';

import type { Platform } from './platform.js';

// Nothing is downloaded here, so the wasm is not compressed: unpacking it would take longer than most loads.
provideModule(() => new WebAssembly.Module(Buffer.from(wasm, 'base64')));

export const nodePlatform: Platform = {
  prepare: () => Promise.resolve(),
  spawn() {
    // The parent's flags, such as --input-type, would change how the source is read.
    const worker = new Worker(source, { eval: true, execArgv: [] });
    return {
      post: (message, transfer) => worker.postMessage(message, transfer as Transferable[]),
      listen(onMessage, onFailure) {
        worker.on('message', onMessage);
        worker.on('error', (error) => onFailure(messageOf(error)));
        worker.on('exit', () => onFailure('it exited'));
      },
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
  cores: availableParallelism,
};
