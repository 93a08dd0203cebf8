/** Node's threads and its disk. */
import { nodePlatform } from '../core/node.js';
import { provideDisk } from '../sources/bytes.js';
import { readDisk } from '../sources/disk.js';
import { diskOrigin } from '../sources/disk-origin.js';
import type { Environment } from './backend.js';

export function nodeEnvironment(): Environment {
  provideDisk(readDisk);
  return { ...nodePlatform, openPath: diskOrigin };
}
