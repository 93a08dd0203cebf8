// Real snapshots from two cores, on TensorFlow's default pool unless the name gives another, against their measured rates.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { analyzePipeline, decodeModelProto, optimizePipeline } from '../../dist/index.js';

const read = (file) => readFileSync(new URL(`../fixtures/pipelines/default-pool/${file}`, import.meta.url));
const rates = JSON.parse(read('elements-per-second.json'));
const measured = (name) => rates[`${name}.pb`];
const load = (name) => decodeModelProto(read(`${name}.pb`));
const analyze = (name, options) => analyzePipeline(load(name), options);

function assertWithin35(estimated, actual) {
  assert.ok(Math.abs(estimated / actual - 1) < 0.35, `${estimated} against ${actual}`);
}

const CULPRITS = {
  map_sequential: 'Map',
  map_16_calls: 'ParallelMapV2',
  map_16_calls_pool_16: 'ParallelMapV2',
  interleave_sequential: 'Map',
  interleave_8_calls: 'Map',
  interleave_8_calls_pool_16: 'Map',
  interleave_short_files: 'Map',
  fused_map_autotune: 'MapAndBatch',
  fused_map_8_calls_pool_8: 'MapAndBatch',
  two_maps: 'ParallelMapV2 #3',
  map_under_parallel_map: 'ParallelMapV2',
  map_under_3_calls_pool_16: 'Map',
  generator_under_parallel_map: 'ParallelMapV2',
  unbounded_map: 'ParallelMapV2 #3',
};

for (const [name, culprit] of Object.entries(CULPRITS)) {
  test(`${name}: the rate and the culprit`, () => {
    const options = name === 'interleave_8_calls_pool_16' ? { threadPoolSize: 16 } : {};
    const { elementsPerSecond, verdict, threadPool } = analyze(name, options);
    assertWithin35(elementsPerSecond, measured(name));
    assert.ok(verdict.startsWith(`${culprit} `), verdict);
    assert.equal(threadPool.size, Number(/pool_(\d+)$/.exec(name)?.[1] ?? 2));
  });
}

test('a what-if gives what was measured after that change', () => {
  for (const [before, options, after] of [
    ['map_sequential', { parallelism: { 5: 16 } }, 'map_16_calls'],
    ['map_sequential', { parallelism: { 5: 16 }, threadPoolSize: 16 }, 'map_16_calls_pool_16'],
    ['interleave_sequential', { parallelism: { 3: 8 } }, 'interleave_8_calls'],
    ['interleave_8_calls', { threadPoolSize: 16 }, 'interleave_8_calls_pool_16'],
    ['fused_map_autotune', { threadPoolSize: 8 }, 'fused_map_8_calls_pool_8'],
  ]) {
    assertWithin35(analyze(before, options).elementsPerSecond, measured(after));
  }
});

test('each step of the advice promises what was measured after it', () => {
  for (const [before, ...steps] of [
    ['map_sequential', 'map_16_calls', 'map_16_calls_pool_16'],
    ['map_16_calls', 'map_16_calls_pool_16'],
    ['interleave_sequential', 'interleave_8_calls', 'interleave_8_calls_pool_16'],
    ['interleave_8_calls', 'interleave_8_calls_pool_16'],
  ]) {
    const changes = analyze(before).advice.filter((item) => item.estimatedSpeedup);
    assert.equal(changes.length, steps.length);
    changes.forEach((item, i) => assertWithin35(item.estimatedSpeedup, measured(steps[i]) / measured(before)));
    assert.equal(changes.at(-1).threadPoolSize, 16);
    assert.deepEqual(changes.at(-1).code.split('\n'), [
      'options = tf.data.Options()',
      'options.threading.private_threadpool_size = 16',
      'dataset = dataset.with_options(options)',
    ]);
  }
});

test('the headline has the gain for waiting and for computing', () => {
  assert.match(analyze('map_sequential').verdict, /16× as fast if the work waits.* 2\.0× if it computes on 2 cores/);
  assert.match(analyze('map_16_calls').verdict, /8\.0× as fast if the work waits.* no faster if it computes/);
});

test('a training step of 20 ms is not blamed for a full pool', () => {
  const model = { ...load('map_16_calls'), gapTimes: [20_000n] };
  assert.deepEqual(analyzePipeline(model).bottleneck, { kind: 'node', nodeId: 5n });
  assert.deepEqual(analyzePipeline(model, { threadPoolSize: 16 }).bottleneck, { kind: 'consumer' });
});

test('an assumed pool is stated until it is given', () => {
  const statement = (analysis) => [analysis.threadPool.source, /assume 2 threads/.test(analysis.advice.at(-1).text)];
  assert.deepEqual(statement(analyze('interleave_8_calls')), ['assumed', true]);
  assert.deepEqual(statement(analyze('interleave_8_calls', { threadPoolSize: 2 })), ['given', false]);
  assert.deepEqual(statement(analyze('map_16_calls')), ['snapshot', false]);
});

test('a map with threads of its own is not sent to the pool', () => {
  const [first, ...rest] = analyze('unbounded_map').advice;
  assert.equal(first.nodeId, 3n);
  assert.ok(rest.every((item) => !item.threadPoolSize));
});

test("an optimiser's rate is capped by the pool too", () => {
  const options = { algorithm: 'DEFAULT', cpuBudget: 2, ramBudget: 2 ** 30 };
  const rate = (threadPoolSize) =>
    optimizePipeline(load('map_16_calls'), { ...options, threadPoolSize }).elementsPerSecond;
  assertWithin35(rate(), measured('map_16_calls'));
  assertWithin35(rate(16), measured('map_16_calls_pool_16'));
});
