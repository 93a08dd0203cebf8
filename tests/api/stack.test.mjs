import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { fromTensorSlices, tensor, toStackedTensor, toStackedTensorAsync } from '../../dist/index.js';
import { assertSame, cases, checkCase, decode, seeded, STORAGE } from './tensor-support.mjs';

async function* slowly(elements) {
  for (const element of elements) yield await element;
}

for (const vector of cases('stack.json')) {
  test(`stacks ${vector.name}`, async () => {
    checkCase(vector, ({ elements, spec }) => toStackedTensor(elements, { spec }));
    checkCase(vector, ({ elements, spec }) => toStackedTensor(elements.values(), { spec }));
    const { elements, spec } = decode(vector.input);
    const stacked = toStackedTensorAsync(slowly(elements), { spec });
    if (vector.error) await assert.rejects(stacked, { name: vector.error });
    else assertSame(await stacked, decode(vector.output));
  });
}

/** A tensor of `count` slices, with any bits in it. */
function anyBatch(count) {
  const kind = fc.tuple(fc.constantFrom('string', ...Object.keys(STORAGE)), fc.array(fc.nat(3), { maxLength: 3 }));
  return kind.chain(([dtype, inner]) => {
    const shape = [count, ...inner];
    const items = shape.reduce((a, b) => a * b) * (dtype.startsWith('complex') ? 2 : 1);
    const exactly = (length) => ({ minLength: length, maxLength: length });
    const data =
      dtype === 'string'
        ? fc.array(fc.string({ unit: 'binary', maxLength: 3 }), exactly(items))
        : fc.uint8Array(exactly(items * STORAGE[dtype].BYTES_PER_ELEMENT)).map((raw) => new STORAGE[dtype](raw.buffer));
    return data.map((data) => ({ dtype, shape, data }));
  });
}

function anyStructure(count, depth) {
  if (depth === 0) return anyBatch(count);
  const child = anyStructure(count, depth - 1);
  const entries = fc.array(fc.tuple(fc.constantFrom('a', 'dtype', 'shape', '__proto__', ''), child), {
    minLength: 1,
    maxLength: 3,
  });
  return fc.oneof(
    child,
    fc.array(child, { minLength: 1, maxLength: 3 }),
    entries.map(Object.fromEntries),
    entries.map((list) => new Map(list)),
  );
}

test('slicing and stacking undo each other', () => {
  const structures = fc.integer({ min: 1, max: 5 }).chain((count) => anyStructure(count, 3));
  const property = fc.property(structures, (structure) => {
    const slices = fromTensorSlices(structure);
    assert.deepEqual(toStackedTensor(slices), structure);
    assert.deepEqual([...fromTensorSlices(toStackedTensor([...slices]))], [...slices]);
  });
  fc.assert(property, seeded);
});

test('results far larger than the staging area are whole, even from a source that reuses its buffer', () => {
  const [count, row] = [70, new Int32Array(2 ** 18 + 1)];
  function* reusing() {
    for (let i = 0; i < count; i++) yield { row: row.fill(i), id: i };
  }
  const expected = new Int32Array(count * row.length);
  for (let i = 0; i < count; i++) expected.fill(i, i * row.length);
  const streamed = toStackedTensor(reusing());
  assert.deepEqual(streamed.row.data, expected);
  assert.deepEqual(streamed.id, tensor([...Array(count).keys()]));
  assert.deepEqual(toStackedTensor([...fromTensorSlices(streamed)]), streamed);
});

test("plain scalars are leaves, and take a spec's dtype", () => {
  assert.deepEqual(toStackedTensor([[1, 'a']]), [tensor([1]), tensor(['a'])]);
  assert.deepEqual(toStackedTensor([1, 2], { spec: { dtype: 'int8', shape: [] } }), tensor(Int8Array.of(1, 2)));
});

test('an error names the element and the field', () => {
  const first = { x: [{ weights: tensor([1, 2]) }] };
  const refused = [
    [{ x: [{ weights: tensor([1]) }] }, `field "x[0].weights": shape [1] differs from the first element's [2]`],
    [
      { x: [{ weights: Int8Array.of(1, 2) }] },
      `field "x[0].weights": dtype int8 differs from the first element's float64`,
    ],
    [{ x: [{}] }, 'field "x[0].weights" is missing; the first element has it'],
    [{ ...first, y: 1 }, 'field "y" is unexpected; the first element lacks it'],
    [{ x: [] }, 'field "x" is a list of 0; the first element has a list of 1'],
    [{ x: [{ weights: {} }] }, 'field "x[0].weights" is an instance of Object; the first element has a tensor'],
  ];
  for (const [element, message] of refused) {
    assert.throws(() => toStackedTensor([first, first, element]), {
      name: 'ValueError',
      message: `element 2, ${message}`,
    });
  }
  assert.throws(() => toStackedTensor([{ a: 1 }, { a: null }]), {
    name: 'TypeError',
    message: /^element 1, field "a"/,
  });
  assert.throws(() => toStackedTensor([], { spec: { a: { dtype: 'bool', shape: [2, null] } } }), {
    code: 'UNKNOWN_SHAPE',
    message: /^spec, field "a": dimension 1 is unknown/,
  });
  assert.throws(() => toStackedTensor([]), { name: 'ValueError', code: 'NO_SPEC' });
  assert.throws(() => toStackedTensor(slowly([])), { name: 'TypeError', message: /toStackedTensorAsync/ });
});

test('a source is closed on an error, and its own error comes through', async () => {
  let closed = false;
  async function* mismatched() {
    try {
      yield* [1, 'a', 2];
    } finally {
      closed = true;
    }
  }
  await assert.rejects(toStackedTensorAsync(mismatched()), { code: 'DTYPE_MISMATCH' });
  assert.ok(closed);
  const failure = new Error('no more');
  await assert.rejects(toStackedTensorAsync(slowly([Promise.reject(failure)])), failure);
});

test('streams that are stacked at the same time stay apart', async () => {
  const both = await Promise.all([toStackedTensorAsync(slowly([1, 2, 3])), toStackedTensorAsync(slowly([4n, 5n]))]);
  assert.deepEqual(both, [tensor([1, 2, 3]), tensor([4n, 5n])]);
});

test('cycles, and results beyond the limits, are refused at once', () => {
  const cycle = {};
  cycle.self = cycle;
  const shared = Array.from({ length: 50 }).reduce((inner) => [inner, inner], 0);
  for (const elements of [[cycle], [shared], new Array(3000).fill(new Uint8Array(2 ** 20))]) {
    assert.throws(() => toStackedTensor(elements), { code: 'TOO_LARGE' });
  }
});

test('slicing checks its input before the first slice', () => {
  assert.throws(() => fromTensorSlices({ a: tensor([1, 2]), b: tensor([1]) }), { message: /"b" has 1 slices.*2.*"a"/ });
  assert.throws(() => fromTensorSlices(tensor(1)), { message: /is a scalar/ });
  assert.throws(() => fromTensorSlices({}), { code: 'NO_TENSORS' });
  assert.deepEqual([...fromTensorSlices(tensor([]))], []);
});
