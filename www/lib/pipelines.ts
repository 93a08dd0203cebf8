/** tf.data performance models. */
export {
  analyzePipeline,
  decodeModelProto,
  encodeModelProto,
  evaluatePipeline,
  modelProtoFromJson,
  modelProtoToJson,
  optimizePipeline,
} from './pipeline/api.js';
export type {
  AnalyzePipelineOptions,
  AutotuneAlgorithm,
  EvaluatePipelineOptions,
  Model,
  ModelNode,
  ModelParameter,
  NodeClass,
  OptimizationParams,
  OptimizePipelineOptions,
  PipelineAdvice,
  PipelineAnalysis,
  PipelineEvaluation,
  PipelineOptimization,
} from './pipeline/types.js';
