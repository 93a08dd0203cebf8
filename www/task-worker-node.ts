/** The script of the worker that runs the panels' tasks in the command. */
import { parentPort, type Transferable } from 'node:worker_threads';
import { serve } from './engine/workers/serve.js';
import { startWithModule } from './engine/workers/start.js';
import { PANELS } from './panels/registry.js';
import { createTaskService } from './tasks/service.js';

const methods = { ...createTaskService(PANELS), start: startWithModule };
const handle = serve(methods, (reply, transfer) => parentPort?.postMessage(reply, transfer as Transferable[]));
parentPort?.on('message', handle);
