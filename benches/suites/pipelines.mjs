// tf.data snapshots: cost grows in line with size, and no shape of file takes more than a second.
import { time } from '../measure.mjs';

/** @type {typeof import('../../www/lib/pipelines.js')} */
const library = await import(new URL('../../dist/index.js', import.meta.url).href);
const { analyzePipeline, decodeModelProto, encodeModelProto, modelProtoFromJson, optimizePipeline } = library;

/**
 * A file of nodes 1 to `count`, every fourth a parallel map, each reading from the next unless `fields` says otherwise.
 * @param {number} count
 * @param {(id: number) => object} fields
 */
function snapshot(count, fields = () => ({}), output = 1) {
  const nodes = Array.from({ length: count }, (_, index) => {
    const id = index + 1;
    const kind = id % 4 ? { name: 'Map', nodeClass: 'KNOWN_RATIO' } : parallelMap(16);
    const counters = { numElements: 1000, processingTime: 1e6 * (1 + (id % 97)), bytesProduced: 1e6 };
    const inputs = id < count ? [id + 1] : [];
    return [id, { id, autotune: true, ratio: 1, inputs, ...kind, ...counters, ...fields(id) }];
  });
  return encodeModelProto(modelProtoFromJson({ nodes: Object.fromEntries(nodes), output }));
}

/** @param {number} max */
function parallelMap(max) {
  const parameters = [{ name: 'parallelism', value: 2, stateValue: 2, min: 1, max, tunable: true }];
  return { name: 'ParallelMapV2', nodeClass: 'ASYNC_KNOWN_RATIO', parameters };
}

/** @param {Uint8Array} bytes */
const analyze = (bytes) => analyzePipeline(decodeModelProto(bytes));

/**
 * Times `work`, which may end in one of the library's own errors.
 * @param {() => unknown} work
 */
function timeToAnswer(work) {
  return time(() => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof Error && error.name === 'ValueError')) throw error;
    }
  }, 3);
}

/** @param {import('../measure.mjs').Report} report */
export default async function (report) {
  const [small, large, deep] = [1000, 10_000, 100_000].map((count) => snapshot(count));
  await time(() => analyze(large));
  const peer = await time(() => analyze(small), 31);
  const ours = await time(() => analyze(large), 11);
  report({ work: 'Decode and analyse a pipeline of 10,000 nodes', ours, peerName: '1,000 nodes', peer, atMost: 13 });

  const hostile = {
    'a missing output node': snapshot(10_000, undefined, 0),
    'a dangling input': snapshot(10_000, (id) => ({ inputs: [id + 1] })),
    'a cycle of 10,000 nodes': snapshot(10_000, (id) => ({ inputs: [(id % 10_000) + 1] })),
    'a chain of 100,000 nodes': deep,
    'inputs shared along 2^9,999 paths': snapshot(10_000, (id) => ({ inputs: id < 10_000 ? [id + 1, id + 1] : [] })),
    'zero counters': snapshot(10_000, () => ({ numElements: 0, processingTime: 0 })),
    'truncated bytes': deep.subarray(0, -10),
  };
  for (const [shape, bytes] of Object.entries(hostile)) {
    report({ work: `Answer a pipeline with ${shape}`, ours: await timeToAnswer(() => analyze(bytes)), atMost: 1000 });
  }

  const searches = {
    'a chain of 100,000 nodes': deep,
    '1,000 parameters without a maximum': snapshot(1000, () => parallelMap(2 ** 63)),
    'one parameter without a maximum': snapshot(1, () => parallelMap(2 ** 63)),
  };
  for (const [shape, bytes] of Object.entries(searches)) {
    const model = decodeModelProto(bytes);
    const times = [];
    for (const algorithm of /** @type {const} */ (['MAX_PARALLELISM', 'GRADIENT_DESCENT', 'STAGE_BASED'])) {
      const options = { algorithm, cpuBudget: Infinity, ramBudget: Infinity };
      times.push(await timeToAnswer(() => optimizePipeline(model, options)));
    }
    report({ work: `Slowest optimiser on ${shape}`, ours: Math.max(...times), atMost: 1000 });
  }
}
