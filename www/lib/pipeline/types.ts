export type NodeClass =
  | 'UNKNOWN'
  | 'INTERLEAVE_MANY'
  | 'ASYNC_INTERLEAVE_MANY'
  | 'KNOWN_RATIO'
  | 'ASYNC_KNOWN_RATIO'
  | 'UNKNOWN_RATIO'
  | 'ASYNC_UNKNOWN_RATIO';

export type AutotuneAlgorithm = 'DEFAULT' | 'HILL_CLIMB' | 'GRADIENT_DESCENT' | 'MAX_PARALLELISM' | 'STAGE_BASED';

/** A `tensorflow.data.model.ModelProto`. An enum value that this version does not know stays a number. */
export interface Model {
  /** By id. */
  nodes: Record<string, ModelNode>;
  /** The id of the node that the consumer reads from. */
  output: bigint;
  idCounter: bigint;
  /** Absent until the optimiser has run. */
  optimizationParams?: OptimizationParams;
  /** Microseconds that the consumer spent between one element and its request for the next. */
  gapTimes: bigint[];
  datasetName: string;
}

export interface ModelNode {
  id: bigint;
  /** The kind of iterator, such as `ParallelMapV2`. */
  name: string;
  autotune: boolean;
  bufferedBytes: bigint;
  bufferedElements: bigint;
  bytesConsumed: bigint;
  bytesProduced: bigint;
  numElements: bigint;
  /** Nanoseconds of wall time, summed over threads, less the time spent waiting for inputs. */
  processingTime: bigint;
  recordMetrics: boolean;
  parameters: ModelParameter[];
  inputProcessingTimeSum: number;
  inputProcessingTimeCount: bigint;
  inputs: bigint[];
  nodeClass: NodeClass | number;
  ratio: number;
  memoryRatio: number;
}

export interface ModelParameter {
  name: string;
  /** Stale once the optimiser has run: see `stateValue`. */
  value: number;
  /** What was running, or −1 for AUTOTUNE that had not started. */
  stateValue: number;
  min: number;
  max: number;
  tunable: boolean;
}

export interface OptimizationParams {
  algorithm: AutotuneAlgorithm | number;
  cpuBudget: bigint;
  ramBudget: bigint;
  modelInputTime: number;
}

export interface EvaluatePipelineOptions {
  /** The parameters as the pipeline ran with them (the default), or as TensorFlow loads them from a snapshot. */
  values?: 'inForce' | 'stored';
  /** The consumer's time per element. 0 by default. */
  consumerTimeNs?: number;
}

export interface PipelineEvaluation {
  values: 'inForce' | 'stored';
  consumerTimeNs: number;
  /** How long the consumer waits for an element. */
  outputTimeNs: number;
  /** The work per element, whatever the parallelism. */
  totalProcessingTimeNs: number;
  totalBufferedBytes: number;
  totalMaximumBufferedBytes: number;
  /** By id. The optional times are absent at and beneath a node whose `autotune` is false. */
  nodes: Record<
    string,
    {
      selfProcessingTimeNs: number;
      maximumBufferedBytes: number;
      /** Elements of this node per element of the output. */
      pipelineRatio: number;
      timingSelfNs: number;
      timingTotalNs: number;
      inputTimeNs?: number;
      outputTimeNs?: number;
      totalProcessingTimeNs?: number;
    }
  >;
  /** `nodes` starts with `root`. */
  stages: { root: bigint; timeNs: number; nodes: bigint[] }[];
  /** Of `outputTimeNs`, for each tunable parameter, by `id/parameter`. */
  gradients: Record<string, number>;
}

export interface OptimizePipelineOptions {
  algorithm: AutotuneAlgorithm;
  /** Cores. */
  cpuBudget: number | bigint;
  /** Bytes. */
  ramBudget: number | bigint;
  /** By default as in a running pipeline: the typical gap time for `STAGE_BASED`, and 0 for the others. */
  consumerTimeNs?: number;
  /** As for `analyzePipeline`. It bears on `elementsPerSecond` only, and not on the search. */
  threadPoolSize?: number;
}

export interface PipelineOptimization {
  /** Where the search ended, by `id/parameter`. */
  values: Record<string, number>;
  /** The keys of `values` that TensorFlow would apply. */
  written: string[];
  consumerTimeNs: number;
  outputTimeNs: number;
  slowestStageNs: number;
  totalMaximumBufferedBytes: number;
  /** As `analyzePipeline` estimates it, once the written values are applied. */
  elementsPerSecond: number;
}

export interface AnalyzePipelineOptions {
  /** A what-if: threads by node id. A node inside an interleave's reader stands for its copies in the others. */
  parallelism?: Readonly<Record<string, number>>;
  /** The threads that all steps share: the size that ran, where the snapshot does not show it, or a what-if. */
  threadPoolSize?: number;
}

export interface PipelineAnalysis {
  /** The bottleneck, the throughput, and what the advice gains for work that waits and for work that computes. */
  verdict: string;
  bottleneck: { kind: 'node'; nodeId: bigint } | { kind: 'consumer' };
  /** An estimate: a snapshot does not record elapsed time. */
  elementsPerSecond: number;
  /** The consumer's mean time per element. */
  consumerTimeNs: number;
  /** The time of all threads together per element. Pure computation cannot beat this over the number of cores. */
  workTimeNs: number;
  /** The pool that the figures rest on. An assumed one has a thread for each core, or 16 if those are unknown too. */
  threadPool: { size: number; source: 'snapshot' | 'assumed' | 'given' };
  /** The changes in the order to make them, and then what to know about them. */
  advice: PipelineAdvice[];
  /** Breadth first from the output. */
  nodes: {
    nodeId: bigint;
    name: string;
    /** Per element of this node, on one thread. */
    selfTimeNs: number;
    /** The node's time per output element over the threads that share it, as a fraction of all nodes'. */
    timeShare: number;
    parallelism: number;
  }[];
  /** Stages run side by side. Times are per output element. */
  stages: { nodeIds: bigint[]; timeNs: number }[];
}

export interface PipelineAdvice {
  nodeId?: bigint;
  text: string;
  parallelism?: number;
  /** The `private_threadpool_size` to set. */
  threadPoolSize?: number;
  /** Python to paste after the line that builds `dataset`. */
  code?: string;
  /** With this change and those before it in the list, if the work waits or has a core for each thread. */
  estimatedSpeedup?: number;
  /** The same if all the work is computation. Absent if the snapshot does not show the cores. */
  estimatedSpeedupIfComputing?: number;
}
