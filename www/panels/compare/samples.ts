/** Matches samples: those of two folders, or a folder's with the rows of one array. */
import { sizeOf } from '../../lib/tensor/check.js';
import type { Tensor } from '../../lib/tensor/types.js';
import { numbersOf } from './names.js';

export interface Matching {
  by: 'file name' | 'the numbers in their names' | 'order';
  /** What `theirs` call each of `ours` that they have. */
  names: Map<string, string>;
}

/** Undefined if neither names nor counts agree. Matching by order is a guess that the user should confirm. */
export function matchSamples(ours: readonly string[], theirs: readonly string[]): Matching | undefined {
  const known = new Set(theirs);
  const shared = ours.filter((name) => known.has(name));
  const ourNumbers = numbersOf(ours);
  const theirNumbers = numbersOf(theirs);
  const inOrder: Matching | undefined =
    ours.length === theirs.length
      ? { by: 'order', names: new Map(ours.map((name, i) => [name, theirs[i]])) }
      : undefined;
  if (ourNumbers && theirNumbers) {
    // One side may count from 0 and the other from 1.
    const isShifted = [1, -1].some((shift) => ourNumbers.every((number, i) => number + shift === theirNumbers[i]));
    if (inOrder && isShifted) return inOrder;
    const byNumber = new Map(theirNumbers.map((number, i) => [number, theirs[i]]));
    const pairs = ours.flatMap((name, i) =>
      byNumber.has(ourNumbers[i]) ? [[name, byNumber.get(ourNumbers[i])!] as const] : [],
    );
    if (pairs.length > shared.length) return { by: 'the numbers in their names', names: new Map(pairs) };
  }
  return shared.length ? { by: 'file name', names: new Map(shared.map((name) => [name, name])) } : inOrder;
}

/** A view of the rows from `start` to before `end`. */
export function rowsOf(whole: Tensor, start: number, end: number): Tensor {
  const [length = 1, ...rest] = whole.shape;
  const items = whole.data.length / length;
  const { data } = whole;
  const part = Array.isArray(data) ? data.slice(start * items, end * items) : data.subarray(start * items, end * items);
  return { dtype: whole.dtype, shape: [end - start, ...rest], data: part };
}

/** The row of each sample among `length`. Samples without numbers have one only if the user says they are `inOrder`. */
function positionsOf(names: readonly string[], length: number, inOrder: boolean): Map<string, number> | undefined {
  const numbers = numbersOf(names);
  if (!numbers) return inOrder && names.length === length ? new Map(names.map((name, i) => [name, i])) : undefined;
  const ascending = numbers.map((number, i) => ({ number, name: names[i] })).sort((a, b) => a.number - b.number);
  if (names.length === length) return new Map(ascending.map(({ name }, i) => [name, i]));
  const first = ascending[0].number;
  const last = ascending.at(-1)!.number;
  // With samples missing, only the ends tell whether the count starts at 0 or at 1.
  const start = first === 0 && last < length ? 0 : first > 0 && last === length ? 1 : undefined;
  return start === undefined ? undefined : new Map(ascending.map(({ name, number }) => [name, number - start]));
}

/** Whether only the user can tell that these samples are in the order of an array's rows. */
export const needsOrder = (names: readonly string[]): boolean => numbersOf(names) === undefined;

/**
 * Shares out the rows of `whole` among samples. `batches` has the shape of each sample's output: if their first axes
 * add up to the rows, each file is a batch.
 */
export function shareOut(
  whole: Tensor,
  names: readonly string[],
  batches: ReadonlyMap<string, readonly number[]>,
  inOrder: boolean,
): Map<string, Tensor> | undefined {
  const [length = 1] = whole.shape;
  const order = positionsOf(names, names.length, inOrder);
  const lengths = names.map((name) => batches.get(name)).map((shape) => (shape && shape.length > 1 ? shape[0] : NaN));
  if (order && sizeOf(whole.shape) > 0 && lengths.reduce((sum, rows) => sum + rows, 0) === length) {
    const parts = new Map<string, Tensor>();
    let start = 0;
    for (const name of order.keys()) {
      const end = start + batches.get(name)![0];
      parts.set(name, rowsOf(whole, start, end));
      start = end;
    }
    return parts;
  }
  const positions = positionsOf(names, length, inOrder);
  const rowAt = (row: number): Tensor => ({ ...rowsOf(whole, row, row + 1), shape: whole.shape.slice(1) });
  return positions && new Map(Array.from(positions, ([name, row]) => [name, rowAt(row)]));
}
