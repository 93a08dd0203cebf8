/** What the core asks about a JavaScript value while it checks a model. */
import type { ModelNode, ModelParameter } from './types.js';

/** Longer lists are left to the core's reader, which counts their items before it sets memory aside. */
const MAX_READY_ITEMS = 1000;

const tagOf = (value: unknown) => Object.prototype.toString.call(value);

/** The value as an error message quotes it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  return Object(value) === value ? tagOf(value).slice('[object '.length, -1) : String(value);
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return tagOf(value) === '[object Object]';
}

function isInt64(value: unknown): value is bigint {
  return typeof value === 'bigint' && BigInt.asIntN(64, value) === value;
}

function isListOf(list: unknown, isItem: (item: unknown) => boolean): boolean {
  if (!Array.isArray(list) || list.length > MAX_READY_ITEMS) return false;
  // Not `every`, which skips holes.
  for (const item of list) {
    if (!isItem(item)) return false;
  }
  return true;
}

function isReadyParameter(parameter: unknown): parameter is ModelParameter {
  return (
    isPlainObject(parameter) &&
    typeof parameter.name === 'string' &&
    typeof parameter.value === 'number' &&
    typeof parameter.stateValue === 'number' &&
    typeof parameter.min === 'number' &&
    typeof parameter.max === 'number' &&
    typeof parameter.tunable === 'boolean'
  );
}

/** Whether a node is as `decodeModelProto` makes them. The core then need not ask about each field in turn. */
function isReadyNode(node: unknown): node is ModelNode {
  return (
    isPlainObject(node) &&
    isInt64(node.id) &&
    typeof node.name === 'string' &&
    typeof node.autotune === 'boolean' &&
    isInt64(node.bufferedBytes) &&
    isInt64(node.bufferedElements) &&
    isInt64(node.bytesConsumed) &&
    isInt64(node.bytesProduced) &&
    isInt64(node.numElements) &&
    isInt64(node.processingTime) &&
    typeof node.recordMetrics === 'boolean' &&
    isListOf(node.parameters, isReadyParameter) &&
    typeof node.inputProcessingTimeSum === 'number' &&
    isInt64(node.inputProcessingTimeCount) &&
    isListOf(node.inputs, isInt64) &&
    typeof node.nodeClass === 'string' &&
    typeof node.ratio === 'number' &&
    typeof node.memoryRatio === 'number'
  );
}

export const inspector = { describe, isPlainObject, isReadyNode };
