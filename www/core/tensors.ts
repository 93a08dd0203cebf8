/** The wasm module for tensors, their statistics and boosted trees. */
import * as glue from '../../build/tensors/glue.js';
import { packed } from '../../build/tensors/packed.js';
import { moduleOf } from './module.js';

const tensorsModule = moduleOf(glue, packed);

export function tensorsCore(): typeof glue {
  return tensorsModule.exports();
}
