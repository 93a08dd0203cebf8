/** A model between its three forms: objects, JSON and a tape for the core. */
import {
  bool,
  CheckingWriter,
  double,
  enumeration,
  integer,
  mapById,
  message,
  optional,
  repeated,
  string,
  type Field,
} from './fields.js';
import { TapeReader } from './tape.js';
import type { AutotuneAlgorithm, Model, NodeClass } from './types.js';

/** Enums are in the order of their numbers. */
export const ALGORITHMS: readonly AutotuneAlgorithm[] = [
  'DEFAULT',
  'HILL_CLIMB',
  'GRADIENT_DESCENT',
  'MAX_PARALLELISM',
  'STAGE_BASED',
];

const NODE_CLASSES: readonly NodeClass[] = [
  'UNKNOWN',
  'INTERLEAVE_MANY',
  'ASYNC_INTERLEAVE_MANY',
  'KNOWN_RATIO',
  'ASYNC_KNOWN_RATIO',
  'UNKNOWN_RATIO',
  'ASYNC_UNKNOWN_RATIO',
];

/** Fields are in the order of their numbers, which src/wasm/autotune/model.rs relies on. */
function describeModel(): Field {
  const int64 = integer('int64');
  const parameter = message({
    name: string,
    value: double,
    stateValue: double,
    min: double,
    max: double,
    tunable: bool,
  });
  const node = message({
    id: int64,
    name: string,
    autotune: bool,
    bufferedBytes: int64,
    bufferedElements: int64,
    bytesConsumed: int64,
    bytesProduced: int64,
    numElements: int64,
    processingTime: int64,
    recordMetrics: bool,
    parameters: repeated(parameter),
    inputProcessingTimeSum: double,
    inputProcessingTimeCount: int64,
    inputs: repeated(int64),
    nodeClass: enumeration(NODE_CLASSES),
    ratio: double,
    memoryRatio: double,
  });
  return message({
    nodes: mapById(node),
    output: int64,
    idCounter: int64,
    optimizationParams: optional(
      message({ algorithm: enumeration(ALGORITHMS), cpuBudget: int64, ramBudget: int64, modelInputTime: double }),
    ),
    gapTimes: repeated(integer('uint64')),
    datasetName: string,
  });
}

let described: Field | undefined;
const schema = () => (described ??= describeModel());

/** Takes a model or its JSON. */
export function packModel(model: unknown): Uint8Array {
  const tape = new CheckingWriter('INVALID_MODEL');
  tape.field('model', schema(), model);
  return tape.finish();
}

export function unpackModel(tape: Uint8Array): Model {
  return schema().read(new TapeReader(tape)) as Model;
}

export function unpackJson(tape: Uint8Array): Record<string, unknown> {
  return schema().toJson?.(unpackModel(tape) as never) as Record<string, unknown>;
}

export function packParallelism(parallelism: unknown): Uint8Array {
  const tape = new CheckingWriter('INVALID_OPTIONS');
  tape.field('parallelism', mapById(double), parallelism);
  return tape.finish();
}
