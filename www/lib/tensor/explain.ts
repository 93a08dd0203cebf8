/** What the Splits panel works out from a summary with one gradient and one hessian. */
import { panelsCore } from '../../core/panels.js';
import type { SparseSummary } from './boosted.js';
import { operand } from './check.js';
import type { Tensor } from './types.js';

export type Regularisation = Record<'l1' | 'l2' | 'treeComplexity' | 'minNodeWeight', number>;

export interface Split {
  feature: number;
  threshold: number;
  defaultLeft: boolean;
  gain: number;
  leftWeight: number;
  rightWeight: number;
}

export interface Buckets {
  bucketsPerBar: number;
  /** A sum for each bar, then the missing bucket's. */
  gradients: Float64Array;
  hessians: Float64Array;
}

/** `Bars` in src/boosted/explain.rs. */
interface CoreBars {
  bucketsPerBar: number;
  gradients: number[];
  hessians: number[];
}

function operands({ indices, values, shape }: SparseSummary) {
  return { indices: operand(indices), values: operand(values), shape: operand(shape) };
}

/** The number of instances in each occupied node, by ascending id. */
export function nodePopulations(nodeIds: Tensor, maxSplits: number): Map<number, number> {
  return panelsCore().nodePopulations(operand(nodeIds), maxSplits) as Map<number, number>;
}

/** The kernel's split of each node that has one, by id. */
export function splitNodes(summary: SparseSummary, regularisation: Regularisation): Map<number, Split> {
  return panelsCore().splitNodes(operands(summary), regularisation) as Map<number, Split>;
}

/** The best split by each feature of a node: the kernel's choice, then the rest by descending gain. */
export function rankFeatures(summary: SparseSummary, node: number, regularisation: Regularisation): Split[] {
  return panelsCore().rankFeatures(operands(summary), node, regularisation) as Split[];
}

/** Beyond `maxBars` buckets, neighbours share a bar. */
export function bucketBars(summary: SparseSummary, node: number, feature: number, maxBars: number): Buckets {
  const bars = panelsCore().bucketBars(operands(summary), node, feature, maxBars) as CoreBars;
  return { ...bars, gradients: Float64Array.from(bars.gradients), hessians: Float64Array.from(bars.hessians) };
}
