/** The public names that every entry point has. */
export type { TensorpaneError } from '../base/errors.js';
export type * from './logs/types.js';
export { extractAndRewrapMetrics, flattenMetrics, groupTags, type NestedMetrics } from './metrics.js';
export * from './pipelines.js';
export * from './tensors.js';
