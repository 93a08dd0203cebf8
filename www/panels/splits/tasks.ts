/** Everything that the Splits panel shows. The summary is kept, so changing l1 or l2 only searches it again. */
import { failure, messageOf } from '../../base/errors.js';
import {
  boostedTreesSparseAggregateStats,
  type SparseAggregateInput,
  type SparseSummary,
} from '../../lib/tensor/boosted.js';
import {
  bucketBars,
  type Buckets,
  nodePopulations,
  rankFeatures,
  type Regularisation,
  type Split,
  splitNodes,
} from '../../lib/tensor/explain.js';
import { openNpz } from '../../lib/tensor/npy.js';
import type { Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';
import { BATCH_ARRAYS, snakeCase } from '../shared/array-names.js';
import { Recent } from '../shared/recent.js';

export type { Buckets, Regularisation, Split };

/** Beyond this many buckets, neighbours share a bar. */
const MAX_BARS = 128;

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

export interface NodeRow {
  id: number;
  instances: number;
  /** The kernel's choice. Absent if the node is too light, or has only missing values. */
  best?: Split;
  /** Whether no split has a positive gain. */
  isLeaf: boolean;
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
  const best = await searches.get([batch, ...Object.values(regularisation)], () => splitNodes(summary, regularisation));
  const isLeaf = (id: number) => !((best.get(id)?.gain ?? 0) > 0);
  const row = (id: number): NodeRow => ({
    id,
    instances: populations.get(id)!,
    best: best.get(id),
    isLeaf: isLeaf(id),
  });
  const ids = [...populations.keys()];
  const node = row(ids.find((id) => id === question.node) ?? ids.find((id) => !isLeaf(id)) ?? ids[0]);

  const ranked = rankFeatures(summary, node.id, regularisation);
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
    chosen: split && { split, buckets: bucketBars(summary, node.id, split.feature, MAX_BARS) },
  };
}

async function load(context: TaskContext, path: string): Promise<Batch> {
  try {
    const readers = openNpz(await context.read(path));
    const arrays = new Map(Array.from(readers, ([name, read]) => [snakeCase(name), read]));
    const absent = BATCH_ARRAYS.map(snakeCase).filter((name) => !arrays.has(name));
    if (absent.length) throw new Error(`it lacks ${absent.join(', ')}`);
    const input = {} as Record<keyof SparseAggregateInput, Tensor>;
    for (const name of BATCH_ARRAYS) {
      const read = arrays.get(snakeCase(name))!;
      input[name] = read();
    }
    // XGBoost's and LightGBM's objectives give these as vectors.
    for (const name of ['gradients', 'hessians'] as const) {
      const { shape } = input[name];
      if (shape.length === 1) input[name] = { ...input[name], shape: [shape[0], 1] };
    }
    const summary = boostedTreesSparseAggregateStats(input);
    const [maxSplits, , , statistics] = summary.shape.data;
    if (statistics !== 2) {
      throw new Error(`it has ${statistics} gradients and hessians for each instance, not one of each`);
    }
    return { summary, populations: nodePopulations(input.nodeIds, maxSplits), instances: input.nodeIds.shape[0] };
  } catch (error) {
    // The library names arguments as JavaScript does, and the reader is looking at Python's names.
    const reason = messageOf(error).replace(new RegExp(BATCH_ARRAYS.join('|'), 'g'), snakeCase);
    throw failure('ValueError', 'INVALID_BATCH', `${path} cannot be searched for splits: ${reason}.`);
  }
}
