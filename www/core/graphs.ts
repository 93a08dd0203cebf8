/** The wasm module that reads the graphs of models. */
import * as glue from '../../build/graphs/glue.js';
import { packed } from '../../build/graphs/packed.js';
import { moduleOf } from './module.js';

const graphsModule = moduleOf(glue, packed);

export function graphsCore(): typeof glue {
  return graphsModule.exports();
}
