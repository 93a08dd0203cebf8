/** A Node worker's side of a lane. */
import { parentPort, type Transferable } from 'node:worker_threads';
import { provideDisk } from '../../sources/bytes.js';
import { readDisk } from '../../sources/disk.js';
import type { Offer } from './lane.js';
import { serve } from './serve.js';
import { startWithModule } from './start.js';

export function serveParent(service: Offer): void {
  provideDisk(readDisk);
  const methods = { ...service, start: startWithModule };
  const handle = serve(methods, (reply, transfer) => parentPort?.postMessage(reply, transfer as Transferable[]));
  parentPort?.on('message', handle);
}
