/** Worker tasks behind the Pipeline panel. Their results are small, however large the snapshot. */
import { messageOf } from '../../base/errors.js';
import { inspector } from '../../lib/pipeline/inspector.js';
import { loadSnapshot, optimize, type PipelineSnapshot } from '../../lib/pipeline/snapshot.js';
import type {
  AnalyzePipelineOptions,
  AutotuneAlgorithm,
  OptimizePipelineOptions,
  PipelineAnalysis,
} from '../../lib/pipeline/types.js';
import type { TaskContext } from '../../protocol/task.js';

const MAX_ROWS = 80;

/** One call in the user's program, with its copies in an interleave's readers folded in. */
export interface OutlineRow {
  /** Of the first copy. */
  id: string;
  name: string;
  copies: number;
  /** The index of the nearest row towards the consumer, always an earlier one. The first row names itself. */
  parent: number;
  /** Operations left out between this row and `parent`. */
  skipped: number;
  isBottleneck: boolean;
  elements: number;
  selfTimeNs: number;
  timeShare: number;
  elementBytes: number;
  bufferedBytes: number;
  /** Undefined for a sequential node. */
  parallelism: number | undefined;
  /** Undefined if the node cannot be made parallel. */
  threadLimit: number | undefined;
  bufferSize: number | undefined;
}

export interface Outline extends Omit<PipelineAnalysis, 'nodes' | 'stages'> {
  /** As recorded in the snapshot, or 0. */
  cpuBudget: number;
  ramBudget: number;
  /** Whether the thread pool sets the pace. */
  isPoolFull: boolean;
  /** The elements per second that the cores allow if all the work is computation. Undefined if those are unknown. */
  mostIfComputing: number | undefined;
  /** Light operations that have no row. */
  leftOut: number;
  rows: OutlineRow[];
}

/** What an algorithm would run the pipeline with, or why there is no answer. */
export type Tuning =
  | { settings: { key: string; value: number; written: boolean }[]; elementsPerSecond: number; bytes: number }
  | { error: string };

let cached: { key: string; snapshot: PipelineSnapshot } | undefined;

/** `use` must not keep the snapshot, which is freed when a task asks for another. */
async function withSnapshot<Result>(
  context: TaskContext,
  path: string,
  use: (snapshot: PipelineSnapshot) => Result,
): Promise<Result> {
  const key = `${context.version(path)}/${path}`;
  if (cached?.key !== key) {
    const snapshot = loadSnapshot(await context.read(path));
    cached?.snapshot.free();
    cached = { key, snapshot };
  }
  return use(cached.snapshot);
}

function tune(snapshot: PipelineSnapshot, options: OptimizePipelineOptions, ids: ReadonlySet<string>): Tuning {
  try {
    const result = optimize(snapshot, options);
    const written = new Set(result.written);
    const settings = Object.entries(result.values)
      .filter(([key]) => ids.has(key.split('/')[0]))
      .slice(0, MAX_ROWS)
      .map(([key, value]) => ({ key, value, written: written.has(key) }));
    return { settings, elementsPerSecond: result.elementsPerSecond, bytes: result.totalMaximumBufferedBytes };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export function outlinePipeline(
  context: TaskContext,
  path: string,
  { parallelism, threadPoolSize }: AnalyzePipelineOptions,
): Promise<Outline> {
  return withSnapshot(
    context,
    path,
    (snapshot) => snapshot.outline(parallelism, threadPoolSize, inspector, MAX_ROWS) as Outline,
  );
}

/** Reports the settings of the nodes in `ids` only. */
export function tunePipeline(
  context: TaskContext,
  path: string,
  options: {
    algorithms: AutotuneAlgorithm[];
    cpuBudget: number;
    ramBudget: number;
    threadPoolSize?: number;
    ids: string[];
  },
): Promise<Tuning[]> {
  const { algorithms, cpuBudget, ramBudget, threadPoolSize } = options;
  const ids = new Set(options.ids);
  return withSnapshot(context, path, (snapshot) =>
    algorithms.map((algorithm) => tune(snapshot, { algorithm, cpuBudget, ramBudget, threadPoolSize }, ids)),
  );
}
