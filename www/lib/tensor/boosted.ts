/** TensorFlow 2.8's sparse boosted-tree kernels, bit for bit. */
import { failure } from '../../base/errors.js';
import { tensorsCore } from '../../core/tensors.js';
import { describe, operand, wrongType } from './check.js';
import { asTensor, toFloat64Array } from './create.js';
import type { DataOf, DType, Tensor, TensorLike } from './types.js';

export interface SparseAggregateInput {
  /** `[instances]`: the node of each. */
  nodeIds: TensorLike;
  /** `[instances, logits]`. */
  gradients: TensorLike;
  /** `[instances, any]`. */
  hessians: TensorLike;
  /** `[entries, 2]`: instance and feature, strictly increasing. A feature with no entry is missing, not zero. */
  featureIndices: TensorLike;
  /** `[entries]`: the bucket of each. */
  featureValues: TensorLike;
  /** The numbers of instances and features. */
  featureShape: TensorLike;
  /** Node ids are below this. */
  maxSplits: number | Tensor;
  /** Buckets are below this, and it is the number of the bucket for missing values. */
  numBuckets: number | Tensor;
}

export interface SparseSummary {
  /** `[values, 4]`: node, feature, bucket and statistic, ascending. */
  indices: Tensor<'int32'>;
  values: Tensor<'float32'>;
  /** Holds `maxSplits`, features, `numBuckets + 1` and statistics. */
  shape: Tensor<'int32'>;
}

export interface BestSplitInput {
  /** The first node, and one past the last. */
  nodeIdRange: TensorLike;
  statsSummaryIndices: TensorLike;
  statsSummaryValues: TensorLike;
  statsSummaryShape: TensorLike;
  /** This and the next three are 0 by default. */
  l1?: number | Tensor;
  l2?: number | Tensor;
  treeComplexity?: number | Tensor;
  minNodeWeight?: number | Tensor;
  /** Only 1 is supported. */
  logitsDimension?: number;
  splitType?: 'inequality';
}

/** One row for each node that can be split, ascending. */
export interface BestSplits {
  nodeIds: Tensor<'int32'>;
  gains: Tensor<'float32'>;
  featureDimensions: Tensor<'int32'>;
  /** Buckets up to the threshold go left. */
  thresholds: Tensor<'int32'>;
  leftNodeContribs: Tensor<'float32'>;
  rightNodeContribs: Tensor<'float32'>;
  /** Where missing values go: "INEQUALITY_DEFAULT_LEFT" or "INEQUALITY_DEFAULT_RIGHT". */
  splitWithDefaultDirections: Tensor<'string'>;
}

/** Sums gradients and hessians by node, feature and bucket. Only the cells that an instance reached are listed. */
export function boostedTreesSparseAggregateStats(input: SparseAggregateInput): SparseSummary {
  checkNamed(input);
  const tensors = {
    nodeIds: argument(input, 'nodeIds', 'int32'),
    gradients: argument(input, 'gradients', 'float32'),
    hessians: argument(input, 'hessians', 'float32'),
    featureIndices: argument(input, 'featureIndices', 'int32'),
    featureValues: argument(input, 'featureValues', 'int32'),
    featureShape: argument(input, 'featureShape', 'int32'),
  };
  const { indices, values, shape } = tensorsCore().sparseAggregate(
    tensors,
    int32(input, 'maxSplits'),
    int32(input, 'numBuckets'),
  );
  return {
    indices: { dtype: 'int32', shape: [values.length, 4], data: indices },
    values: column('float32', values),
    shape: column('int32', shape),
  };
}

/** The best inequality split of each node, from a summary with one gradient and one hessian. */
export function boostedTreesSparseCalculateBestFeatureSplit(input: BestSplitInput): BestSplits {
  checkNamed(input);
  const nodeIdRange = argument(input, 'nodeIdRange', 'int32');
  const summary = {
    indices: argument(input, 'statsSummaryIndices', 'int32'),
    values: argument(input, 'statsSummaryValues', 'float32'),
    shape: argument(input, 'statsSummaryShape', 'int32'),
  };
  requireDefault('logitsDimension', scalar(input, 'logitsDimension', 1), 1, 'several logits');
  requireDefault('splitType', input.splitType ?? 'inequality', 'inequality', 'equality splits');
  const found = tensorsCore().sparseBestSplits(summary, nodeIdRange, {
    l1: scalar(input, 'l1', 0),
    l2: scalar(input, 'l2', 0),
    treeComplexity: scalar(input, 'treeComplexity', 0),
    minNodeWeight: scalar(input, 'minNodeWeight', 0),
  });
  const directions = found.defaultLeft.map((left) => (left ? 'INEQUALITY_DEFAULT_LEFT' : 'INEQUALITY_DEFAULT_RIGHT'));
  return {
    nodeIds: column('int32', found.nodes),
    gains: column('float32', found.gains),
    featureDimensions: column('int32', found.features),
    thresholds: column('int32', found.thresholds),
    leftNodeContribs: column('float32', found.leftWeights, 1),
    rightNodeContribs: column('float32', found.rightWeights, 1),
    splitWithDefaultDirections: column('string', directions),
  };
}

function column<D extends DType>(dtype: D, data: DataOf[D], ...inner: number[]): Tensor<D> {
  return { dtype, shape: [data.length, ...inner], data };
}

function checkNamed(input: unknown): void {
  if (typeof input !== 'object' || input === null) throw wrongType('the input', input, 'an object of named arguments');
}

/** A plain array takes `dtype`. */
function argument<Input>(input: Input, name: keyof Input & string, dtype: DType) {
  return operand(asTensor(input[name], name, dtype));
}

/** A number, or a tensor of one, as an .npz file holds it. */
function scalar<Input>(input: Input, name: keyof Input & string, fallback?: number): number {
  const value = input[name] ?? fallback;
  if (typeof value === 'number') return value;
  const source = asTensor(value, name);
  if (source.data.length !== 1 || source.dtype === 'string') throw wrongType(name, value, 'one number');
  return toFloat64Array(source)[0];
}

function int32<Input>(input: Input, name: keyof Input & string): number {
  const value = scalar(input, name);
  if (value === (value | 0)) return value;
  throw failure('InvalidArgument', 'OUT_OF_RANGE', `${name} is ${value}; expected a positive int32`);
}

function requireDefault(name: string, value: unknown, supported: unknown, others: string): void {
  if (value === supported) return;
  const message = `${name} is ${describe(value)}; expected ${describe(supported)}: ${others} are not supported`;
  throw failure('InvalidArgument', 'UNSUPPORTED', message);
}
