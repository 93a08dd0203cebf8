export { boostedTreesSparseAggregateStats, boostedTreesSparseCalculateBestFeatureSplit } from './tensor/boosted.js';
export type { BestSplitInput, BestSplits, SparseAggregateInput, SparseSummary } from './tensor/boosted.js';
export { tensor, toFloat64Array } from './tensor/create.js';
export type { TensorOptions } from './tensor/create.js';
export {
  cosineSimilarity,
  equality,
  maxAbsoluteError,
  meanAbsoluteError,
  meanFloat,
  meanSquaredError,
  sqnrDb,
  top1Accuracy,
  top1Agreement,
} from './tensor/metrics.js';
export type { Metric, MetricInput } from './tensor/metrics.js';
export { readNpy, readNpz, writeNpy } from './tensor/npy.js';
export { fromTensorSlices, toStackedTensor, toStackedTensorAsync } from './tensor/stack.js';
export type { Nested, Stacked, StackOptions, TensorSpec } from './tensor/stack.js';
export { mean, meanText, tensorSetStatistics, thresholdTestCounter } from './tensor/statistics.js';
export type { CounterState, MeanState, Statistic } from './tensor/statistics.js';
export type { DType, Tensor, TensorLike, TensorValues } from './tensor/types.js';
