/** Between the store's payloads or a program's metrics, and the shapes of the public API. */
import type { Payload } from '../../engine/workers/service.js';
import type { NestedText, PrCurve } from '../../protocol/data.js';
import { isTensorLike } from '../metrics.js';

export function toText({ shape, strings }: Payload): NestedText {
  let next = 0;
  const build = (depth: number): NestedText =>
    depth === shape.length ? strings[next++] : Array.from({ length: shape[depth] }, () => build(depth + 1));
  return build(0);
}

export function toPrCurve({ shape: [, width], numbers }: Payload): PrCurve {
  const [tp, fp, tn, fn, precision, recall] = [0, 1, 2, 3, 4, 5].map((row) =>
    numbers.slice(row * width, (row + 1) * width),
  );
  return { tp, fp, tn, fn, precision, recall };
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

/** A leaf's value, if it is one real number. */
export function toNumber(leaf: unknown): number | undefined {
  if (typeof leaf === 'number' || typeof leaf === 'bigint' || typeof leaf === 'boolean') return Number(leaf);
  if (!isTensorLike(leaf) || leaf.data.length !== 1) return undefined;
  const number = toNumber(leaf.data[0]);
  if (number === undefined || !(leaf.data instanceof Uint16Array)) return number;
  if (leaf.dtype === 'bfloat16') return new Float32Array(Uint32Array.of(number << 16).buffer)[0];
  return leaf.dtype === 'float16' ? fromHalf(number) : number;
}
