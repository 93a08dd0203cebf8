/** The wasm module for other trackers' stores. */
import * as glue from '../../build/trackers/glue.js';
import { packed } from '../../build/trackers/packed.js';
import { moduleOf } from './module.js';

export const trackersModule = moduleOf(glue, packed);

export function trackersCore(): typeof glue {
  return trackersModule.exports();
}
