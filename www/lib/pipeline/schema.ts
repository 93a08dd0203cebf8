/** A model between its three forms: objects, JSON and a tape for the core. */
import {
  bool,
  CheckingWriter,
  double,
  enumeration,
  int64,
  mapById,
  message,
  optional,
  repeated,
  string,
  uint64,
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
function schema(): Field {
  const integer = int64();
  const parameter = message({
    name: string,
    value: double,
    stateValue: double,
    min: double,
    max: double,
    tunable: bool,
  });
  const node = message({
    id: integer,
    name: string,
    autotune: bool,
    bufferedBytes: integer,
    bufferedElements: integer,
    bytesConsumed: integer,
    bytesProduced: integer,
    numElements: integer,
    processingTime: integer,
    recordMetrics: bool,
    parameters: repeated(parameter),
    inputProcessingTimeSum: double,
    inputProcessingTimeCount: integer,
    inputs: repeated(integer),
    nodeClass: enumeration(NODE_CLASSES),
    ratio: double,
    memoryRatio: double,
  });
  return message({
    nodes: mapById(node),
    output: integer,
    idCounter: integer,
    optimizationParams: optional(
      message({ algorithm: enumeration(ALGORITHMS), cpuBudget: integer, ramBudget: integer, modelInputTime: double }),
    ),
    gapTimes: repeated(uint64()),
    datasetName: string,
  });
}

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
