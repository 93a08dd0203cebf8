/** A model between its three forms: objects, JSON and a tape for the core. */
import {
  bool,
  CheckingWriter,
  double,
  enumeration,
  type Field,
  integer,
  mapById,
  message,
  optional,
  repeated,
  string,
} from './fields.js';
import { TapeReader } from './tape.js';
import type { AutotuneAlgorithm, Model, ModelNode, ModelParameter, NodeClass } from './types.js';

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

/** Fields are in the order of their numbers, which `unpackModel` and src/wasm/autotune/model.rs rely on. */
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

/** Spelled out because engines build object literals several times faster than objects filled in by key. */
export function unpackModel(bytes: Uint8Array): Model {
  const tape = new TapeReader(bytes);
  const named = <Name>(names: readonly Name[], number: number) => names[number] ?? number;
  const readParameter = (): ModelParameter => ({
    name: tape.text(),
    value: tape.number(),
    stateValue: tape.number(),
    min: tape.number(),
    max: tape.number(),
    tunable: tape.flag(),
  });
  const readNode = (): ModelNode => ({
    id: tape.integer(),
    name: tape.text(),
    autotune: tape.flag(),
    bufferedBytes: tape.integer(),
    bufferedElements: tape.integer(),
    bytesConsumed: tape.integer(),
    bytesProduced: tape.integer(),
    numElements: tape.integer(),
    processingTime: tape.integer(),
    recordMetrics: tape.flag(),
    parameters: tape.list(readParameter),
    inputProcessingTimeSum: tape.number(),
    inputProcessingTimeCount: tape.integer(),
    inputs: tape.integers(),
    nodeClass: named(NODE_CLASSES, tape.number()),
    ratio: tape.number(),
    memoryRatio: tape.number(),
  });
  return {
    nodes: tape.byId(readNode),
    output: tape.integer(),
    idCounter: tape.integer(),
    ...(tape.flag() && {
      optimizationParams: {
        algorithm: named(ALGORITHMS, tape.number()),
        cpuBudget: tape.integer(),
        ramBudget: tape.integer(),
        modelInputTime: tape.number(),
      },
    }),
    gapTimes: tape.list(() => BigInt.asUintN(64, tape.integer())),
    datasetName: tape.text(),
  };
}

export function unpackJson(tape: Uint8Array): Record<string, unknown> {
  return schema().toJson?.(unpackModel(tape) as never) as Record<string, unknown>;
}

export function packParallelism(parallelism: unknown): Uint8Array {
  const tape = new CheckingWriter('INVALID_OPTIONS');
  tape.field('parallelism', mapById(double), parallelism);
  return tape.finish();
}
