/** Worker tasks behind the Pipeline panel. Their results are small, however large the snapshot. */
import { messageOf } from '../../base/errors.js';
import { pipelinesCore } from '../../core/pipelines.js';
import { packParallelism } from '../../lib/pipeline/schema.js';
import { loadSnapshot, optimize, readSummary, type Summary } from '../../lib/pipeline/snapshot.js';
import { TapeReader } from '../../lib/pipeline/tape.js';
import type { AutotuneAlgorithm } from '../../lib/pipeline/types.js';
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

export interface Outline extends Summary {
  /** As recorded in the snapshot, or 0. */
  cpuBudget: number;
  ramBudget: number;
  /** Light operations that have no row. */
  leftOut: number;
  rows: OutlineRow[];
}

/** What an algorithm would run the pipeline with, or why there is no answer. */
export type Tuning =
  | { settings: { key: string; value: number; written: boolean }[]; elementsPerSecond: number; bytes: number }
  | { error: string };

let cached: { key: string; model: Uint8Array } | undefined;

async function load(context: TaskContext, path: string): Promise<Uint8Array> {
  const key = `${context.version(path)}/${path}`;
  if (cached?.key !== key) cached = { key, model: loadSnapshot(await context.read(path)) };
  return cached.model;
}

export const pipelineTasks = {
  async outlinePipeline(context: TaskContext, path: string, parallelism: Record<string, number>): Promise<Outline> {
    const model = await load(context, path);
    const tape = new TapeReader(pipelinesCore().outlineSnapshot(model, packParallelism(parallelism), MAX_ROWS));
    return {
      ...readSummary(tape),
      cpuBudget: tape.number(),
      ramBudget: tape.number(),
      leftOut: tape.number(),
      rows: tape.list(() => ({
        id: String(tape.integer()),
        name: tape.text(),
        copies: tape.number(),
        parent: tape.number(),
        skipped: tape.number(),
        isBottleneck: tape.flag(),
        elements: tape.number(),
        selfTimeNs: tape.number(),
        timeShare: tape.number(),
        elementBytes: tape.number(),
        bufferedBytes: tape.number(),
        parallelism: tape.optional(),
        threadLimit: tape.optional(),
        bufferSize: tape.optional(),
      })),
    };
  },

  /** Reports the settings of the nodes in `ids` only. */
  async tunePipeline(
    context: TaskContext,
    path: string,
    options: { algorithms: AutotuneAlgorithm[]; cpuBudget: number; ramBudget: number; ids: string[] },
  ): Promise<Tuning[]> {
    const model = await load(context, path);
    return options.algorithms.map((algorithm) => {
      try {
        const result = optimize(model, { ...options, algorithm });
        const ids = new Set(options.ids);
        const written = new Set(result.written);
        const settings = Object.entries(result.values)
          .filter(([key]) => ids.has(key.split('/')[0]))
          .slice(0, MAX_ROWS)
          .map(([key, value]) => ({ key, value, written: written.has(key) }));
        return { settings, elementsPerSecond: result.elementsPerSecond, bytes: result.totalMaximumBufferedBytes };
      } catch (error) {
        return { error: messageOf(error) };
      }
    });
  },
};
