/** What holds the values of each dtype. */
export interface DataOf {
  /** 0 or 1. */
  bool: Uint8Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  /** The bits of each value; `toFloat64Array` decodes them. */
  float16: Uint16Array;
  /** The bits of each value; `toFloat64Array` decodes them. */
  bfloat16: Uint16Array;
  float32: Float32Array;
  float64: Float64Array;
  /** Real and imaginary parts, interleaved. */
  complex64: Float32Array;
  /** Real and imaginary parts, interleaved. */
  complex128: Float64Array;
  string: string[];
}

export type DType = keyof DataOf;

export type TypedArray = DataOf[Exclude<DType, 'string'>];

/** A plain object, so it survives `postMessage` and needs no freeing. */
export interface Tensor<D extends DType = DType> {
  dtype: D;
  shape: number[];
  /** In row-major order. */
  data: DataOf[D];
}

export type Scalar = number | bigint | boolean | string;

/** A scalar, a typed array, or evenly nested arrays of them. */
export type TensorValues = Scalar | TypedArray | Uint8ClampedArray | readonly TensorValues[];

export type TensorLike = Tensor | TensorValues;
