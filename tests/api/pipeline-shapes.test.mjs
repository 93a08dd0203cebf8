// Made-up pipelines: small ones whose answers follow by arithmetic, and ones that TensorFlow would never write.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  analyzePipeline,
  decodeModelProto,
  encodeModelProto,
  evaluatePipeline,
  optimizePipeline,
} from '../../dist/index.js';

const ALGORITHMS = ['DEFAULT', 'HILL_CLIMB', 'GRADIENT_DESCENT', 'MAX_PARALLELISM', 'STAGE_BASED'];
const unlimited = { cpuBudget: Infinity, ramBudget: Infinity };

/** A node that has spent `ms` on each of 1,000 elements. */
function node(name, ms, fields) {
  return { name, autotune: true, nodeClass: 3, ratio: 1, numElements: 1000, processingTime: ms * 1e9, ...fields };
}

function parallelMap(ms, threads, fields) {
  const parameters = [{ name: 'parallelism', value: threads, stateValue: threads, min: 1, max: 16, ...fields }];
  return node('ParallelMapV2', ms, { nodeClass: 4, parameters });
}

/** Ids count from 1, the output. A node without `inputs` reads from the next. */
function pipeline(nodes, fields) {
  const entries = nodes.map((node, i) => [i + 1, { inputs: i + 1 < nodes.length ? [i + 2] : [], ...node }]);
  return { nodes: Object.fromEntries(entries), output: 1, ...fields };
}

function interleave(readers, cycle, fields) {
  const inputs = Array.from({ length: readers.length + 1 }, (_, i) => i + 2);
  const parameters = [{ name: 'cycle_length', value: cycle }];
  const leaves = [node('Range', 0), ...readers].map((leaf) => ({ ...leaf, inputs: [] }));
  return pipeline([node('Interleave', 0, { nodeClass: 1, inputs, parameters, ...fields }), ...leaves]);
}

const assertClose = (actual, expected) => assert.ok(Math.abs(actual / expected - 1) < 1e-12, `${actual} ≠ ${expected}`);

test('a what-if divides a sequential map among threads, and leaves the model as it was', () => {
  const model = pipeline([node('Root', 0), node('Map', 10)]);
  const before = structuredClone(model);
  assert.equal(analyzePipeline(model).elementsPerSecond, 100);
  const { elementsPerSecond, nodes, stages } = analyzePipeline(model, { parallelism: { 2: 4 } });
  assert.equal(elementsPerSecond, 400);
  assert.deepEqual(nodes[1], { nodeId: 2n, name: 'Map', selfTimeNs: 1e7, timeShare: 1, parallelism: 4 });
  assert.deepEqual(stages[1], { nodeIds: [2n], timeNs: 2.5e6 });
  assert.deepEqual(model, before);
});

test('the values in force are used, not the stale ones', () => {
  const model = pipeline([parallelMap(30, 3, { value: 16, tunable: true })]);
  const { nodes, advice } = analyzePipeline(model);
  assert.equal(nodes[0].parallelism, 3);
  assert.match(advice[0].text, /AUTOTUNE chose 3/);
  assert.equal(evaluatePipeline(model).outputTimeNs, 3e7 / 3);
  assert.equal(evaluatePipeline(model, { values: 'stored' }).outputTimeNs, 3e7 / 16);
});

test('advice asks for no more threads than the consumer can use', () => {
  const { advice } = analyzePipeline(pipeline([node('Root', 0), parallelMap(20, 1)], { gapTimes: [5000] }));
  assert.deepEqual([advice[0].nodeId, advice[0].parallelism, advice[0].estimatedSpeedup], [2n, 4, 4]);
});

test('two equally slow stages are advised together, and get half of the pool each', () => {
  const { advice } = analyzePipeline(pipeline([node('Root', 0), parallelMap(16, 2), parallelMap(16, 2)]));
  assert.deepEqual(
    advice.map((item) => [item.nodeId, item.parallelism, item.estimatedSpeedup]),
    [
      [2n, 8, 1],
      [3n, 8, 4],
    ],
  );
});

test('readers that call no function do not need the pool, and a stage cannot outrun it', () => {
  const whatIf = { parallelism: { 1: 4 }, threadPoolSize: 2 };
  const read = (name) => analyzePipeline(interleave(Array(4).fill(node(name, 8)), 4), whatIf);
  assert.equal(read('TFRecord').elementsPerSecond, 500);
  assert.equal(read('Map').elementsPerSecond, 250);
  assert.equal(read('Map').stages[0].timeNs, 4e6);
});

test('computation gains only the cores that are idle', () => {
  const computing = (threads, cpuBudget) => {
    const model = pipeline([parallelMap(8, threads)], { optimizationParams: { cpuBudget } });
    return analyzePipeline(model).advice[0].estimatedSpeedupIfComputing;
  };
  assert.deepEqual([computing(1, 4), computing(2, 4), computing(8, 4), computing(2, 64)], [4, 2, 1, 8]);
});

test('advice covers what parallelism cannot fix', () => {
  const texts = (model) => analyzePipeline(model).advice.reduce((all, { text }) => `${all}\n${text}`, '');
  const parameters = ['cycle_length', 'parallelism'].map((name) => ({ name, value: 1 }));
  const full = { name: 'ParallelInterleaveV4', nodeClass: 2, parameters };
  assert.match(texts(interleave([node('TFRecord', 5)], 1, full)), /Raise cycle_length/);
  assert.match(texts(interleave([node('TFRecord', 5)], 1, { name: 'FlatMap' })), /num_parallel_reads/);
  assert.match(texts(pipeline([node('Filter', 5)])), /filter_parallelization/);
  assert.match(texts(pipeline([node('Generator', 5)])), /no setting speeds it up/);
  assert.match(texts(pipeline([parallelMap(5, 16)])), /private_threadpool_size = 32/);
  assert.match(texts(pipeline([parallelMap(5, 256, { max: 256 })])), /every thread/);
  assert.match(texts(interleave([node('Map', 1), node('Map', 1)], 2, { processingTime: 5e10 })), /opening readers/);
  assert.match(texts(pipeline([node('Map', 5)], { gapTimes: [5000] })), /prefetch.* 2\.0× slower/);
  assert.match(texts(pipeline([node('Map', 5, { numElements: 3 })])), /only 3/);
  assert.match(texts(pipeline([node('Map', 5)], { optimizationParams: { cpuBudget: 2 } })), /about 400 elements/);
});

test("a what-if inside one of an interleave's readers applies to all of them", () => {
  const { nodes } = analyzePipeline(interleave([node('Map', 8), node('Map', 8)], 2), { parallelism: { 4: 5 } });
  assert.deepEqual(
    nodes.map((node) => node.parallelism),
    [1, 1, 5, 5],
  );
});

test('after 30 seasoned inputs, a new one is blended with their mean', () => {
  const seasoned = Array.from({ length: 30 }, () => node('Map', 1));
  const fresh = node('Map', 0, { numElements: 1, processingTime: 9e6 });
  const total = (readers) => evaluatePipeline(interleave(readers, 31)).totalProcessingTimeNs;
  // The mean takes in the interleave's first input, which costs nothing.
  assertClose(total([...seasoned, fresh]), (30e6 + 0.75 * 9e6 + 0.25 * (30e6 / 31)) / 31);
  assertClose(total([fresh, ...seasoned]), 39e6 / 31);
});

test('bad options are refused, with the value', () => {
  const model = pipeline([node('Root', 0), node('Map', 10)]);
  const whatIf = (parallelism) => () => analyzePipeline(model, { parallelism });
  assert.throws(whatIf({ 9: 2 }), { name: 'KeyError', message: /no node 9/ });
  assert.throws(whatIf({ 1: 2 }), { name: 'ValueError', message: /node 1 is a Root/ });
  for (const threads of [0, -1, 1.5, NaN, Infinity]) {
    assert.throws(whatIf({ 2: threads }), { code: 'INVALID_PARALLELISM' });
  }
  for (const threadPoolSize of [0, 1.5, NaN, Infinity, '4']) {
    const expected = { code: 'INVALID_OPTIONS', message: /^threadPoolSize is .*whole number/ };
    assert.throws(() => analyzePipeline(model, { threadPoolSize }), expected);
  }
  assert.throws(() => evaluatePipeline(model, { values: 'now' }), { message: /"now"; expected one of stored/ });
  assert.throws(() => optimizePipeline(model, { ...unlimited, algorithm: 'BEST' }), { message: /"BEST"/ });
  const noRam = { algorithm: 'DEFAULT', cpuBudget: 1, ramBudget: NaN };
  assert.throws(() => optimizePipeline(model, noRam), { code: 'INVALID_OPTIONS', message: /^ramBudget is NaN/ });
});

test('what is not a tree of sound nodes is refused by every function', () => {
  const map = (inputs) => node('Map', 1, { inputs });
  const ladder = Array.from({ length: 200 }, (_, i) => map(i < 199 ? [i + 2, i + 2] : []));
  for (const [model, code, message] of [
    [pipeline([map([])], { output: 7 }), 'MISSING_OUTPUT', /output node 7/],
    [pipeline([map([5])]), 'DANGLING_INPUT', /node 1 reads from node 5/],
    [pipeline([map([1])]), 'CYCLE', /node 1 reads from node 1/],
    [pipeline([map([2]), map([3]), map([4]), map([2])]), 'CYCLE', /node 4 reads from node 2/],
    [pipeline([map([2, 3]), map([4]), map([4]), map([])]), 'SHARED_INPUT', /node 3 reads from node 4/],
    [pipeline(ladder), 'SHARED_INPUT', /node 1 reads from node 2/],
    [pipeline([node('Map', -1)]), 'INVALID_NODE', /processing_time -1000000000/],
    [pipeline([node('Map', 1, { ratio: NaN })]), 'INVALID_NODE', /ratio NaN/],
    [pipeline([node('M'.repeat(257), 1)]), 'INVALID_NODE', /more than 256 bytes/],
    [pipeline([parallelMap(1, NaN)]), 'INVALID_NODE', /parallelism/],
  ]) {
    const expected = { name: 'ValueError', code, message };
    assert.throws(() => evaluatePipeline(model), expected);
    assert.throws(() => optimizePipeline(model, { algorithm: 'DEFAULT', ...unlimited }), expected);
    assert.throws(() => analyzePipeline(model), expected);
  }
});

test('zero counters evaluate to zero, and have no bottleneck to name', () => {
  const model = pipeline(
    [node('Root', 0), parallelMap(0, 2, { tunable: true })].map((n) => ({ ...n, numElements: 0 })),
  );
  assert.equal(evaluatePipeline(model).outputTimeNs, 0);
  for (const algorithm of ALGORITHMS) assert.deepEqual(optimizePipeline(model, { algorithm, ...unlimited }).values, {});
  assert.throws(() => analyzePipeline(model), { code: 'NO_TIMINGS' });
});

test('ratios that overflow are refused rather than shown', () => {
  const batch = node('BatchV2', 1, { ratio: 1e200 });
  assert.throws(() => analyzePipeline(pipeline([batch, batch, batch])), { code: 'TIME_OVERFLOW' });
});

test('a chain of 100,000 nodes needs no stack', () => {
  const chain = Array.from({ length: 100_000 }, (_, i) => node('Map', i === 99_999 ? 2 : 1));
  const model = decodeModelProto(encodeModelProto(pipeline(chain)));
  assert.equal(evaluatePipeline(model).outputTimeNs, 100_001e6);
  assert.equal(optimizePipeline(model, { algorithm: 'HILL_CLIMB', ...unlimited }).outputTimeNs, 100_001e6);
  assert.deepEqual(analyzePipeline(model).bottleneck, { kind: 'node', nodeId: 100_000n });
});

test('a search with no maximum and no budget ends', () => {
  const model = pipeline([parallelMap(1, 1, { tunable: true, max: 2 ** 63 })]);
  for (const algorithm of ['MAX_PARALLELISM', 'STAGE_BASED']) {
    assert.throws(() => optimizePipeline(model, { algorithm, ...unlimited }), { code: 'SEARCH_TOO_LONG' });
  }
  model.nodes[1].bytesProduced = 1000 * 1000;
  const result = optimizePipeline(model, { algorithm: 'MAX_PARALLELISM', cpuBudget: 1, ramBudget: 50_000n });
  assert.deepEqual(result.values, { '1/parallelism': 50 });
});
