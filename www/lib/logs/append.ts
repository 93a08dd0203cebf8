/** From a program's nested metrics to the numbers of one step. */
import { logsCore } from '../../core/logs.js';
import { expect } from '../../engine/query.js';
import type { AppendedStep } from '../../protocol/loading.js';
import { flattenWith, isTensorLike, rewrapWith } from '../nested.js';

/** A leaf's value, if it is one real number. */
function toNumber(leaf: unknown): number | undefined {
  if (typeof leaf === 'number' || typeof leaf === 'bigint' || typeof leaf === 'boolean') return Number(leaf);
  if (!isTensorLike(leaf) || leaf.data.length !== 1) return undefined;
  if (leaf.data instanceof Uint16Array) {
    if (leaf.dtype === 'float16') return logsCore().fromFloat16(leaf.data[0]);
    if (leaf.dtype === 'bfloat16') return logsCore().fromBfloat16(leaf.data[0]);
  }
  return toNumber(leaf.data[0]);
}

function isEmpty(leaf: unknown): boolean {
  return leaf === null || leaf === undefined || (Array.isArray(leaf) && leaf.length === 0);
}

export function toAppendedStep(
  run: string,
  step: number | bigint,
  metrics: object,
  rewrap: readonly string[] | undefined,
): AppendedStep {
  expect(typeof step === 'bigint' || Number.isFinite(step), 'step', step, 'a finite number');
  const values = new Map<string, number>();
  const skipped: string[] = [];
  const collided: string[] = [];
  const nested = rewrap ? rewrapWith(logsCore(), metrics, rewrap) : metrics;
  for (const [tag, leaf] of flattenWith(logsCore(), nested)) {
    const value = toNumber(leaf);
    if (value !== undefined && values.has(tag) && !Object.is(values.get(tag), value)) collided.push(tag);
    if (value !== undefined) values.set(tag, value);
    else if (!isEmpty(leaf)) skipped.push(tag);
  }
  return { run, step: Number(step), values, skipped, collided };
}
