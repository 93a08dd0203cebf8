/** The script of a Node worker. */
import { parentPort } from 'node:worker_threads';
import { provideDisk } from '../../sources/bytes.js';
import { readDisk } from '../../sources/disk.js';
import { serve } from './serve.js';

provideDisk(readDisk);
parentPort?.on(
  'message',
  serve((reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
