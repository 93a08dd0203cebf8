/** Calls into the core for a model that is already on a tape, which spares the viewer an object for every node. */
import { failure, messageOf } from '../../base/errors.js';
import { pipelinesCore } from '../../core/pipelines.js';
import { quote } from './fields.js';
import { ALGORITHMS, packModel, packParallelism } from './schema.js';
import { TapeReader } from './tape.js';
import type {
  AnalyzePipelineOptions,
  EvaluatePipelineOptions,
  OptimizePipelineOptions,
  PipelineAdvice,
  PipelineAnalysis,
  PipelineEvaluation,
  PipelineOptimization,
} from './types.js';

const MAX_BYTES = 64 * 2 ** 20;

/** The tape of a file in the binary or the JSON format. */
export function loadSnapshot(file: Uint8Array | ArrayBuffer): Uint8Array {
  const bytes = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
    throw failure('TypeError', 'INVALID_SNAPSHOT', `the snapshot is ${quote(bytes)}; expected a Uint8Array`);
  }
  if (bytes.length > MAX_BYTES) {
    throw failure('ValueError', 'SNAPSHOT_TOO_LARGE', `the snapshot has ${bytes.length} bytes; the limit is 64 MiB`);
  }
  if (!pipelinesCore().isJsonSnapshot(bytes.subarray(0, 2 ** 16))) return pipelinesCore().decodeSnapshot(bytes);
  // JSON opens with ASCII, so UTF-16 without a byte order mark shows in where the zero is.
  const [first, second] = bytes;
  const encoding = first === 0xfe || first === 0 ? 'utf-16be' : first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
  return packModel(parseJson(new TextDecoder(encoding).decode(bytes)));
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw failure('ValueError', 'INVALID_SNAPSHOT', `the snapshot is not valid JSON: ${messageOf(error)}`);
  }
}

function invalidOption(name: string, value: unknown, expected: string): never {
  throw failure('ValueError', 'INVALID_OPTIONS', `${name} is ${quote(value)}; expected ${expected}`);
}

function amount(name: string, value: unknown): number {
  const valid = (typeof value === 'number' || typeof value === 'bigint') && value >= 0;
  return valid ? Number(value) : invalidOption(name, value, 'a number, 0 or more');
}

function choice<Name>(name: string, value: Name, names: readonly Name[]): number {
  return names.includes(value) ? names.indexOf(value) : invalidOption(name, value, `one of ${names.join(', ')}`);
}

export function evaluate(model: Uint8Array, options?: EvaluatePipelineOptions): PipelineEvaluation {
  const { values = 'inForce', consumerTimeNs = 0 } = options ?? {};
  const inForce = choice('values', values, ['stored', 'inForce']) === 1;
  const tape = new TapeReader(
    pipelinesCore().evaluateSnapshot(model, inForce, amount('consumerTimeNs', consumerTimeNs)),
  );
  const readNode = () => ({
    selfProcessingTimeNs: tape.number(),
    maximumBufferedBytes: tape.number(),
    pipelineRatio: tape.number(),
    timingSelfNs: tape.number(),
    timingTotalNs: tape.number(),
    ...(tape.flag() && {
      inputTimeNs: tape.number(),
      outputTimeNs: tape.number(),
      totalProcessingTimeNs: tape.number(),
    }),
  });
  return {
    values,
    consumerTimeNs,
    outputTimeNs: tape.number(),
    totalProcessingTimeNs: tape.number(),
    totalBufferedBytes: tape.number(),
    totalMaximumBufferedBytes: tape.number(),
    nodes: tape.byId(readNode),
    stages: tape.list(() => {
      const nodes = tape.integers();
      return { root: nodes[0], timeNs: tape.number(), nodes };
    }),
    gradients: Object.fromEntries(tape.list(() => [tape.text(), tape.number()])),
  };
}

export function optimize(model: Uint8Array, options: OptimizePipelineOptions): PipelineOptimization {
  const { algorithm, cpuBudget, ramBudget, consumerTimeNs } = options ?? {};
  const tape = new TapeReader(
    pipelinesCore().optimizeSnapshot(
      model,
      choice('algorithm', algorithm, ALGORITHMS),
      amount('cpuBudget', cpuBudget),
      amount('ramBudget', ramBudget),
      consumerTimeNs === undefined ? undefined : amount('consumerTimeNs', consumerTimeNs),
    ),
  );
  const settings = tape.list(() => [tape.text(), tape.number(), tape.flag()] as const);
  return {
    values: Object.fromEntries(settings.map(([key, value]) => [key, value])),
    written: settings.filter(([, , written]) => written).map(([key]) => key),
    consumerTimeNs: tape.number(),
    outputTimeNs: tape.number(),
    slowestStageNs: tape.number(),
    totalMaximumBufferedBytes: tape.number(),
    elementsPerSecond: tape.number(),
  };
}

export type Summary = Omit<PipelineAnalysis, 'nodes' | 'stages'>;

export function readSummary(tape: TapeReader): Summary {
  const verdict = tape.text();
  const [nodeId] = tape.integers();
  return {
    verdict,
    bottleneck: nodeId === undefined ? { kind: 'consumer' } : { kind: 'node', nodeId },
    elementsPerSecond: tape.number(),
    consumerTimeNs: tape.number(),
    workTimeNs: tape.number(),
    advice: tape.list(() => {
      const advice: PipelineAdvice = {
        nodeId: tape.integers()[0],
        text: tape.text(),
        parallelism: tape.optional(),
        estimatedSpeedup: tape.optional(),
      };
      return Object.fromEntries(Object.entries(advice).filter(([, value]) => value !== undefined)) as PipelineAdvice;
    }),
  };
}

export function analyze(model: Uint8Array, options?: AnalyzePipelineOptions): PipelineAnalysis {
  const tape = new TapeReader(pipelinesCore().analyzeSnapshot(model, packParallelism(options?.parallelism)));
  return {
    ...readSummary(tape),
    nodes: tape.list(() => ({
      nodeId: tape.integer(),
      name: tape.text(),
      selfTimeNs: tape.number(),
      timeShare: tape.number(),
      parallelism: tape.number(),
    })),
    stages: tape.list(() => ({ nodeIds: tape.integers(), timeNs: tape.number() })),
  };
}
