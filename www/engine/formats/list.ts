/** The formats that are recognised in JavaScript, one to a line. No two may claim the same file. */
export { config } from './config.js';
export { consoleLog } from './console.js';
export { dvclive } from './dvclive.js';
export { embeddings } from './embeddings.js';
export { graph } from './graph.js';
export { hparams } from './hparams.js';
export { mlflow } from './mlflow.js';
export { npz } from './npz.js';
export { parquet } from './parquet.js';
export { pipeline } from './pipeline.js';
export { sqlite } from './sqlite.js';
export { trackio } from './trackio.js';
export { wandb } from './wandb.js';
