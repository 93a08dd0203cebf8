/** The task worker of `tensorpane/viewer`, whose script is a string in this chunk. */
import { worker } from '../../build/inline-tasks.js';
import { inlinePort } from '../core/platform.js';
import { compiledModule } from '../core/whole.js';
import type { TaskWorker } from './with-tasks.js';

export const taskWorker: TaskWorker = {
  spawn: () => inlinePort(worker),
  prepare: () => Promise.resolve(compiledModule()),
};
