import { pipelinesCore } from '../../core/pipelines.js';
import { packModel, unpackJson, unpackModel } from './schema.js';
import { analyze, evaluate, loadSnapshot, optimize, parseJson } from './snapshot.js';
import type {
  AnalyzePipelineOptions,
  EvaluatePipelineOptions,
  Model,
  OptimizePipelineOptions,
  PipelineAnalysis,
  PipelineEvaluation,
  PipelineOptimization,
} from './types.js';

/** Reads a file of `tf.data.experimental.get_model_proto(iterator)`, in the binary format or as JSON. */
export function decodeModelProto(bytes: Uint8Array | ArrayBuffer): Model {
  return unpackModel(loadSnapshot(bytes));
}

/** The binary format. */
export function encodeModelProto(model: Model): Uint8Array {
  return pipelinesCore().encodeSnapshot(packModel(model));
}

/** Protobuf's canonical JSON: 64-bit integers as strings, enums by name, and defaults left out. */
export function modelProtoToJson(model: Model): Record<string, unknown> {
  return unpackJson(packModel(model));
}

/** Takes canonical JSON, parsed or as text. Field names may also be in snake case. */
export function modelProtoFromJson(json: object | string): Model {
  return unpackModel(packModel(typeof json === 'string' ? parseJson(json) : json));
}

/** The numbers that TensorFlow's own model gives. To find what is slow, use {@link analyzePipeline}. */
export function evaluatePipeline(model: Model, options?: EvaluatePipelineOptions): PipelineEvaluation {
  return evaluate(packModel(model), options);
}

/** Replays one of TensorFlow's autotuning algorithms. They change only what the program left to AUTOTUNE. */
export function optimizePipeline(model: Model, options: OptimizePipelineOptions): PipelineOptimization {
  return optimize(packModel(model), options);
}

/** Names the bottleneck, estimates the throughput, and says what to change. */
export function analyzePipeline(model: Model, options?: AnalyzePipelineOptions): PipelineAnalysis {
  return analyze(packModel(model), options);
}
