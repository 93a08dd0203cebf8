import { failure } from '../../base/errors.js';
import type { DType, Tensor, TypedArray } from './types.js';

export interface TypedArrayClass {
  new (lengthOrBuffer: number | ArrayBufferLike): TypedArray;
  BYTES_PER_ELEMENT: number;
}

const STORAGE = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  string: Array,
} satisfies Record<DType, unknown>;

const DTYPES = /* @__PURE__ */ Object.keys(STORAGE) as DType[];

export const storageOf = (dtype: Exclude<DType, 'string'>) => STORAGE[dtype] as TypedArrayClass;

export const storageName = (dtype: DType): string => STORAGE[dtype].name;

/** How many items of `data` make one value. */
export const itemsPerValue = (dtype: DType): number => (dtype === 'complex64' || dtype === 'complex128' ? 2 : 1);

/** Bytes per value; 0 for strings. */
export const widthOf = (dtype: DType): number =>
  dtype === 'string' ? 0 : storageOf(dtype).BYTES_PER_ELEMENT * itemsPerValue(dtype);

export const isInteger = (dtype: DType): boolean => dtype.includes('int');

/** Booleans count as 0 and 1. */
export const isReal = (dtype: DType): boolean => dtype !== 'string' && !dtype.startsWith('complex');

/** The class name of a typed array. Unlike `instanceof`, this holds for a `Buffer` and across realms. */
export function typedArrayName(value: unknown): string | undefined {
  const name = ArrayBuffer.isView(value) ? (value as TypedArray)[Symbol.toStringTag] : undefined;
  return (name as string) === 'DataView' ? undefined : name;
}

/** The dtype that a typed array has on its own. */
export function naturalDType(value: unknown): DType | undefined {
  const dtype = typedArrayName(value)
    ?.replace(/Big|Clamped|Array/g, '')
    .toLowerCase();
  return DTYPES.find((known) => known === dtype);
}

export function checkDType(dtype: unknown, place: string): asserts dtype is DType {
  if (!DTYPES.includes(dtype as DType)) {
    throw failure(
      'TypeError',
      'UNSUPPORTED_DTYPE',
      `${place}: dtype ${String(dtype)} is not one of ${DTYPES.join(', ')}`,
    );
  }
}

/** A view of the data as bytes. Strings have none. */
export function bytesOf(data: Tensor['data'] | ArrayBufferView): Uint8Array {
  return Array.isArray(data) ? new Uint8Array() : new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}
