/**
 * Makes the objects that a model has thousands of. The core calls once for each, and engines build a literal several
 * times faster than an object that is filled in by key. src/wasm/autotune/builder.rs declares the same arguments.
 */
import type { Model, ModelNode, ModelParameter, OptimizationParams, PipelineAnalysis } from './types.js';

export const builder = {
  model: (
    nodes: Model['nodes'],
    output: bigint,
    idCounter: bigint,
    optimizationParams: OptimizationParams | undefined,
    gapTimes: bigint[],
    datasetName: string,
  ): Model => ({ nodes, output, idCounter, ...(optimizationParams && { optimizationParams }), gapTimes, datasetName }),

  optimizationParams: (
    algorithm: OptimizationParams['algorithm'],
    cpuBudget: bigint,
    ramBudget: bigint,
    modelInputTime: number,
  ): OptimizationParams => ({ algorithm, cpuBudget, ramBudget, modelInputTime }),

  node: (
    id: bigint,
    name: string,
    autotune: boolean,
    bufferedBytes: bigint,
    bufferedElements: bigint,
    bytesConsumed: bigint,
    bytesProduced: bigint,
    numElements: bigint,
    processingTime: bigint,
    recordMetrics: boolean,
    parameters: ModelParameter[],
    inputProcessingTimeSum: number,
    inputProcessingTimeCount: bigint,
    inputs: bigint[],
    nodeClass: ModelNode['nodeClass'],
    ratio: number,
    memoryRatio: number,
  ): ModelNode => ({
    id,
    name,
    autotune,
    bufferedBytes: shared(bufferedBytes),
    bufferedElements: shared(bufferedElements),
    bytesConsumed: shared(bytesConsumed),
    bytesProduced,
    numElements,
    processingTime,
    recordMetrics,
    parameters,
    inputProcessingTimeSum,
    inputProcessingTimeCount: shared(inputProcessingTimeCount),
    inputs,
    nodeClass,
    ratio,
    memoryRatio,
  }),

  parameter: (
    name: string,
    value: number,
    stateValue: number,
    min: number,
    max: number,
    tunable: boolean,
  ): ModelParameter => ({ name, value, stateValue, min, max, tunable }),

  nodeShare: (
    nodeId: bigint,
    name: string,
    selfTimeNs: number,
    timeShare: number,
    parallelism: number,
  ): PipelineAnalysis['nodes'][number] => ({ nodeId, name, selfTimeNs, timeShare, parallelism }),
};

/** These counters are mostly 0, and keeping one bigint for them all spares the garbage collector. */
function shared(counter: bigint): bigint {
  return counter || 0n;
}
