/** The wasm module for nested metrics, natural order and patterns. */
export { core as metricsCore } from './whole.js';
