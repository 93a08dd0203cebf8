// The reference vectors' JSON encoding, decoded without the library's help.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

export const bytes = (path) => readFileSync(new URL(`../fixtures/vectors/${path}`, import.meta.url));
export const cases = (path) => JSON.parse(bytes(path)).cases;

/** For fast-check: the same cases on every run. */
export const seeded = { seed: 20240229, numRuns: 100 };

export const STORAGE = {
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
};

/** The bits of a value that float16 holds exactly. */
function float16Bits(value) {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size === Infinity) return sign | 0x7c00;
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  return sign | (((exponent + 14) << 10) + size * 2 ** (10 - exponent));
}

const bfloat16Bits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0] >>> 16;

function decodeData(dtype, data) {
  if (dtype === 'string') return data;
  if (dtype.endsWith('int64')) return STORAGE[dtype].from(data, BigInt);
  const toItem = { float16: float16Bits, bfloat16: bfloat16Bits }[dtype] ?? Number;
  return STORAGE[dtype].from(data.flat().map(Number), toItem);
}

/** Turns every encoded tensor in `value` into a real one. Specs, which have no data, stay as they are. */
export function decode(value) {
  if (Array.isArray(value)) return value.map(decode);
  if (typeof value !== 'object' || value === null) return value;
  if (typeof value.dtype === 'string')
    return value.data ? { ...value, data: decodeData(value.dtype, value.data) } : value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, decode(child)]));
}

/** Typed arrays as lists, so that NaN equals any NaN and −0 differs from 0; objects as entries, so that order counts. */
function comparable(value) {
  if (ArrayBuffer.isView(value)) return [value.constructor.name, ...value];
  if (Array.isArray(value)) return value.map(comparable);
  if (typeof value !== 'object' || value === null) return value;
  return { entries: Object.entries(value).map(comparable) };
}

export function assertSame(actual, expected) {
  assert.deepEqual(comparable(actual), comparable(expected));
}

export function assertClose(actual, encoded, what = 'value') {
  const expected = Number(encoded);
  const close = Number.isFinite(expected) && Math.abs(actual - expected) <= Math.max(1e-12, 1e-9 * Math.abs(expected));
  assert.ok(close || Object.is(actual, expected), `${what} is ${actual}; expected ${expected}`);
}

/** Checks one case of the vectors, and that its input comes through unchanged. */
export function checkCase({ input, output, error }, run) {
  const decoded = decode(input);
  if (error) assert.throws(() => run(decoded), { name: error, code: /^[A-Z_]+$/ });
  else assertSame(run(decoded), decode(output));
  assertSame(decoded, decode(input));
}
