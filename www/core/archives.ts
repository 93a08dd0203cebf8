/** The wasm module for zip archives. */
import * as glue from '../../build/archives/glue.js';
import { packed } from '../../build/archives/packed.js';
import { moduleOf } from './module.js';

const archivesModule = moduleOf(glue, packed);

export function archivesCore(): typeof glue {
  return archivesModule.exports();
}
