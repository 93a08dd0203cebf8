/** The wasm module for the readers, the store and its queries. */
import * as glue from '../../build/logs/glue.js';
import { packed } from '../../build/logs/packed.js';
import { moduleOf } from './module.js';

export const logsModule = moduleOf(glue, packed);

export function logsCore(): typeof glue {
  return logsModule.exports();
}
