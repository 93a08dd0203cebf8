/** The script of a Node worker. */
import { parentPort, type Transferable } from 'node:worker_threads';
import { provideDisk } from '../../sources/bytes.js';
import { readDisk } from '../../sources/disk.js';
import { serve } from './serve.js';
import { createService } from './service.js';
import { startWithModule } from './start.js';

provideDisk(readDisk);
const methods = { ...createService(), start: startWithModule };
const handle = serve(methods, (reply, transfer) => parentPort?.postMessage(reply, transfer as Transferable[]));
parentPort?.on('message', handle);
