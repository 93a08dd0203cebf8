/** Checks what callers hand in, before the core sees it. `place` starts each message. */
import { failure } from '../../base/errors.js';
import { bytesOf, checkDType, itemsPerValue, storageName, typedArrayName, widthOf } from './dtype.js';
import type { DType, Tensor } from './types.js';

// The limits of src/tensor/mod.rs, which also bind tensors that never reach the core.
export const MAX_RANK = 64;
export const MAX_BYTES = 2_147_483_647;
const MAX_STRINGS = 16_777_216;

/** A map may have a key named "dtype" too, but it would not hold a bare string. */
export function isTensor(value: unknown): value is Tensor {
  return typeof (value as Tensor | undefined)?.dtype === 'string';
}

export const shapeText = (shape: readonly unknown[]): string => `[${shape.map(String).join(', ')}]`;

export function sizeOf(shape: readonly number[]): number {
  // The other lengths may multiply to Infinity, and that times 0 is NaN.
  if (shape.includes(0)) return 0;
  return shape.reduce((size, length) => size * length, 1);
}

/** A short description of a value that is not what was expected. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return isTensor(value) ? 'a tensor' : `an instance of ${Object.prototype.toString.call(value).slice(8, -1)}`;
}

export function wrongType(place: string, value: unknown, expected: string): Error {
  return failure('TypeError', 'INVALID_TYPE', `${place} is ${describe(value)}; expected ${expected}`);
}

/** The number of values in `shape`, which must be well formed and within the limits. */
export function checkedSize(dtype: DType, shape: unknown, place: string): number {
  if (!Array.isArray(shape)) throw wrongType(`${place}: shape`, shape, 'a list of lengths');
  if (shape.length > MAX_RANK) {
    throw failure('ValueError', 'TOO_LARGE', `${place}: ${shape.length} dimensions exceed the limit of ${MAX_RANK}`);
  }
  for (const length of shape as number[]) {
    if (!Number.isInteger(length) || length < 0 || length > MAX_BYTES) {
      const message = `${place}: shape is ${shapeText(shape)}; expected whole numbers from 0 to ${MAX_BYTES}`;
      throw failure('ValueError', 'INVALID_TENSOR', message);
    }
  }
  const size = sizeOf(shape as number[]);
  const limit = dtype === 'string' ? MAX_STRINGS : Math.floor(MAX_BYTES / widthOf(dtype));
  if (size > limit) {
    const message = `${place}: shape ${shapeText(shape)} is too large: a tensor holds at most ${limit} ${dtype} values`;
    throw failure('ValueError', 'TOO_LARGE', message);
  }
  return size;
}

export function checkTensor(tensor: Tensor, place: string): Tensor {
  const { dtype, shape, data } = tensor;
  checkDType(dtype, place);
  const items = checkedSize(dtype, shape, place) * itemsPerValue(dtype);
  const fits =
    dtype === 'string'
      ? Array.isArray(data) && data.findIndex((item) => typeof item !== 'string') < 0
      : typedArrayName(data) === storageName(dtype);
  if (!fits) {
    const expected = dtype === 'string' ? 'strings' : `${storageName(dtype)} for ${dtype}`;
    throw wrongType(`${place}: data`, data, expected);
  }
  if (data.length !== items) {
    const message = `${place}: data has length ${data.length}; expected ${items} for ${dtype} ${shapeText(shape)}`;
    throw failure('ValueError', 'INVALID_TENSOR', message);
  }
  return tensor;
}

/** A checked tensor as the core takes it. Nothing is copied. */
export function operand({ dtype, shape, data }: Tensor): { dtype: DType; shape: number[]; bytes: Uint8Array } {
  return { dtype, shape, bytes: bytesOf(data) };
}
