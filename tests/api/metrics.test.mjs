import assert from 'node:assert/strict';
import { test } from 'node:test';
import { extractAndRewrapMetrics, flattenMetrics, groupTags, tensor } from '../../dist/index.js';
import { cases, checkCase, decode } from './tensor-support.mjs';

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && !value.dtype;

/** As nested Maps. `order` lists the keys of those maps whose order a JavaScript object cannot keep. */
function toMaps(value, order = [], path = []) {
  if (!isMap(value)) return value;
  const keys = order.find(([at]) => String(at) === String(path))?.[1] ?? Object.keys(value);
  return new Map(keys.map((key) => [key, toMaps(value[key], order, [...path, key])]));
}

const inOrder = (value) => (value instanceof Map ? Array.from(value, ([key, item]) => [key, inOrder(item)]) : value);

test("rewrap matches TensorFlow Federated's on plain objects", () => {
  for (const vector of cases('rewrap.json'))
    checkCase(vector, ({ metrics, path }) => extractAndRewrapMetrics(metrics, { path }));
});

test("rewrap matches TensorFlow Federated's on Maps, key order included", () => {
  for (const { name, input, output, error, keyOrder } of cases('rewrap.json')) {
    const run = () => extractAndRewrapMetrics(toMaps(decode(input.metrics), keyOrder?.input), { path: input.path });
    if (error) assert.throws(run, { name: error }, name);
    else assert.deepEqual(inOrder(run()), inOrder(toMaps(decode(output), keyOrder?.output)), name);
  }
});

test('rewrap says where a path ends, and refuses one that is not a list of strings', () => {
  const metrics = { a: { b: 1, c: 2 } };
  assert.throws(() => extractAndRewrapMetrics(metrics, { path: ['a', 'x'] }), { message: /"a\/x".*\[b, c\]/ });
  for (const path of ['a/b', [1], undefined])
    assert.throws(() => extractAndRewrapMetrics(metrics, { path }), { name: 'TypeError', code: 'NOT_STRINGS' });
});

test('flattenMetrics joins keys, keeps leaves as they are, and drops empty maps', () => {
  const [weights, list] = [tensor([1, 2]), [3]];
  const flat = flattenMetrics({ a: { b: 1, none: {}, c: new Map([['d', weights]]) }, list, '': { '': null } });
  assert.deepEqual([...flat.keys()], ['a/b', 'a/c/d', 'list', '/']);
  [1, weights, list, null].forEach((leaf, i) => assert.equal([...flat.values()][i], leaf));
});

test('flattenMetrics refuses a cycle, and what is not a map', () => {
  const loop = {};
  loop.again = loop;
  assert.throws(() => flattenMetrics(loop), { name: 'ValueError', code: 'LIMIT' });
  assert.throws(() => flattenMetrics([1]), { name: 'TypeError', code: 'NOT_A_MAP' });
});

test('groupTags groups by first segment, in natural order', () => {
  const tags = ['l10/w', 'loss', 'l2/w10', '/odd', 'l2/w9', '__proto__/x', 'loss', 'l2/a/b'];
  assert.deepEqual(
    [...groupTags(tags)],
    [
      ['', ['/odd', 'loss']],
      ['__proto__', ['__proto__/x']],
      ['l2', ['l2/a/b', 'l2/w9', 'l2/w10']],
      ['l10', ['l10/w']],
    ],
  );
  assert.throws(() => groupTags('loss'), { name: 'TypeError' });
});
