/** The wasm module for the arithmetic that only the Compare and Splits panels need. */
import * as glue from '../../build/panels/glue.js';
import { packed } from '../../build/panels/packed.js';
import { moduleOf } from './module.js';

const panelsModule = moduleOf(glue, packed);

export function panelsCore(): typeof glue {
  return panelsModule.exports();
}
