/** The wasm module for tf.data's performance model. */
export { core as pipelinesCore } from './whole.js';
