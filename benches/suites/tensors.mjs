// The tensor library through its public API, so every figure includes crossing into wasm and back.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { python, time } from '../measure.mjs';

/** @typedef {typeof import('../../www/lib/tensors.js')} Library */
/** @typedef {import('../measure.mjs').Report} Report */
/** @typedef {import('../../www/lib/tensors.js').TensorLike} TensorLike */

const REPEATS = 11;

/** Uniform in [0, 1), and the same on every run. */
function generator(seed = 1) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/**
 * Times a Python peer on the same arrays. `setup` sees them as variables, and defines `work` and `check`.
 * @param {Library} library
 * @param {Record<string, TensorLike>} arrays
 * @param {string} setup
 * @param {{ repeats?: number, setting?: string }} [options]
 */
function peer({ writeNpy }, arrays, setup, { repeats = REPEATS, setting } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorpane-bench-'));
  const program = `
import pathlib, statistics, sys, timeit
import numpy as np
globals().update({file.stem: np.load(file) for file in pathlib.Path(sys.argv[1]).iterdir()})
${setup}
check(work())
print(1000 * statistics.median(timeit.repeat(work, number=1, repeat=${repeats})))`;
  try {
    for (const [name, array] of Object.entries(arrays)) writeFileSync(join(folder, `${name}.npy`), writeNpy(array));
    const output = python(program, [folder], setting);
    return output === undefined || output === 'unavailable' ? undefined : Number(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * The same sums as a careful author would write them: dense typed arrays, then the occupied cells.
 * @param {Record<'nodes' | 'entries' | 'buckets', Int32Array> & Record<'gradients' | 'hessians', Float32Array>} batch
 * @param {number} maxSplits
 * @param {number} features
 * @param {number} numBuckets
 */
function plainAggregate({ nodes, gradients, hessians, entries, buckets }, maxSplits, features, numBuckets) {
  const stride = numBuckets + 1;
  const occupied = new Uint8Array(maxSplits * features * stride);
  const sums = new Float32Array(2 * occupied.length);
  for (let i = 0, entry = 0; i < nodes.length; i++) {
    const gradient = gradients[i];
    const hessian = hessians[i];
    for (let feature = 0, first = nodes[i] * features * stride; feature < features; feature++, first += stride) {
      const present = entry < buckets.length && entries[2 * entry] === i && entries[2 * entry + 1] === feature;
      const cell = first + (present ? buckets[entry++] : numBuckets);
      occupied[cell] = 1;
      sums[2 * cell] += gradient;
      sums[2 * cell + 1] += hessian;
    }
  }
  let count = 0;
  for (let cell = 0; cell < occupied.length; cell++) count += 2 * occupied[cell];
  const [indices, values] = [new Int32Array(4 * count), new Float32Array(count)];
  for (let cell = 0, row = 0; cell < occupied.length; cell++) {
    for (let statistic = 0; statistic < 2 * occupied[cell]; statistic++, row++) {
      indices[4 * row] = cell / stride / features;
      indices[4 * row + 1] = ((cell / stride) | 0) % features;
      indices[4 * row + 2] = cell % stride;
      indices[4 * row + 3] = statistic;
      values[row] = sums[2 * cell + statistic];
    }
  }
  return { indices, values };
}

/** @type {(library: Library, report: Report) => Promise<void>} */
async function aggregation(library, report) {
  const [instances, features, maxSplits, numBuckets] = [100_000, 100, 32, 64];
  const random = generator();
  const pairs = [];
  for (let i = 0; i < instances; i++) for (let f = 0; f < features; f++) if (random() < 0.1) pairs.push(i, f);
  const batch = {
    nodes: Int32Array.from({ length: instances }, () => random() * maxSplits),
    gradients: Float32Array.from({ length: instances }, () => random() - 0.5),
    hessians: Float32Array.from({ length: instances }, random),
    entries: Int32Array.from(pairs),
    buckets: Int32Array.from({ length: pairs.length / 2 }, () => random() * numBuckets),
  };
  const tensors = {
    nodeIds: batch.nodes,
    gradients: library.tensor(batch.gradients, { shape: [instances, 1] }),
    hessians: library.tensor(batch.hessians, { shape: [instances, 1] }),
    featureIndices: library.tensor(batch.entries, { shape: [batch.buckets.length, 2] }),
    featureValues: batch.buckets,
    featureShape: Int32Array.of(instances, features),
  };
  const aggregate = () => library.boostedTreesSparseAggregateStats({ ...tensors, maxSplits, numBuckets });
  const loop = () => plainAggregate(batch, maxSplits, features, numBuckets);
  const { indices, values } = aggregate();
  assert.deepEqual({ indices: indices.data, values: values.data }, loop());

  const work = 'Sparse aggregation, 100,000 × 100, 10% present, 32 nodes, 64 buckets';
  const ours = await time(aggregate, REPEATS);
  report({ work, ours, peerName: 'a plain typed-array loop', peer: await time(loop, REPEATS), atLeast: 1 });
  const setup = `
import tensorflow as tf
if not tf.__version__.startswith('2.8.'):
    print('unavailable')
    sys.exit()
inputs = dict(node_ids=nodeIds, gradients=gradients, hessians=hessians, feature_indices=featureIndices,
              feature_values=featureValues, feature_shape=featureShape)
inputs = {name: tf.constant(value) for name, value in inputs.items()}
def work(): return tf.raw_ops.BoostedTreesSparseAggregateStats(**inputs, max_splits=${maxSplits}, num_buckets=${numBuckets})
def check(result): assert np.array_equal(result[0], indices) and result[1].numpy().tobytes() == values.tobytes()`;
  const kernel = peer(library, { ...tensors, indices, values }, setup, {
    repeats: 3,
    setting: 'TENSORPANE_TF28_PYTHON',
  });
  report({ work, ours, peerName: "TensorFlow 2.8's kernel", peer: kernel, atLeast: 50 });
}

/** @type {(library: Library, report: Report) => Promise<void>} */
async function meanAbsoluteError(library, report) {
  const random = generator();
  const x = new Float32Array(10_000_000).map(random);
  const y = x.map((value) => value + (random() - 0.5) / 100);
  const setup = `
def work(): return np.abs(np.subtract(x, y, dtype=np.float64)).mean()
def check(result): assert abs(result / expected - 1) < 1e-9`;
  report({
    work: '`meanAbsoluteError`, 10 million float32',
    ours: await time(() => library.meanAbsoluteError(x, y), REPEATS),
    peerName: 'NumPy in float64',
    peer: peer(library, { x, y, expected: library.meanAbsoluteError(x, y) }, setup),
    atLeast: 1.5,
  });
}

/** @type {(library: Library, report: Report) => Promise<void>} */
async function stacking({ tensor, toStackedTensor }, report) {
  const random = generator();
  const elements = Array.from({ length: 10_000 }, () =>
    tensor(new Float32Array(32 * 32).map(random), { dtype: 'float32', shape: [32, 32] }),
  );
  const copy = () => {
    const data = new Float32Array(elements.length * 32 * 32);
    for (let i = 0; i < elements.length; i++) data.set(elements[i].data, i * 32 * 32);
    return data;
  };
  for (const [source, stack] of Object.entries({
    'an array': () => toStackedTensor(elements),
    'an iterator': () => toStackedTensor(elements.values()),
  })) {
    assert.deepEqual(stack().data, copy());
    report({
      work: `Stacking 10,000 elements of 32 × 32 from ${source}`,
      ours: await time(stack, REPEATS),
      peerName: 'a plain JavaScript copy',
      peer: await time(copy, REPEATS),
      atMost: 2,
    });
  }
}

/** @param {Report} report */
export default async (report) => {
  const library = await import(new URL('../../dist/index.js', import.meta.url).href);
  for (const benchmark of [aggregation, meanAbsoluteError, stacking]) await benchmark(library, report);
};
