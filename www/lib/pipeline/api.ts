import { builder } from './builder.js';
import { analyze, consume, evaluate, loadSnapshot, optimize, parseJson, readModel } from './snapshot.js';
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
  return consume(loadSnapshot(bytes), (snapshot) => snapshot.toModel(builder) as Model);
}

/** The binary format. */
export function encodeModelProto(model: Model): Uint8Array {
  return consume(readModel(model), (snapshot) => snapshot.encode());
}

/** Protobuf's canonical JSON: 64-bit integers as strings, enums by name, and defaults left out. */
export function modelProtoToJson(model: Model): Record<string, unknown> {
  return consume(readModel(model), (snapshot) => snapshot.toJson() as Record<string, unknown>);
}

/** Takes canonical JSON, parsed or as text. Field names may also be in snake case. */
export function modelProtoFromJson(json: object | string): Model {
  const parsed = typeof json === 'string' ? parseJson(json) : json;
  return consume(readModel(parsed), (snapshot) => snapshot.toModel(builder) as Model);
}

/** The numbers that TensorFlow's own model gives. To find what is slow, use {@link analyzePipeline}. */
export function evaluatePipeline(model: Model, options?: EvaluatePipelineOptions): PipelineEvaluation {
  return consume(readModel(model), (snapshot) => evaluate(snapshot, options));
}

/** Replays one of TensorFlow's autotuning algorithms. They change only what the program left to AUTOTUNE. */
export function optimizePipeline(model: Model, options: OptimizePipelineOptions): PipelineOptimization {
  return consume(readModel(model), (snapshot) => optimize(snapshot, options));
}

/** Names the bottleneck, estimates the throughput, and says what to change. */
export function analyzePipeline(model: Model, options?: AnalyzePipelineOptions): PipelineAnalysis {
  return consume(readModel(model), (snapshot) => analyze(snapshot, options));
}
