import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { meanFloat, tensor, toFloat64Array } from '../../dist/index.js';
import { assertSame, cases, decode } from './tensor-support.mjs';

test('the dtype and shape follow the values', () => {
  assert.deepEqual(tensor([[0.1], [2]]), { dtype: 'float64', shape: [2, 1], data: Float64Array.of(0.1, 2) });
  assert.deepEqual(tensor(5n), { dtype: 'int64', shape: [], data: BigInt64Array.of(5n) });
  assert.deepEqual(tensor([true, false]), { dtype: 'bool', shape: [2], data: Uint8Array.of(1, 0) });
  assert.deepEqual(tensor('ab'), { dtype: 'string', shape: [], data: ['ab'] });
  assert.deepEqual(tensor([[], []]).shape, [2, 0]);
  assert.deepEqual(tensor([], { shape: [0, 3] }).shape, [0, 3]);
  assert.deepEqual(tensor(Uint8ClampedArray.of(9)), { dtype: 'uint8', shape: [1], data: Uint8Array.of(9) });
  assert.deepEqual(tensor([Int16Array.of(1, 2), Int16Array.of(3, 4)]), {
    dtype: 'int16',
    shape: [2, 2],
    data: Int16Array.of(1, 2, 3, 4),
  });
});

test('every tensor in the stacking vectors can be built from plain values', () => {
  for (const { output } of cases('stack.json').filter(({ output }) => typeof output?.dtype === 'string')) {
    const { dtype, shape, data } = output;
    const parse = dtype === 'string' ? String : dtype.endsWith('int64') ? BigInt : Number;
    assertSame(tensor(data.flat().map(parse), { dtype, shape }), decode(output));
  }
});

test('values are copied', () => {
  const [values, shape] = [Float32Array.of(1, 2), [2]];
  const made = tensor(values, { shape });
  values[0] = shape[0] = 9;
  assert.deepEqual(made, { dtype: 'float32', shape: [2], data: Float32Array.of(1, 2) });
});

test('complex values come in pairs or interleaved', () => {
  const expected = { dtype: 'complex64', shape: [2], data: Float32Array.of(1, 2, 3, 4) };
  assert.deepEqual(tensor([Float32Array.of(1, 2), [3, 4]], { dtype: 'complex64' }), expected);
  assert.deepEqual(tensor([1, 2, 3, 4], { dtype: 'complex64' }), expected);
  assert.throws(() => tensor([1, 2, 3], { dtype: 'complex64' }), { code: 'SHAPE_MISMATCH' });
});

test('16-bit floats round to nearest, ties to even', () => {
  const rounded = (dtype, ...values) => [...toFloat64Array(tensor(values, { dtype }))];
  const [tie, nudge] = [2 ** -11, 2 ** -50];
  assert.deepEqual(rounded('float16', 1 + tie, 1 + tie + nudge, 1 + 3 * tie), [1, 1 + 2 * tie, 1 + 4 * tie]);
  assert.deepEqual(rounded('float16', 65519, 65520, 2 ** -25, 2 ** -25 + nudge), [65504, Infinity, 0, 2 ** -24]);
  assert.deepEqual(rounded('bfloat16', 1 + 2 ** -8, 1 + 2 ** -8 + nudge, -0, NaN), [1, 1 + 2 ** -7, -0, NaN]);
});

test('every float16 survives decoding and encoding', () => {
  const bits = Uint16Array.from({ length: 2 ** 16 }, (_, i) => i).filter((item) => (item & 0x7fff) <= 0x7c00);
  assert.deepEqual(tensor(toFloat64Array(tensor(bits, { dtype: 'float16' })), { dtype: 'float16' }).data, bits);
});

test('a value that does not fit is named', () => {
  const refused = [
    [[[1, 128]], 'int8', 'ValueError', 'values[0, 1] is 128, which int8 cannot hold'],
    [[1.5], 'int32', 'ValueError', 'values[0] is 1.5, which int32 cannot hold'],
    [[-1n], 'uint64', 'ValueError', 'values[0] is -1, which uint64 cannot hold'],
    [[2n ** 63n], 'int64', 'ValueError', /int64 cannot hold/],
    [[2], 'bool', 'ValueError', /bool cannot hold/],
    [[1, '2'], undefined, 'TypeError', 'values[1] is "2"; expected a number'],
    [[1, null], undefined, 'TypeError', 'values[1] is null; expected a number'],
    [[[1], [2, 3]], undefined, 'ValueError', 'values[1] is a list of 2; expected a list of 1, like the first'],
    [[1, [2]], undefined, 'ValueError', /expected a scalar/],
    [[1], 'constructor', 'TypeError', /dtype constructor is not one of/],
  ];
  for (const [values, dtype, name, message] of refused)
    assert.throws(() => tensor(values, { dtype }), { name, message });
  assert.throws(() => tensor([1, 2, 3], { shape: [2, 2] }), { code: 'SHAPE_MISMATCH' });
  assert.throws(() => tensor([], { shape: [-1] }), { code: 'INVALID_TENSOR' });
});

test('sizes beyond the limits are refused before anything is allocated', () => {
  const cycle = [];
  cycle.push(cycle);
  const shared = (innermost) => Array.from({ length: 50 }).reduce((inner) => [inner, inner], innermost);
  for (const values of [cycle, shared(0), shared([]), new Array(2 ** 30)]) {
    assert.throws(() => tensor(values), { name: 'ValueError', code: 'TOO_LARGE' });
  }
  assert.throws(() => tensor([], { shape: [2 ** 20, 2 ** 20] }), { code: 'TOO_LARGE' });
});

test('a tensor written by hand is checked', () => {
  const good = { dtype: 'float32', shape: [2], data: Float32Array.of(1, 2) };
  assert.throws(() => meanFloat(good, { ...good, shape: [3] }), { message: /^y: data has length 2; expected 3/ });
  assert.throws(() => meanFloat({ ...good, data: [1, 2] }, good), { name: 'TypeError', message: /Float32Array/ });
  assert.throws(() => meanFloat({ ...good, shape: undefined }, good), { name: 'TypeError' });
});

test('views, buffers and arrays from another realm are read correctly', () => {
  assert.equal(meanFloat(Float32Array.of(9, 1, 3, 9).subarray(1, 3), Buffer.from([0, 0])), 2);
  assert.equal(meanFloat(runInNewContext('Float32Array.of(1, 3)'), runInNewContext('[0, 0]')), 2);
});
