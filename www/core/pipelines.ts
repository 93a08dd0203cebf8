/** The wasm module for tf.data's performance model. */
import * as glue from '../../build/pipelines/glue.js';
import { packed } from '../../build/pipelines/packed.js';
import { moduleOf } from './module.js';

const pipelinesModule = moduleOf(glue, packed);

export function pipelinesCore(): typeof glue {
  return pipelinesModule.exports();
}
