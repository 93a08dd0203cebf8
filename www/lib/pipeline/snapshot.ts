/** A model that the core holds, which spares the viewer and the command an object for every node. */
import { failure, messageOf } from '../../base/errors.js';
import { pipelinesCore } from '../../core/pipelines.js';
import { release } from '../../core/release.js';
import { builder } from './builder.js';
import { describe, inspector } from './inspector.js';
import type {
  AnalyzePipelineOptions,
  AutotuneAlgorithm,
  EvaluatePipelineOptions,
  OptimizePipelineOptions,
  PipelineAnalysis,
  PipelineEvaluation,
  PipelineOptimization,
} from './types.js';

const MAX_BYTES = 64 * 2 ** 20;
const HEAD_BYTES = 64 * 2 ** 10;

const ALGORITHMS: readonly AutotuneAlgorithm[] = [
  'DEFAULT',
  'HILL_CLIMB',
  'GRADIENT_DESCENT',
  'MAX_PARALLELISM',
  'STAGE_BASED',
];

/** Lives in wasm memory until it is freed. */
export type PipelineSnapshot = ReturnType<ReturnType<typeof pipelinesCore>['PipelineSnapshot']['decode']>;

/** Reads a file in the binary or the JSON format. */
export function loadSnapshot(file: Uint8Array | ArrayBuffer): PipelineSnapshot {
  const bytes = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
    throw failure('TypeError', 'INVALID_SNAPSHOT', `the snapshot is ${describe(bytes)}; expected a Uint8Array`);
  }
  if (bytes.length > MAX_BYTES) {
    throw failure('ValueError', 'SNAPSHOT_TOO_LARGE', `the snapshot has ${bytes.length} bytes; the limit is 64 MiB`);
  }
  const core = pipelinesCore();
  if (!core.isJsonSnapshot(bytes.subarray(0, HEAD_BYTES))) return core.PipelineSnapshot.decode(bytes);
  return readModel(parseJson(core.snapshotText(bytes)));
}

/** Checks a model or its parsed JSON. */
export function readModel(model: unknown): PipelineSnapshot {
  return pipelinesCore().PipelineSnapshot.read(model, inspector);
}

/** Frees the snapshot after `use`. */
export function consume<Result>(snapshot: PipelineSnapshot, use: (snapshot: PipelineSnapshot) => Result): Result {
  try {
    return use(snapshot);
  } finally {
    release(snapshot);
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw failure('ValueError', 'INVALID_SNAPSHOT', `the snapshot is not valid JSON: ${messageOf(error)}`);
  }
}

function invalidOption(name: string, value: unknown, expected: string): never {
  throw failure('ValueError', 'INVALID_OPTIONS', `${name} is ${describe(value)}; expected ${expected}`);
}

function amount(name: string, value: unknown): number {
  const valid = (typeof value === 'number' || typeof value === 'bigint') && value >= 0;
  return valid ? Number(value) : invalidOption(name, value, 'a number, 0 or more');
}

function poolSize(value: unknown): number | undefined {
  if (value === undefined) return undefined;
  const valid = typeof value === 'number' && Number.isSafeInteger(value) && value >= 1;
  return valid ? value : invalidOption('threadPoolSize', value, 'a whole number, 1 or more');
}

function choice<Name>(name: string, value: Name, names: readonly Name[]): Name {
  return names.includes(value) ? value : invalidOption(name, value, `one of ${names.join(', ')}`);
}

export function evaluate(snapshot: PipelineSnapshot, options?: EvaluatePipelineOptions): PipelineEvaluation {
  const { values = 'inForce', consumerTimeNs = 0 } = options ?? {};
  return snapshot.evaluate(
    choice('values', values, ['stored', 'inForce']),
    amount('consumerTimeNs', consumerTimeNs),
  ) as PipelineEvaluation;
}

export function optimize(snapshot: PipelineSnapshot, options: OptimizePipelineOptions): PipelineOptimization {
  const { algorithm, cpuBudget, ramBudget, consumerTimeNs, threadPoolSize } = options ?? {};
  return snapshot.optimize(
    choice('algorithm', algorithm, ALGORITHMS),
    amount('cpuBudget', cpuBudget),
    amount('ramBudget', ramBudget),
    consumerTimeNs === undefined ? undefined : amount('consumerTimeNs', consumerTimeNs),
    poolSize(threadPoolSize),
  ) as PipelineOptimization;
}

export function analyze(snapshot: PipelineSnapshot, options?: AnalyzePipelineOptions): PipelineAnalysis {
  return snapshot.analyze(
    options?.parallelism,
    poolSize(options?.threadPoolSize),
    inspector,
    builder,
  ) as PipelineAnalysis;
}
