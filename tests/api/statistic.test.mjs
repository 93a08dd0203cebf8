import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as library from '../../dist/index.js';
import { assertClose, bytes, cases, decode, seeded } from './tensor-support.mjs';

const { equality, mean, meanAbsoluteError, meanFloat, meanText, tensor, top1Accuracy, top1Agreement } = library;
const { fromTensorSlices, readNpy, readNpz, tensorSetStatistics, thresholdTestCounter } = library;

const metricNamed = (name) => library[name === 'meanSignedDifference' ? 'meanFloat' : name];

function statisticFor({ op, metric, threshold, statistics }) {
  if (op === 'tensorSet') return tensorSetStatistics(statistics.map(statisticFor));
  return op === 'mean' ? mean(metricNamed(metric)) : thresholdTestCounter(metricNamed(metric), Number(threshold));
}

function checkState(state, expected) {
  if (Array.isArray(expected)) return expected.forEach((item, i) => checkState(state[i], item));
  if ('passed' in expected) return assert.deepEqual(state, expected);
  assert.equal(state.count, expected.count);
  assertClose(state.sum / state.count, expected.mean);
}

const feed = (statistic, pairs) => pairs.reduce((fed, [x, y]) => fed.update(x, y), statistic);

for (const { name, input, output, error } of cases('statistics.json')) {
  test(`${input.op}: ${name}`, () => {
    const { op, x, y, pairs } = decode(input);
    if (op === 'equality') {
      assert.equal(equality(x, y), output);
    } else if (op === 'metrics' && error) {
      const names = Object.keys(cases('statistics.json')[0].output).filter((name) => name !== 'equality');
      for (const name of names) assert.throws(() => metricNamed(name)(x, y), { name: error });
    } else if (op === 'metrics') {
      for (const [name, expected] of Object.entries(output)) assertClose(metricNamed(name)(x, y), expected, name);
    } else if (error) {
      assert.throws(() => feed(statisticFor(input), pairs), { name: error });
    } else {
      const statistic = feed(statisticFor(input), pairs);
      checkState(statistic.state(), output);
      if (op === 'mean') assertClose(statistic.finish(), output.mean);
    }
  });
}

test('the digits samples give what NumPy computed', () => {
  const [{ input, output }] = cases('samples/digits-expected.json');
  const [quantized, float] = [input.x, input.y].map((file) => readNpz(bytes(`samples/${file}`)));
  for (const head of ['logits', 'reconstruction']) {
    const references = [...fromTensorSlices(float[head])];
    const pairs = Array.from(fromTensorSlices(quantized[head]), (x, i) => [x, references[i]]);
    for (const [name, expected] of Object.entries(output[head].wholeTensor)) {
      assertClose(metricNamed(name)(quantized[head], float[head]), expected, name);
      assertClose(feed(mean(metricNamed(name)), pairs).finish(), output[head].meanOverSamples[name], name);
    }
  }
  const labels = readNpy(bytes(`samples/${input.labels}`));
  assert.deepEqual(
    { float: top1Accuracy(float.logits, labels), quantized: top1Accuracy(quantized.logits, labels) },
    output.top1Accuracy,
  );
});

test('the vectorised metrics equal plain loops at lengths around a vector and a chunk', () => {
  for (const length of [1, 7, 8, 9, 2047, 2048, 2049, 10_001]) {
    const [x, y] = [
      Float32Array.from({ length }, (_, i) => Math.sin(i + 1)),
      Int8Array.from({ length }, (_, i) => i + 1),
    ];
    const sum = (term) => x.reduce((total, value, i) => total + term(value, y[i]), 0);
    const [noise, signal] = [sum((a, b) => (a - b) ** 2), sum((_, b) => b * b)];
    const expected = {
      meanFloat: sum((a, b) => a - b) / length,
      meanAbsoluteError: sum((a, b) => Math.abs(a - b)) / length,
      meanSquaredError: noise / length,
      maxAbsoluteError: x.reduce((most, value, i) => Math.max(most, Math.abs(value - y[i])), 0),
      cosineSimilarity: sum((a, b) => a * b) / Math.sqrt(sum((a) => a * a) * signal),
      sqnrDb: 10 * Math.log10(signal / noise),
    };
    for (const [name, value] of Object.entries(expected)) assertClose(library[name](x, y), value, name);
    x[length >> 1] = NaN;
    assert.equal(library.maxAbsoluteError(x, y), NaN);
  }
});

test('metrics take numbers, nested arrays, typed arrays and a list of one tensor', () => {
  assert.equal(meanFloat(3, 1), 2);
  assert.equal(meanFloat([[1, 2]], tensor([[0, 0]])), 1.5);
  assert.equal(meanFloat([tensor([1, 2])], Float32Array.of(0, 0)), 1.5);
  assert.equal(meanFloat([Float32Array.of(1, 2)], [0, 0]), 1.5);
  assert.throws(() => meanFloat([tensor(1), tensor(2)], [1, 2]), { code: 'LIST_LENGTH' });
  assert.throws(() => meanFloat(['a'], ['a']), { name: 'TypeError', code: 'UNSUPPORTED_DTYPE' });
});

test('equality is exact across dtypes', () => {
  const complex = (...parts) => tensor(parts, { dtype: 'complex128' });
  assert.equal(equality([2n ** 53n], [2 ** 53]), 0);
  assert.equal(equality([2n ** 53n + 1n], [2 ** 53]), 1);
  assert.equal(equality([2n ** 63n - 1n], [2 ** 63]), 1);
  assert.equal(equality(BigInt64Array.of(-1n), BigUint64Array.of(2n ** 64n - 1n)), 1);
  assert.equal(equality(complex(1, 0), [true]), 0);
  assert.equal(equality(complex(2 ** 53, 1), [2n ** 53n + 1n]), 1);
  assert.equal(equality(['1'], [1]), 1);
  assert.equal(equality(['a', 'b'], ['a', 'c']), 1);
});

test('top-1 metrics handle lists of outputs, batches and long rows', () => {
  const [low, high] = [
    [0.9, 0.1],
    [0.1, 0.9],
  ];
  assert.equal(top1Accuracy([high, [7, 8, 9]], 1), 1);
  assert.equal(top1Accuracy([low, high], [0, 0]), 0.5);
  assert.equal(top1Accuracy(tensor(high, { shape: [1, 2, 1, 1] }), 1n), 1);
  assert.throws(() => top1Accuracy(tensor([low, high]), 1), { code: 'SHAPE_MISMATCH' });
  const peaks = (...positions) => positions.map((peak) => Float32Array.from({ length: 3000 }, (_, i) => i === peak));
  assert.equal(top1Agreement(peaks(2999, 5, 1096, 0), peaks(2999, 6, 1096, 0)), 0.75);
});

test('a cosine stays within ±1', () => {
  assert.equal(library.cosineSimilarity([1.6, 0.3, 0.7], [1.6, 0.3, 0.7]), 1);
  assert.equal(library.cosineSimilarity([1.6, 0.3, 0.7], [-1.6, -0.3, -0.7]), -1);
  assert.equal(library.cosineSimilarity([0], [1]), NaN);
});

test('a label that is no class is a miss, unless it is to be ignored', () => {
  const scores = tensor([1, 0, 1, 0, 1, 0, 1, 0], { shape: [4, 2] });
  const labels = [0, -100, 0.5, 7];
  assert.equal(top1Accuracy(scores, labels), 1 / 4);
  assert.equal(top1Accuracy(scores, labels, { ignoreLabel: -100 }), 1 / 3);
  assert.equal(top1Accuracy(scores, [0, 0, 0, 1], { ignoreLabel: 0 }), 0);
  assert.equal(top1Accuracy([1, 0], -100n, { ignoreLabel: -100 }), NaN);
  assert.throws(() => top1Accuracy(scores, labels, { ignoreLabel: '7' }), { name: 'TypeError' });
});

test('mean hands the metric its pair as given', () => {
  const [outputs, truth] = [[tensor([1])], { id: 3 }];
  assert.equal(
    mean((x, y) => Number(x === outputs && y === truth))
      .update(outputs, truth)
      .finish(),
    1,
  );
});

test('text formats', () => {
  const counter = thresholdTestCounter(meanFloat, 1);
  const set = tensorSetStatistics([counter, meanText(meanFloat)]);
  assert.equal(set.finish(), '0: 0/0 passed\n1: NaN');
  for (const x of [0, 0.5, 1]) set.update([x, x], [0, 0]);
  assert.equal(set.finish(), '0: 2/3 passed (66.66%)\n1: 0.5');
  assert.equal(counter.merge({ passed: 1e6, total: 1e6 }).finish(), '1000002/1000003 passed (99.99%)');
});

test('a failed update or merge changes nothing', () => {
  const inner = tensorSetStatistics([thresholdTestCounter(meanFloat, 1), mean((x) => x)]);
  const set = tensorSetStatistics([mean(meanAbsoluteError), inner]).update([1, [0, 2]], [0, [0, 0]]);
  const before = set.state();
  assert.throws(() => set.update([1, [[1, 2], 2]], [0, [0, 0]]), { code: 'SHAPE_MISMATCH' });
  assert.throws(() => set.update([1, [0, 'text']], [0, [0, 0]]), { name: 'TypeError' });
  assert.throws(() => set.update([1, [0]], [0, [0, 0]]), { code: 'LIST_LENGTH' });
  for (const bad of [null, { sum: 1 }, { passed: 1, total: 1 }, { sum: 1, count: -1 }]) {
    assert.throws(() => set.merge([before[0], [before[1][0], bad]]), { code: 'INVALID_STATE' });
  }
  assert.deepEqual(set.state(), before);
});

test("a set takes a user's statistic, and its built-ins survive that one's failure", () => {
  const largest = {
    value: 0,
    update(x) {
      assert.ok(x >= 0);
      return this.merge(x);
    },
    merge(value) {
      return Object.assign(this, { value: Math.max(value, this.value) });
    },
    state: () => largest.value,
    finish: () => `up to ${largest.value}`,
  };
  const set = tensorSetStatistics([mean(meanFloat), largest]).update([2, 5], [0, 0]);
  assert.throws(() => set.update([9, -1], [0, 0]));
  assert.equal(set.merge([{ sum: 4, count: 1 }, 7]).finish(), '0: 3\n1: up to 7');
});

test('merged shards equal one stream', () => {
  const make = () => tensorSetStatistics([thresholdTestCounter(meanAbsoluteError, 20), meanText(meanFloat)]);
  // Sums of halves are exact in any order, so the states must be identical.
  const sample = fc.int8Array({ minLength: 2, maxLength: 2 });
  const pair = fc.tuple(fc.tuple(sample, sample), fc.tuple(sample, sample));
  const property = fc.property(fc.array(fc.array(pair, { maxLength: 5 }), { maxLength: 5 }), (shards) => {
    const merged = shards.reduce((all, shard) => all.merge(structuredClone(feed(make(), shard).state())), make());
    const whole = feed(make(), shards.flat());
    assert.deepEqual([merged.state(), merged.finish()], [whole.state(), whole.finish()]);
  });
  fc.assert(property, seeded);
});
