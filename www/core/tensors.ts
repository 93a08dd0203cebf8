/** The wasm module for tensors, their statistics and boosted trees. */
export { core as tensorsCore } from './whole.js';
