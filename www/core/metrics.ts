/** The wasm module for nested metrics, natural order and patterns. */
import * as glue from '../../build/metrics/glue.js';
import { packed } from '../../build/metrics/packed.js';
import { moduleOf } from './module.js';

const metricsModule = moduleOf(glue, packed);

export function metricsCore(): typeof glue {
  return metricsModule.exports();
}
