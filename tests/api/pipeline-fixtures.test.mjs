// Real snapshots against what TensorFlow 2.22.0 computed and measured for them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import {
  analyzePipeline,
  decodeModelProto,
  encodeModelProto,
  evaluatePipeline,
  modelProtoFromJson,
  modelProtoToJson,
  optimizePipeline,
} from '../../dist/index.js';

const folder = new URL('../fixtures/pipelines/', import.meta.url);
const names = readdirSync(folder).flatMap((file) => (file.endsWith('.pb') ? [file.slice(0, -3)] : []));

const camel = (key) => (key.includes('/') ? key : key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));

function assertClose(actual, expected, path) {
  if (typeof expected === 'object') {
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).map(camel).sort(), path);
    for (const key in expected) assertClose(actual[camel(key)], expected[key], `${path}.${key}`);
  } else if (typeof expected === 'string') {
    assert.equal(actual, camel(expected), path);
  } else {
    assert.ok(Math.abs(Number(actual) - expected) <= 1e-9 * Math.abs(expected), `${path}: ${actual} ≠ ${expected}`);
  }
}

function assertNear(predicted, measured, factor) {
  assert.ok(predicted < measured * factor && predicted > measured / factor, `${predicted} against ${measured}`);
}

const withoutZeros = (values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value !== 0));

test('all 15 snapshots are there', () => assert.equal(names.length, 15));

for (const name of names) {
  describe(name, () => {
    const bytes = readFileSync(new URL(`${name}.pb`, folder));
    const { message, oracle, planted, measured, fix, run } = JSON.parse(readFileSync(new URL(`${name}.json`, folder)));
    const model = decodeModelProto(bytes);

    test('converts to and from canonical JSON and bytes', () => {
      assert.deepEqual(modelProtoToJson(model), message);
      assert.deepEqual(modelProtoFromJson(message), model);
      assert.deepEqual(decodeModelProto(encodeModelProto(model)), model);
      assert.equal(encodeModelProto(model).length, bytes.length);
    });

    test("gives TensorFlow's numbers", () => {
      for (const expected of oracle.evaluations) {
        const options = { values: camel(expected.values), consumerTimeNs: expected.consumer_time_ns };
        const actual = evaluatePipeline(model, options);
        assertClose(
          { ...actual, gradients: withoutZeros(actual.gradients) },
          { ...expected, gradients: withoutZeros(expected.gradients) },
          expected.values,
        );
      }
    });

    test("replays TensorFlow's 12 optimiser runs", () => {
      assert.equal(oracle.optimisations.length, 12);
      for (const { algorithm, cpu_budget, ram_budget, values, written, ...numbers } of oracle.optimisations) {
        const options = { algorithm, cpuBudget: cpu_budget, ramBudget: ram_budget };
        const actual = optimizePipeline(model, options);
        const run = JSON.stringify(options);
        assert.deepEqual(actual.values, values, run);
        assert.deepEqual(actual.written.toSorted(), written.toSorted(), run);
        for (const key in numbers) assertClose(actual[camel(key)], numbers[key], `${run} ${key}`);
        if (algorithm === 'MAX_PARALLELISM') {
          assert.deepEqual(optimizePipeline(model, { ...options, algorithm: 'DEFAULT' }), actual);
        }
      }
    });

    test('names the planted bottleneck and predicts the measured throughput', () => {
      const { bottleneck, verdict, elementsPerSecond, nodes } = analyzePipeline(model);
      assert.equal(bottleneck.kind, planted.kind);
      assert.ok(verdict.startsWith(planted.node_name ?? 'The consumer'), verdict);
      assertNear(elementsPerSecond, measured.elements_per_second, 1.11);
      assertNear(
        nodes.reduce((sum, node) => sum + node.timeShare, 0),
        1,
        1 + 1e-9,
      );
      if (planted.kind === 'node') {
        assert.ok(planted.node_ids.includes(Number(bottleneck.nodeId)));
        const heaviest = nodes.reduce((a, b) => (b.timeShare > a.timeShare ? b : a));
        assert.ok(planted.node_ids.includes(Number(heaviest.nodeId)));
      }
    });

    test('advises the change that was measured to help, and predicts its effect', () => {
      // The pool that ran, which a snapshot without a parallel map does not show.
      const threadPoolSize = run.threads;
      const { advice, elementsPerSecond } = analyzePipeline(model, { threadPoolSize });
      if (planted.change_node_id) assert.equal(advice[0].nodeId, BigInt(planted.change_node_id));
      if (!fix) {
        for (const item of advice) assert.ok((item.estimatedSpeedupIfComputing ?? 1) < 1.01, item.text);
        return;
      }
      const change = { [planted.change_node_id]: fix.parallelism };
      const fixed = analyzePipeline(model, { parallelism: change, threadPoolSize });
      // The filter and the map before it take turns, where the model has them overlap.
      assertNear(fixed.elementsPerSecond, fix.measured.elements_per_second, name === 'selective_filter' ? 1.6 : 1.1);

      assert.ok(advice[0].parallelism);
      const parallelism = {};
      for (const item of advice.filter((item) => item.parallelism)) {
        assert.ok(item.text.includes(`num_parallel_calls=${item.parallelism}`), item.text);
        parallelism[item.nodeId] = item.parallelism;
        const rate = analyzePipeline(model, { parallelism, threadPoolSize }).elementsPerSecond;
        assertNear(item.estimatedSpeedup, rate / elementsPerSecond, 1 + 1e-9);
      }
    });
  });
}
