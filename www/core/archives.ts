/** The wasm module for zip archives. */
export { core as archivesCore } from './whole.js';
