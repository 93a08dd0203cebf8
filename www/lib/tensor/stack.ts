/** Stacking, after TensorFlow Federated's `to_stacked_tensor`, and its inverse. */
import { failure } from '../../base/errors.js';
import { release } from '../../core/release.js';
import { tensorsCore } from '../../core/tensors.js';
import { checkedSize, isTensor, operand, sizeOf, wrongType } from './check.js';
import { asTensor } from './create.js';
import { bytesOf, checkDType, storageOf, widthOf } from './dtype.js';
import { Gatherer } from './gatherer.js';
import { located, Structure } from './structure.js';
import type { DType, Scalar, Tensor, TypedArray } from './types.js';

export interface TensorSpec {
  dtype: DType;
  /** Null stands for an unknown rank or dimension, which is an error to stack. */
  shape: readonly (number | null)[] | null;
}

export type Nested<Leaf> =
  Leaf | readonly Nested<Leaf>[] | ReadonlyMap<string, Nested<Leaf>> | { readonly [key: string]: Nested<Leaf> };

/** The nesting of `Element`, with a tensor at each leaf. */
export type Stacked<Element> =
  Element extends Tensor<infer D>
    ? Tensor<D>
    : Element extends Scalar | TypedArray | Uint8ClampedArray
      ? Tensor
      : Element extends ReadonlyMap<infer Key, infer Value>
        ? Map<Key, Stacked<Value>>
        : { -readonly [Key in keyof Element]: Stacked<Element[Key]> };

export interface StackOptions {
  /** The nesting of an element, with a dtype and shape at each leaf. By default the first element decides. */
  spec?: Nested<TensorSpec>;
}

/** If the number of elements is known, so is the result's size, and rows pass through the core while still in cache. */
const DRAIN_BYTES_COUNTED = 262_144;
/** Otherwise draining early costs another copy, and is done only to bound the core's memory. */
const DRAIN_BYTES_STREAMED = 67_108_864;

/** The structure of one element, in which each tensor has a new first axis that runs over the elements. */
export function toStackedTensor<Element>(elements: Iterable<Element>, options: StackOptions = {}): Stacked<Element> {
  if (!has(elements, Symbol.iterator)) {
    throw wrongType('elements', elements, 'an iterable (toStackedTensorAsync takes async ones)');
  }
  const stacking = new Stacking(elements, options);
  try {
    for (const element of elements) stacking.add(element);
    return stacking.finish() as Stacked<Element>;
  } finally {
    stacking.free();
  }
}

/** As `toStackedTensor`. Each element is copied before the next is asked for. */
export async function toStackedTensorAsync<Element>(
  elements: AsyncIterable<Element> | Iterable<Element | PromiseLike<Element>>,
  options: StackOptions = {},
): Promise<Stacked<Element>> {
  if (!has(elements, Symbol.asyncIterator) && !has(elements, Symbol.iterator)) {
    throw wrongType('elements', elements, 'an iterable or an async iterable');
  }
  const stacking = new Stacking(elements, options);
  try {
    for await (const element of elements) stacking.add(element);
    return stacking.finish() as Stacked<Element>;
  } finally {
    stacking.free();
  }
}

/** The inverse of stacking: copies of the slices along the first axis, made as they are asked for. */
export function fromTensorSlices<Batch>(structure: Batch): Iterable<Stacked<Batch>> {
  const nesting = new Structure(structure, 'the structure');
  let count: number | undefined;
  const tensors = nesting.leaves.map(({ name, value }) => {
    const place = located('the structure', name);
    const leaf = asTensor(value, place);
    count ??= leaf.shape[0];
    if (leaf.shape.length === 0 || leaf.shape[0] !== count) {
      const problem = leaf.shape.length
        ? `has ${leaf.shape[0]} slices; expected ${count}, like field "${nesting.leaves[0].name}"`
        : 'is a scalar; expected a first axis to slice along';
      throw failure('ValueError', 'SHAPE_MISMATCH', `${place} ${problem}`);
    }
    return leaf;
  });
  if (count === undefined) {
    throw failure('ValueError', 'NO_TENSORS', 'the structure has no tensor; expected at least one');
  }
  return {
    *[Symbol.iterator]() {
      for (let i = 0; i < count!; i++) yield nesting.build((leaf) => sliceOf(tensors[leaf], i)) as Stacked<Batch>;
    },
  };
}

/** A copy of one slice along the first axis. */
function sliceOf({ dtype, shape: [count, ...shape], data }: Tensor, index: number): Tensor {
  const items = dtype === 'string' ? (data as string[]) : bytesOf(data);
  const length = items.length / count;
  const slice = items.slice(index * length, (index + 1) * length);
  return { dtype, shape, data: dtype === 'string' ? slice : new (storageOf(dtype))((slice as Uint8Array).buffer) };
}

function has(value: unknown, method: symbol): boolean {
  return typeof (value as Record<symbol, unknown> | undefined)?.[method] === 'function';
}

interface Column {
  name: string;
  dtype: DType;
  rowBytes: number;
  bytes: Gatherer;
  strings: string[];
}

/** Feeds the leaves of each element to the core's stack, and gathers what comes out. Strings stay on this side. */
class Stacking {
  private readonly spec: unknown;
  private readonly expectedCount: number | undefined;
  private readonly stacker;
  private structure: Structure | undefined;
  private columns: Column[] = [];
  private count = 0;

  constructor(elements: unknown, { spec }: StackOptions) {
    this.spec = spec ?? undefined;
    this.expectedCount = Array.isArray(elements) ? elements.length : undefined;
    this.stacker = new (tensorsCore().Stacker)(this.spec === undefined ? 'firstElement' : 'spec');
    try {
      if (this.spec !== undefined) this.declare(this.spec, 'spec', checkSpec);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  add(element: unknown): void {
    const place = `element ${this.count}`;
    this.count += 1;
    const structure = this.structure ?? this.declare(element, place, asTensor);
    const leaves = structure.flatten(element, (field, found, expected) => {
      const name = this.spec ? 'InvalidArgument' : 'ValueError';
      const owner = this.spec ? 'spec' : 'first element';
      return failure(name, 'STRUCTURE_MISMATCH', `${located(place, field)} is ${found}; the ${owner} ${expected}`);
    });
    let held = 0;
    this.columns.forEach(({ name, dtype, strings }, field) => {
      const row = asTensor(leaves[field], located(place, name), this.spec ? dtype : undefined);
      held = this.stacker.push(field, operand(row));
      if (Array.isArray(row.data)) {
        for (const string of row.data) strings.push(string);
      }
    });
    const limit = this.expectedCount ? DRAIN_BYTES_COUNTED : DRAIN_BYTES_STREAMED;
    if (held >= limit) this.drain(this.expectedCount ?? 0);
  }

  finish(): unknown {
    if (!this.structure) {
      throw failure('ValueError', 'NO_SPEC', 'there are no elements to take a dtype and shape from; expected a spec');
    }
    this.drain(this.count);
    return this.structure.build((field): Tensor => {
      const { dtype, bytes, strings } = this.columns[field];
      const data = dtype === 'string' ? strings : new (storageOf(dtype))(bytes.finish());
      return { dtype, shape: [...this.stacker.shape(field)], data };
    });
  }

  free(): void {
    release(this.stacker);
  }

  private declare(example: unknown, place: string, specOf: (leaf: unknown, place: string) => TensorSpec): Structure {
    this.structure = new Structure(example, place);
    this.columns = this.structure.leaves.map(({ name, value }) => {
      const { dtype, shape } = specOf(value, located(place, name));
      this.stacker.declare(name, dtype, shape);
      const known = shape as number[];
      checkedSize(dtype, [this.expectedCount ?? 0, ...known], located('the result', name));
      return { name, dtype, rowBytes: sizeOf(known) * widthOf(dtype), bytes: new Gatherer(), strings: [] };
    });
    return this.structure;
  }

  private drain(finalCount: number): void {
    this.columns.forEach(({ bytes, rowBytes }, field) => {
      bytes.expect(finalCount * rowBytes);
      this.stacker.drain(field, bytes);
    });
  }
}

function checkSpec(leaf: unknown, place: string): TensorSpec {
  if (!isTensor(leaf)) throw wrongType(place, leaf, '{ dtype, shape }');
  const { dtype, shape } = leaf as TensorSpec;
  checkDType(dtype, place);
  // What is unknown is left for the core to refuse.
  const knownPart = Array.isArray(shape) ? shape.map((length: unknown) => length ?? 0) : (shape ?? []);
  checkedSize(dtype, knownPart, place);
  return { dtype, shape };
}
