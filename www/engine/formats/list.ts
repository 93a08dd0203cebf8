/** The formats that are recognised in JavaScript, one to a line. No two may claim the same file. */
export { config } from './config.js';
export { hparams } from './hparams.js';
export { npz } from './npz.js';
export { parquet } from './parquet.js';
export { pipeline } from './pipeline.js';
