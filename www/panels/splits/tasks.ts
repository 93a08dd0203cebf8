/** Everything that the Splits panel shows. The summary is kept, so changing l1 or l2 only searches it again. */
import { failure, messageOf } from '../../base/errors.js';
import {
  type BestSplitInput,
  bestSplits,
  type BestSplits,
  boostedTreesSparseAggregateStats,
  type SparseAggregateInput,
  type SparseSummary,
} from '../../lib/tensor/boosted.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import { openNpz } from '../../lib/tensor/npy.js';
import type { Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';
import { BATCH_ARRAYS, snakeCase } from '../shared/array-names.js';
import { Recent } from '../shared/recent.js';

/** Beyond this many buckets, neighbours share a bar. */
const MAX_BARS = 128;

export type Regularisation = Record<'l1' | 'l2' | 'treeComplexity' | 'minNodeWeight', number>;

/** A node or feature that is absent or names nothing gets a default. */
export interface SplitsQuestion {
  path: string;
  regularisation: Regularisation;
  node?: number;
  feature?: number;
  /** How many nodes and features to list. */
  nodeRows: number;
  featureRows: number;
}

export interface Split {
  feature: number;
  threshold: number;
  defaultLeft: boolean;
  gain: number;
  leftWeight: number;
  rightWeight: number;
}

export interface NodeRow {
  id: number;
  instances: number;
  /** Absent if the node is too light, or has only missing values. */
  best?: Split;
}

export interface Buckets {
  bucketsPerBar: number;
  /** A sum for each bar, then the missing bucket's. */
  gradients: Float64Array;
  hessians: Float64Array;
}

export interface SplitsAnswer {
  instances: number;
  features: number;
  numBuckets: number;
  nodeCount: number;
  nodes: NodeRow[];
  node: NodeRow;
  /** How many of the node's features can split it, and the best of them, by descending gain. */
  rankedCount: number;
  ranked: Split[];
  chosen?: { split: Split; buckets: Buckets };
}

interface Batch {
  summary: SparseSummary;
  /** By ascending node id. */
  populations: Map<number, number>;
  instances: number;
}

const batches = new Recent<Batch>();
const searches = new Recent<Map<number, Split>>();

export async function splits(context: TaskContext, question: SplitsQuestion): Promise<SplitsAnswer> {
  const { path, regularisation } = question;
  const batch = await batches.get([path, context.version(path)], () => load(context, path));
  const { summary, populations, instances } = batch;
  const [, features, bucketsWithMissing] = summary.shape.data;
  const best = await searches.get([batch, ...Object.values(regularisation)], () => {
    const found = bestSplits(searchInput(summary, regularisation), 'node');
    return new Map(rowsOf(found).map((split, i) => [found.nodeIds.data[i], split]));
  });
  const row = (id: number): NodeRow => ({ id, instances: populations.get(id)!, best: best.get(id) });
  const ids = [...populations.keys()];
  const node = row(ids.find((id) => id === question.node) ?? ids.find((id) => best.has(id)) ?? ids[0]);

  const ofNode = narrow(summary, 0, node.id);
  // Scores that differ can round to the same gain. The kernel's own choice then still comes first.
  const isBest = (split: Split) => Number(split.feature === node.best?.feature);
  const ranked = rowsOf(bestSplits(searchInput(ofNode, regularisation), 'feature'));
  ranked.sort((a, b) => isBest(b) - isBest(a) || b.gain - a.gain);
  const split = ranked.find(({ feature }) => feature === question.feature) ?? ranked.at(0);
  return {
    instances,
    features,
    numBuckets: bucketsWithMissing - 1,
    nodeCount: ids.length,
    nodes: ids.slice(0, question.nodeRows).map(row),
    node,
    rankedCount: ranked.length,
    ranked: ranked.slice(0, question.featureRows),
    chosen: split && { split, buckets: bucketsOf(narrow(ofNode, 1, split.feature)) },
  };
}

async function load(context: TaskContext, path: string): Promise<Batch> {
  try {
    const arrays = new Map(Array.from(openNpz(await context.read(path)), ([name, read]) => [snakeCase(name), read]));
    const absent = BATCH_ARRAYS.map(snakeCase).filter((name) => !arrays.has(name));
    if (absent.length) throw new Error(`it lacks ${absent.join(', ')}`);
    const input = Object.fromEntries(BATCH_ARRAYS.map((name) => [name, arrays.get(snakeCase(name))!()]));
    const summary = boostedTreesSparseAggregateStats(input as Record<keyof SparseAggregateInput, Tensor>);
    const statistics = summary.shape.data[3];
    if (statistics !== 2)
      throw new Error(`it has ${statistics} gradients and hessians for each instance, not one of each`);
    const ids = toFloat64Array(input.nodeIds).sort();
    const populations = new Map<number, number>();
    for (const id of ids) populations.set(id, (populations.get(id) ?? 0) + 1);
    return { summary, populations, instances: ids.length };
  } catch (error) {
    // The library names arguments as JavaScript does, and the reader is looking at Python's names.
    const reason = messageOf(error).replace(new RegExp(BATCH_ARRAYS.join('|'), 'g'), snakeCase);
    throw failure('ValueError', 'INVALID_BATCH', `${path} cannot be searched for splits: ${reason}.`);
  }
}

function searchInput({ indices, values, shape }: SparseSummary, regularisation: Regularisation): BestSplitInput {
  return {
    nodeIdRange: [0, shape.data[0]],
    statsSummaryIndices: indices,
    statsSummaryValues: values,
    statsSummaryShape: shape,
    ...regularisation,
  };
}

function rowsOf(found: BestSplits): Split[] {
  return Array.from(found.gains.data, (gain, i) => ({
    feature: found.featureDimensions.data[i],
    threshold: found.thresholds.data[i],
    defaultLeft: found.splitWithDefaultDirections.data[i] === 'INEQUALITY_DEFAULT_LEFT',
    gain,
    leftWeight: found.leftNodeContribs.data[i],
    rightWeight: found.rightNodeContribs.data[i],
  }));
}

/** A view of the rows whose index on `axis` is `value`. The axes before it must be narrowed already. */
function narrow({ indices, values, shape }: SparseSummary, axis: number, value: number): SparseSummary {
  const [start, end] = [value, value + 1].map((bound) => {
    let [low, high] = [0, values.data.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (indices.data[4 * middle + axis] < bound) low = middle + 1;
      else high = middle;
    }
    return low;
  });
  return {
    indices: { ...indices, shape: [end - start, 4], data: indices.data.subarray(4 * start, 4 * end) },
    values: { ...values, shape: [end - start], data: values.data.subarray(start, end) },
    shape,
  };
}

function bucketsOf({ indices, values, shape }: SparseSummary): Buckets {
  const missing = shape.data[2] - 1;
  const bucketsPerBar = Math.ceil(missing / MAX_BARS);
  const bars = Math.ceil(missing / bucketsPerBar);
  const sums = [new Float64Array(bars + 1), new Float64Array(bars + 1)];
  values.data.forEach((value, row) => {
    const [bucket, statistic] = indices.data.subarray(4 * row + 2, 4 * row + 4);
    sums[statistic][bucket === missing ? bars : Math.floor(bucket / bucketsPerBar)] += value;
  });
  return { bucketsPerBar, gradients: sums[0], hessians: sums[1] };
}
