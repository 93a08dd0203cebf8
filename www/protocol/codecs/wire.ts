/**
 * Plain data as bytes: the length of some JSON, that JSON, and then the typed arrays in the order that it names them.
 * What JSON has no form for is an object whose `$` says what it is.
 */
import { failure } from '../../base/errors.js';
import { concat } from '../../base/streams.js';

const ARRAYS = {
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
  Float32Array,
  Float64Array,
};
const ARRAY_NAMES = Object.keys(ARRAYS) as (keyof typeof ARRAYS)[];
const MAX_DEPTH = 256;
const MAX_BIGINT_DIGITS = 400;

export const malformed = (fault: string): Error => failure('ValueError', 'BAD_MESSAGE', `the message ${fault}`);

/** Rows become columns. With the first bytes of all numbers together, then the second, they compress far better. */
function transposed(bytes: Uint8Array, rows: number, columns: number): Uint8Array<ArrayBuffer> {
  const result = new Uint8Array(bytes.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = bytes[row * columns + column];
  }
  return result;
}

export function encodeValue(root: unknown): Uint8Array<ArrayBuffer> {
  const arrays: Uint8Array[] = [];

  function ofArray(view: ArrayBufferView): unknown {
    const name = ARRAY_NAMES.find((name) => view instanceof ARRAYS[name]);
    if (!name) throw malformed('holds a view that is no typed array');
    const width = ARRAYS[name].BYTES_PER_ELEMENT;
    const length = view.byteLength / width;
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    arrays.push(width === 1 ? bytes : transposed(bytes, length, width));
    return { $: name, of: length };
  }

  function toJson(value: unknown): unknown {
    if (value === undefined) return { $: 'undefined' };
    if (typeof value === 'bigint') return { $: 'bigint', of: String(value) };
    if (Object.is(value, -0)) return { $: 'number', of: '-0' };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'number', of: String(value) };
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return Array.from(value, toJson);
    if (ArrayBuffer.isView(value)) return ofArray(value);
    if (value instanceof Map) return { $: 'Map', of: toJson([...value]) };
    if (value instanceof Set) return { $: 'Set', of: toJson([...value]) };
    if (Object.hasOwn(value, '$')) return { $: 'Object', of: toJson(Object.entries(value)) };
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJson(item)]));
  }

  const json = new TextEncoder().encode(JSON.stringify(toJson(root)));
  return concat([lengthMark(json.length), json, ...arrays]);
}

/** The result shares no memory with `bytes`, and its arrays are together no larger. */
export function decodeValue(bytes: Uint8Array): unknown {
  let at = 0;

  function take(length: unknown, width = 1): Uint8Array {
    if (!Number.isInteger(length) || Number(length) < 0) throw malformed('has an array of no valid length');
    const start = at;
    at += Number(length) * width;
    if (at > bytes.length) throw malformed('is cut short');
    return bytes.subarray(start, at);
  }

  function pairsIn(list: unknown): [string, unknown][] {
    if (Array.isArray(list) && list.every(Array.isArray)) return list as [string, unknown][];
    throw malformed('has entries that are no pairs');
  }

  function special(kind: unknown, of: unknown, depth: number): unknown {
    const name = ARRAY_NAMES.find((name) => name === kind);
    if (name) {
      const width = ARRAYS[name].BYTES_PER_ELEMENT;
      const stored = take(of, width);
      return new ARRAYS[name]((width === 1 ? new Uint8Array(stored) : transposed(stored, width, Number(of))).buffer);
    }
    if (kind === 'undefined') return undefined;
    if (kind === 'number' && typeof of === 'string') return Number(of);
    if (kind === 'bigint' && typeof of === 'string' && of.length < MAX_BIGINT_DIGITS && /^-?\d+$/.test(of)) {
      return BigInt(of);
    }
    if (kind === 'Set' && Array.isArray(of)) return new Set(fromJson(of, depth) as unknown[]);
    if (kind === 'Map') return new Map(pairsIn(fromJson(of, depth)));
    const pairs = kind === 'Object' ? pairsIn(fromJson(of, depth)) : undefined;
    if (pairs?.every(([key]) => typeof key === 'string')) return Object.fromEntries(pairs);
    throw malformed('has a value of no known kind');
  }

  function fromJson(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) throw malformed(`is nested more than ${MAX_DEPTH} deep`);
    if (Array.isArray(value)) return value.map((item) => fromJson(item, depth + 1));
    const fields = value as Record<string, unknown>;
    if (Object.hasOwn(fields, '$')) return special(fields.$, fields.of, depth + 1);
    for (const key of Object.keys(fields)) fields[key] = fromJson(fields[key], depth + 1);
    return fields;
  }

  const text = new TextDecoder().decode(take(markedLength(take(MARK_BYTES))));
  try {
    return fromJson(JSON.parse(text), 0);
  } catch (error) {
    throw error instanceof SyntaxError ? malformed('is not valid JSON') : error;
  }
}

const MARK_BYTES = 4;

function lengthMark(length: number): Uint8Array {
  const mark = new Uint8Array(MARK_BYTES);
  new DataView(mark.buffer).setUint32(0, length, true);
  return mark;
}

const markedLength = ({ buffer, byteOffset }: Uint8Array) => new DataView(buffer, byteOffset).getUint32(0, true);

/** One of several values in a stream. */
export function encodeFrame(value: unknown): Uint8Array<ArrayBuffer> {
  const bytes = encodeValue(value);
  return concat([lengthMark(bytes.length), bytes]);
}

/** Gives each value as soon as it is whole. One that the stream's end cuts short is not given. */
export async function* decodeFrames(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<unknown, void> {
  let held: Uint8Array[] = [];
  let size = 0;
  let needed = MARK_BYTES;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < needed) continue;
    let rest = concat(held);
    for (;;) {
      needed = MARK_BYTES + (rest.length < MARK_BYTES ? 0 : markedLength(rest));
      if (rest.length < needed) break;
      yield decodeValue(rest.subarray(MARK_BYTES, needed));
      rest = rest.subarray(needed);
    }
    held = [rest];
    size = rest.length;
  }
}
