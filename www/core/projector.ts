/** The wasm module that reads and projects embeddings. */
import * as glue from '../../build/projector/glue.js';
import { packed } from '../../build/projector/packed.js';
import { moduleOf } from './module.js';

const projectorModule = moduleOf(glue, packed);

export function projectorCore(): typeof glue {
  return projectorModule.exports();
}
