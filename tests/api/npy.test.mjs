import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { readNpy, readNpz, tensor, writeNpy } from '../../dist/index.js';
import { assertSame, bytes, cases, checkCase, seeded } from './tensor-support.mjs';

const read = (path) => (path.endsWith('.npz') ? readNpz : readNpy)(bytes(path));
const upTo = (length) => Array.from({ length }, (_, i) => i);

/** A version 1.0 file with any header. */
function withHeader(text, values = []) {
  return Buffer.from([
    0x93,
    ...Buffer.from('NUMPY'),
    1,
    0,
    text.length,
    text.length >> 8,
    ...Buffer.from(text),
    ...values,
  ]);
}

/** A copy of an archive in which the first directory entry claims another inflated size. */
function claimingSize(archive, size) {
  const copy = Buffer.from(archive);
  copy.writeUInt32LE(size, copy.indexOf('PK\x01\x02') + 24);
  return copy;
}

for (const vector of cases('samples/formats-expected.json')) {
  test(`reads ${vector.name}`, () => checkCase(vector, ({ file }) => read(`samples/${file}`)));
}

test('reads every numeric dtype, and writes it byte for byte as NumPy does', () => {
  const files = unzipSync(bytes('numpy/dtypes.npz'));
  const arrays = Object.entries(read('numpy/dtypes.npz'));
  assert.equal(arrays.length, 13);
  for (const [dtype, array] of arrays) {
    const values = dtype.startsWith('complex') ? upTo(6).flatMap((real) => [real, 0]) : upTo(6);
    assert.deepEqual(array, tensor(values, { dtype, shape: [2, 3] }));
    assert.deepEqual(Buffer.from(writeNpy(array)), Buffer.from(files[`${dtype}.npy`]), dtype);
  }
  for (const name of ['bool', 'unicode', 'zero-d', 'empty', 'uint8']) {
    assert.deepEqual(Buffer.from(writeNpy(read(`samples/${name}.npy`))), bytes(`samples/${name}.npy`), name);
  }
});

test('reads mixed layouts, byte strings and any array name', () => {
  assertSame(read('numpy/layouts.npz'), {
    fortran_5d: { dtype: 'uint16', shape: [2, 3, 1, 4, 5], data: Uint16Array.from(upTo(120)) },
    big_complex: { dtype: 'complex64', shape: [2], data: Float32Array.of(1, 2, -0, -3.5) },
    fortran_text: { dtype: 'string', shape: [2, 2], data: ['a', 'bé', '', '🙂'] },
    byte_text: { dtype: 'string', shape: [4], data: ['ab', '', 'a\0b', 'é'] },
    ['__proto__']: { dtype: 'int8', shape: [], data: Int8Array.of(7) },
    'größe/x': { dtype: 'int8', shape: [], data: Int8Array.of(8) },
  });
});

test('reads version 3, zip64 and the headers of Python 2', () => {
  assert.deepEqual(read('numpy/version-3.npy'), tensor([1.5, -2]));
  assert.deepEqual(read('numpy/zip64.npz'), { a: tensor(Int32Array.of(0, 1, 2)), b: tensor(Float32Array.of(1, 1)) });
  const old = withHeader("{'shape': (1L, 2L), 'fortran_order': False, 'descr': '|u1'}\n", [4, 5]);
  assert.deepEqual(readNpy(old), tensor([[4, 5]], { dtype: 'uint8' }));
});

test('takes bytes at any alignment, and shares no memory with them', () => {
  const file = Buffer.concat([Buffer.of(0), writeNpy([1, 2])]).subarray(1);
  const array = readNpy(file);
  file.fill(0);
  assert.deepEqual(array, tensor([1, 2]));
  assert.deepEqual(readNpy(writeNpy([1, 2]).buffer), array);
  assert.throws(() => readNpy('a.npy'), { name: 'TypeError' });
});

test('an archive of many inflation steps comes through whole, and other members are ignored', () => {
  const array = tensor(Float64Array.from(upTo(50_000), Math.sin));
  const members = { 'a.npy': writeNpy(array), 'notes.txt': Uint8Array.of(1), '__MACOSX/._a.npy': Uint8Array.of(1) };
  assert.deepEqual(readNpz(zipSync(members)), { a: array });
  assert.deepEqual(readNpz(zipSync({})), {});
});

test('says why it refuses a file', () => {
  assert.throws(() => read('numpy/pickled.npy'), { name: 'ValueError', code: 'PICKLED_ARRAY', message: /pickled/ });
  assert.throws(() => read('numpy/pickled.npz'), { code: 'PICKLED_ARRAY', message: /^array "ragged": / });
  assert.throws(() => read('numpy/structured.npy'), { code: 'UNSUPPORTED_DTYPE', message: /structured/ });
  assert.throws(() => read('numpy/dates.npy'), { code: 'UNSUPPORTED_DTYPE', message: /M8\[ns\]/ });
  assert.throws(() => readNpy(bytes('samples/stored.npz')), { code: 'INVALID_NPY', message: /\.npz/ });
  assert.throws(() => readNpz(bytes('samples/bool.npy')), { code: 'INVALID_NPZ', message: /\.npy/ });
  assert.throws(() => writeNpy(tensor([1], { dtype: 'bfloat16' })), { name: 'TypeError', message: /float32/ });
});

test('a file cut anywhere is an error', () => {
  for (const [parse, file] of [
    [readNpy, bytes('samples/unicode.npy')],
    [readNpz, bytes('samples/compressed.npz')],
  ]) {
    for (const length of upTo(file.length))
      assert.throws(() => parse(file.subarray(0, length)), { name: 'ValueError' });
  }
});

test('a changed value fails the checksum', () => {
  const file = bytes('samples/digits-float.npz');
  file[1000] ^= 1;
  assert.throws(() => readNpz(file), { code: 'INVALID_NPZ', message: /"logits".*checksum/ });
});

test('claimed sizes are checked before they are believed', () => {
  const claiming = (descr, shape) => () =>
    readNpy(withHeader(`{'descr': '${descr}', 'fortran_order': True, 'shape': (${shape})}`));
  assert.throws(claiming('<f4', '100000000,'), { code: 'INVALID_NPY', message: /cut short/ });
  assert.throws(claiming('<f4', '65536, 65536'), { code: 'TOO_LARGE' });
  assert.throws(claiming('<f4', `0, ${'9'.repeat(30)}`), { code: 'TOO_LARGE' });
  assert.throws(claiming('<U0', '1000000000,'), { code: 'TOO_LARGE' });
  assert.throws(claiming('<f4', '1,'.repeat(65)), { code: 'TOO_LARGE' });

  const archive = zipSync({ 'a.npy': writeNpy(new Uint8Array(1e6)) });
  assert.throws(() => readNpz(claimingSize(archive, 2 ** 32 - 2)), { code: 'TOO_LARGE' });
  assert.throws(() => readNpz(claimingSize(archive, 1e9)), { code: 'INVALID_NPZ' });
  assert.throws(() => readNpz(claimingSize(archive, 200)), { code: 'INVALID_NPZ', message: /more than its stated/ });
});

test('damage gives a result or a ValueError, never a trap', () => {
  const paths = ['samples/fortran-3d.npy', 'samples/unicode.npy', 'numpy/layouts.npz', 'numpy/zip64.npz'];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.constantFrom(...paths), edits, (path, edits) => {
    const file = bytes(path);
    for (const [position, byte] of edits) file[position % file.length] = byte;
    try {
      (path.endsWith('.npz') ? readNpz : readNpy)(file);
    } catch (error) {
      assert.equal(error.name, 'ValueError', error.stack);
    }
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});
