/** From the store's payloads to the values that queries give. */
import type { Clips, NestedText, PrCurve } from '../protocol/data.js';
import type { Payload } from './workers/service.js';

export function toText({ shape, strings }: Payload): NestedText {
  let next = 0;
  function build(depth: number): NestedText {
    if (depth < shape.length) return Array.from({ length: shape[depth] }, () => build(depth + 1));
    return strings[next++];
  }
  return build(0);
}

export function toPrCurve({ shape: [, width], numbers }: Payload): PrCurve {
  const row = (index: number) => numbers.slice(index * width, (index + 1) * width);
  return { tp: row(0), fp: row(1), tn: row(2), fn: row(3), precision: row(4), recall: row(5) };
}

export function toImage({ shape: [width, height, count] }: Payload): { width: number; height: number; count: number } {
  return { width, height, count };
}

export function toAudio({ shape: [, , count], labels }: Payload): Clips {
  return labels.length > 0 ? { count, labels } : { count };
}
