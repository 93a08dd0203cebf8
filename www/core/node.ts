/** Node's platform: its threads. */
import { availableParallelism } from 'node:os';
import { type Transferable, Worker } from 'node:worker_threads';
import { script } from '../../build/workers/node.js';
import { messageOf } from '../base/errors.js';

import type { Platform, WorkerPort } from './platform.js';

/** A thread that runs this source text. */
export function nodePort(source: string): WorkerPort {
  // The parent's flags, such as --input-type, would change how the script is read.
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
}

export const nodePlatform: Platform = {
  prepare: () => Promise.resolve(),
  spawn: () => nodePort(script),
  async forTrackers() {
    const trackers = await import('../../build/workers/node-trackers.js');
    return () => nodePort(trackers.script);
  },
  cores: availableParallelism,
};
