/** The task worker of `tensorpane/viewer`, whose script is a string in this chunk. */
import { script } from '../../build/workers/tasks.js';
import { inlinePlatform } from '../core/inline.js';
import { inlinePort } from '../core/platform.js';
import { workerOn } from '../engine/workers/pool.js';

export const taskWorker = workerOn({ ...inlinePlatform, spawn: () => inlinePort(script) });
