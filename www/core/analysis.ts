/** The wasm module for expressions, joined jobs, spikes and importance. */
import * as glue from '../../build/analysis/glue.js';
import { packed } from '../../build/analysis/packed.js';
import { moduleOf } from './module.js';

const analysisModule = moduleOf(glue, packed);

export function analysisCore(): typeof glue {
  return analysisModule.exports();
}
