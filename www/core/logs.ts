/** The wasm module for the readers, the store and its queries. */
export { core as logsCore } from './whole.js';
