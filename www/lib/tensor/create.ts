import { failure } from '../../base/errors.js';
import { tensorsCore } from '../../core/tensors.js';
import {
  checkedSize,
  checkTensor,
  describe,
  isTensor,
  MAX_RANK,
  operand,
  shapeText,
  sizeOf,
  wrongType,
} from './check.js';
import {
  bytesOf,
  checkDType,
  isInteger,
  itemsPerValue,
  naturalDType,
  storageName,
  storageOf,
  typedArrayName,
  widthOf,
} from './dtype.js';
import { Gatherer } from './gatherer.js';
import type { DType, Tensor, TensorLike, TensorValues, TypedArray } from './types.js';

export interface TensorOptions<D extends DType = DType> {
  /** By default a typed array's own; float64 for numbers, int64 for bigints, bool for booleans. */
  dtype?: D;
  /** By default that of the nesting. */
  shape?: readonly number[];
}

/** A new tensor with a copy of `values`. Floats are rounded to the dtype; an integer that does not fit is an error. */
export function tensor<D extends DType = DType>(values: TensorValues, options: TensorOptions<D> = {}): Tensor<D> {
  return build(values, options, 'values') as Tensor<D>;
}

/** The values of a real tensor as numbers. This is how to read float16 and bfloat16. */
export function toFloat64Array(values: TensorLike): Float64Array {
  const source = asTensor(values, 'the tensor');
  const gatherer = new Gatherer();
  gatherer.expect(source.data.length * Float64Array.BYTES_PER_ELEMENT);
  tensorsCore().widenTensor(operand(source), gatherer);
  return new Float64Array(gatherer.finish());
}

/** An argument as a checked tensor, copied only if it is made of plain values. Those become `dtype`, if given. */
export function asTensor(value: unknown, place: string, dtype?: DType): Tensor {
  if (isTensor(value)) return checkTensor(value, place);
  const natural = naturalDType(value);
  if (!natural || typedArrayName(value) !== storageName(natural)) return build(value, { dtype }, place);
  const data = value as TypedArray;
  return checkTensor({ dtype: natural, shape: [data.length], data }, place);
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || !!typedArrayName(value);

function build(values: unknown, options: TensorOptions, place: string): Tensor {
  // The first value at each level sets the shape and the dtype; `copy` holds the rest to them.
  const nesting: number[] = [];
  let first = values;
  let natural: DType | undefined;
  while (isList(first) && nesting.length <= MAX_RANK) {
    nesting.push(first.length);
    natural = naturalDType(first);
    first = first[0];
  }
  const dtype = options.dtype ?? natural ?? scalarDType(first);
  checkDType(dtype, place);
  const shape = options.shape ?? (itemsPerValue(dtype) === 2 ? complexShape(nesting) : nesting);
  const items = checkedSize(dtype, shape, place) * itemsPerValue(dtype);
  // Empty lists hold nothing, but each is still visited, so their number is limited too.
  checkedSize('bool', nesting.filter(Boolean), place);
  const given = sizeOf(nesting);
  if (given !== items) {
    const message = `${place}: ${given} given; expected ${items} for ${dtype} ${shapeText(shape)}`;
    throw failure('ValueError', 'SHAPE_MISMATCH', message);
  }
  const data = dtype === 'string' ? new Array<string>(items) : new (storageOf(dtype))(items);
  copy(values, { dtype, shape: nesting, data }, place);
  return { dtype, shape: [...shape], data };
}

function scalarDType(value: unknown): DType {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'bigint') return 'int64';
  return typeof value === 'boolean' ? 'bool' : 'float64';
}

/** Complex values come as nested [re, im] pairs, or interleaved along the last axis. */
function complexShape(nesting: number[]): number[] {
  const outer = nesting.slice(0, -1);
  const last = nesting.at(-1) ?? 1;
  return last === 2 && outer.length ? outer : [...outer, Math.ceil(last / 2)];
}

function copy(values: unknown, { dtype, shape: nesting, data }: Tensor, place: string): void {
  const convert = converter(dtype);
  const path: number[] = [];
  const here = (depth: number) => place + (depth ? shapeText(path.slice(0, depth)) : '');
  let offset = 0;
  const visit = (value: unknown, depth: number): void => {
    if (depth === nesting.length) {
      const converted = convert(value);
      if (converted === undefined) throw misfit(here(depth), value, dtype);
      (data as unknown[])[offset] = converted;
      offset += 1;
    } else if (!isList(value) || value.length !== nesting[depth]) {
      const message = `${here(depth)} is ${describe(value)}; expected a list of ${nesting[depth]}, like the first`;
      throw failure('ValueError', 'SHAPE_MISMATCH', message);
    } else if (depth === nesting.length - 1 && holdsAsIs(value, dtype)) {
      bytesOf(data).set(bytesOf(value), offset * value.BYTES_PER_ELEMENT);
      offset += value.length;
    } else {
      for (let i = 0; i < value.length; i++) {
        path[depth] = i;
        visit(value[i], depth + 1);
      }
    }
  };
  visit(values, 0);
}

/** Whether `row` is already in the dtype's storage, which for the 16-bit floats means that it holds bits. */
function holdsAsIs(row: unknown, dtype: DType): row is TypedArray {
  return dtype !== 'bool' && (typedArrayName(row) === storageName(dtype) || naturalDType(row) === dtype);
}

/** Turns a scalar into an item of the dtype's storage, or into undefined if it does not fit. */
function converter(dtype: DType): (value: unknown) => unknown {
  if (dtype === 'string') return (value) => (typeof value === 'string' ? value : undefined);
  if (dtype === 'bool') return (value) => (isNumeric(value) && (value == 0 || value == 1) ? Number(value) : undefined);
  if (isInteger(dtype)) {
    const span = 2 ** (8 * widthOf(dtype));
    const lowest = dtype.startsWith('u') ? 0 : -span / 2;
    const store = widthOf(dtype) === 8 ? BigInt : Number;
    return (value) => {
      const whole = isNumeric(value) && Number.isInteger(Number(value));
      return whole && value >= lowest && value < lowest + span ? store(value) : undefined;
    };
  }
  if (widthOf(dtype) > 2) return (value) => (isNumeric(value) ? Number(value) : undefined);
  const bitsOf = dtype === 'bfloat16' ? tensorsCore().bfloat16Bits : tensorsCore().float16Bits;
  return (value) => (isNumeric(value) ? bitsOf(Number(value)) : undefined);
}

/** Booleans pass too: they compare and convert as 0 and 1. */
function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean';
}

function misfit(place: string, value: unknown, dtype: DType): Error {
  if (isList(value)) {
    return failure('ValueError', 'SHAPE_MISMATCH', `${place} is ${describe(value)}; expected a scalar, like the first`);
  }
  if (dtype === 'string') return wrongType(place, value, 'a string');
  if (!isNumeric(value)) return wrongType(place, value, 'a number');
  return failure('ValueError', 'OUT_OF_RANGE', `${place} is ${describe(value)}, which ${dtype} cannot hold`);
}
