import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  boostedTreesSparseAggregateStats as aggregate,
  boostedTreesSparseCalculateBestFeatureSplit as bestSplit,
  readNpz,
  tensor,
} from '../../dist/index.js';
import { assertSame, bytes, cases, checkCase, seeded } from './tensor-support.mjs';

for (const vector of cases('sparse-aggregate.json'))
  test(`aggregates ${vector.name}`, () => checkCase(vector, aggregate));
for (const vector of cases('best-split.json')) test(`splits ${vector.name}`, () => checkCase(vector, bestSplit));

function readCamelCase(path) {
  const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(readNpz(bytes(path))).map(([name, array]) => [camelCase(name), array]));
}

const searching = ({ indices, values, shape }) => ({
  nodeIdRange: [0, shape.data[0]],
  statsSummaryIndices: indices,
  statsSummaryValues: values,
  statsSummaryShape: shape,
});

const column = (...values) => values.map((value) => [value]);
const indices = (...flat) => tensor(flat, { dtype: 'int32', shape: [flat.length / 2, 2] });

const small = {
  nodeIds: [0, 1],
  gradients: column(1, 2),
  hessians: column(1, 1),
  featureIndices: indices(0, 1, 1, 0),
  featureValues: [0, 2],
  featureShape: [2, 2],
  maxSplits: 2,
  numBuckets: 3,
};

test("the digits batch gives TensorFlow's summary and splits", () => {
  const { statsSummaryIndices, statsSummaryValues, statsSummaryShape, defaultLeft, ...expected } = readCamelCase(
    'samples/boosting-expected.npz',
  );
  const summary = aggregate(readCamelCase('samples/boosting-batch.npz'));
  assert.deepEqual(summary, { indices: statsSummaryIndices, values: statsSummaryValues, shape: statsSummaryShape });
  const { splitWithDefaultDirections, ...splits } = bestSplit({ ...searching(summary), l2: 1, minNodeWeight: 1 });
  assert.deepEqual(splits, expected);
  assert.deepEqual(
    Uint8Array.from(splitWithDefaultDirections.data, (direction) => direction.endsWith('LEFT')),
    defaultLeft.data,
  );
});

test("NumPy's default int64 and float64 are accepted", () => {
  const batch = readCamelCase('samples/boosting-batch.npz');
  const widen = ({ dtype, shape, data }) => tensor(data, { dtype: dtype.replace('32', '64'), shape });
  const wide = Object.fromEntries(Object.entries(batch).map(([name, array]) => [name, widen(array)]));
  assert.deepEqual(aggregate(wide), aggregate(batch));
});

/** Up to 30 instances. Large declared sizes send the kernel down its hashed path, and small ones its direct one. */
const anyBatch = fc
  .record({ features: fc.nat(9), logits: fc.integer({ min: 1, max: 3 }), spread: fc.constantFrom(1, 100_000_000) })
  .chain(({ features, logits, spread }) => {
    const exactly = (item, length) => fc.array(item, { minLength: length, maxLength: length });
    const value = fc.oneof({ weight: 20, arbitrary: fc.nat(999).map((n) => Math.fround(n / 7 - 70)) }, fc.float());
    const id = fc.nat(3).map((n) => n * spread);
    const instance = fc.record({
      node: id,
      row: exactly(value, logits + 1),
      buckets: exactly(fc.option(id, { freq: 2 }), features),
    });
    return fc
      .array(instance, { minLength: 1, maxLength: 30 })
      .map((instances) => ({ instances, features, size: 4 * spread }));
  });

test('aggregation equals a naive recomputation', () => {
  const property = fc.property(anyBatch, ({ instances, features, size }) => {
    const cells = new Map();
    const entries = [];
    instances.forEach(({ node, row, buckets }, instance) => {
      buckets.forEach((bucket, feature) => {
        if (bucket !== null) entries.push({ instance, feature, bucket });
        row.forEach((value, statistic) => {
          const key = [node, feature, bucket ?? size, statistic].map((n) => String(n).padStart(10)).join();
          cells.set(key, Math.fround((cells.get(key) ?? 0) + value));
        });
      });
    });
    const summary = aggregate({
      nodeIds: instances.map(({ node }) => node),
      gradients: instances.map(({ row }) => row.slice(0, -1)),
      hessians: instances.map(({ row }) => row.slice(-1)),
      featureIndices: indices(...entries.flatMap(({ instance, feature }) => [instance, feature])),
      featureValues: entries.map(({ bucket }) => bucket),
      featureShape: [instances.length, features],
      maxSplits: size,
      numBuckets: size,
    });
    const keys = [...cells.keys()].sort();
    assertSame(summary.indices.data, Int32Array.from(keys.flatMap((key) => key.split(','))));
    assertSame(summary.values.data, Float32Array.from(keys.map((key) => cells.get(key))));
  });
  fc.assert(property, seeded);
});

test('no entries at all, and the largest maxSplits, are taken', () => {
  const summary = aggregate({ ...small, featureIndices: [], featureValues: [], maxSplits: 2 ** 31 - 1 });
  assert.deepEqual([...summary.shape.data], [2 ** 31 - 1, 2, 4, 2]);
  // Each instance is in the missing bucket of both features.
  assert.deepEqual([...summary.values.data], [1, 1, 1, 1, 2, 1, 2, 1]);
  assert.ok(summary.indices.data.every((index, i) => i % 4 !== 2 || index === 3));
  const highest = aggregate({ ...small, nodeIds: [2 ** 31 - 2, 2 ** 31 - 2], maxSplits: 2 ** 31 - 1 });
  assert.deepEqual([...bestSplit(searching(highest)).nodeIds.data], [2 ** 31 - 2]);
});

test('invalid input names the entry at fault', () => {
  const refused = [
    [{ nodeIds: [0, 2] }, 'nodeIds[1] is 2; expected at least 0 and below maxSplits (2)'],
    [{ nodeIds: [-1, 0] }, 'nodeIds[0] is -1'],
    [{ nodeIds: BigInt64Array.of(0n, 2n ** 32n) }, 'nodeIds[1] does not fit'],
    [{ nodeIds: Float32Array.of(0, 1) }, 'nodeIds has dtype float32'],
    [{ nodeIds: column(0, 1) }, 'nodeIds has shape [2, 1]'],
    [{ gradients: [1, 2] }, 'gradients has shape [2]'],
    [{ gradients: [[], []] }, 'gradients has shape [2, 0]'],
    [{ hessians: column(1) }, 'hessians has shape [1, 1]'],
    [{ featureIndices: indices(0, 1, 2, 0) }, 'featureIndices[1, 0] is 2'],
    [{ featureIndices: indices(0, 2, 1, 0) }, 'featureIndices[0, 1] is 2'],
    [{ featureIndices: indices(0, 1, 1, -1) }, 'featureIndices[1, 1] is -1'],
    [{ featureIndices: indices(1, 0, 0, 1) }, 'featureIndices[1] is [0, 1], after [1, 0]'],
    [{ featureIndices: indices(0, 1, 0, 0) }, 'featureIndices[1] is [0, 0], after [0, 1]'],
    [{ featureIndices: indices(0, 1, 0, 1) }, 'featureIndices[1] is [0, 1], after [0, 1]'],
    [{ featureValues: [0, 3] }, 'featureValues[1] is 3'],
    [{ featureValues: [0] }, 'featureValues has shape [1]'],
    [{ featureShape: [3, 2] }, 'featureShape is [3, 2]'],
    [{ featureShape: [2, -1] }, 'featureShape is [2, -1]'],
    [{ featureShape: [2, 2 ** 31 - 1] }, 'the summary would hold more than'],
    [{ maxSplits: 0 }, 'maxSplits is 0'],
    [{ numBuckets: 2 ** 31 - 1 }, 'numBuckets is 2147483647'],
    [{ numBuckets: 2 ** 32 + 3 }, 'numBuckets is 4294967299'],
    [{ numBuckets: 2.5 }, 'numBuckets is 2.5'],
  ];
  for (const [change, start] of refused) {
    const check = (error) => error.name === 'InvalidArgument' && error.message.startsWith(start);
    assert.throws(() => aggregate({ ...small, ...change }), check, start);
  }
  assert.throws(() => aggregate({ ...small, hessians: undefined }), { name: 'TypeError', message: /^hessians is/ });
});

test('order is checked across the chunks in which entries are read', () => {
  const features = Array.from({ length: 3000 }, (_, i) => (i === 2048 ? 2047 : i));
  const change = { featureIndices: features.map((feature) => [0, feature]), featureValues: features.map(() => 0) };
  assert.throws(() => aggregate({ ...small, ...change, featureShape: [2, 3000] }), {
    message: /^featureIndices\[2048\]/,
  });
});

test('a batch that would take minutes is refused at once', () => {
  const ones = tensor(new Float32Array(1e5), { shape: [1e5, 1] });
  const change = { nodeIds: new Int32Array(1e5), gradients: ones, hessians: ones, featureShape: [1e5, 1e7] };
  assert.throws(() => aggregate({ ...small, ...change }), { code: 'TOO_LARGE', message: /additions/ });
});

test('the search keeps to nodeIdRange', () => {
  const input = searching(aggregate(small));
  assert.deepEqual([...bestSplit(input).nodeIds.data], [0, 1]);
  assert.deepEqual([...bestSplit({ ...input, nodeIdRange: [1, 2] }).nodeIds.data], [1]);
});

test('the search refuses what it does not support, and a malformed summary', () => {
  const input = searching(aggregate(small));
  const reversed = { ...input.statsSummaryIndices, data: input.statsSummaryIndices.data.slice() };
  reversed.data.set([0, 0, 3, 1, 0, 0, 3, 0]);
  const refused = [
    [{ logitsDimension: 2 }, 'UNSUPPORTED', /several logits/],
    [
      searching(aggregate({ ...small, gradients: tensor([1, 2, 3, 4], { shape: [2, 2] }) })),
      'UNSUPPORTED',
      /several logits/,
    ],
    [{ splitType: 'equality' }, 'UNSUPPORTED', /equality splits/],
    [{ l1: -1 }, 'OUT_OF_RANGE', /^l1/],
    [{ l2: NaN }, 'OUT_OF_RANGE', /^l2/],
    [{ nodeIdRange: [1, 0] }, 'OUT_OF_RANGE', /^nodeIdRange/],
    [{ statsSummaryShape: [2, 1, 4, 2] }, 'OUT_OF_RANGE', /^statsSummaryIndices\[2, 1\] is 1/],
    [{ statsSummaryValues: [1] }, 'SHAPE_MISMATCH', /^statsSummaryValues/],
    [{ statsSummaryIndices: reversed }, 'OUT_OF_ORDER', /^statsSummaryIndices\[1\]/],
  ];
  for (const [change, code, message] of refused) {
    assert.throws(() => bestSplit({ ...input, ...change }), { name: 'InvalidArgument', code, message });
  }
});
