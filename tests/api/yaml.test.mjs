import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openLogs } from '../../dist/node.js';

/** Opens each document as the `hparams.yaml` of a run of its own, named `N/metrics.csv`. */
async function open(t, documents) {
  const file = (path, text) => ({ path, bytes: Buffer.from(text) });
  const logs = await openLogs(
    documents.flatMap((yaml, i) => [file(`${i}/hparams.yaml`, yaml), file(`${i}/metrics.csv`, 'step,loss\n0,1\n')]),
  );
  t.after(() => logs.close());
  return logs;
}

test('hparams.yaml reads as PyYAML wrote it, in every style', async (t) => {
  const cases = JSON.parse(readFileSync(new URL('../fixtures/yaml/cases.json', import.meta.url)));
  const logs = await open(
    t,
    cases.map(({ yaml }) => yaml),
  );
  assert.deepEqual(await logs.problems(), []);
  for (const [i, { yaml, value }] of cases.entries())
    assert.deepEqual(await logs.hparams(`${i}/metrics.csv`), value, yaml);
});

test("Python's objects are kept as plain data", async (t) => {
  const logs = await open(t, [
    `act: !!python/name:torch.nn.ReLU ''
root: !!python/object/apply:pathlib.PosixPath
- /
- data
args: &id001 !!python/object:argparse.Namespace
  rate: 1.0e-05
again: *id001
clip: -.inf
`,
  ]);
  const args = { rate: 1e-5 };
  const expected = { act: 'torch.nn.ReLU', root: '/data', args, again: args, clip: -Infinity };
  assert.deepEqual(await logs.hparams('0/metrics.csv'), expected);
});

test('a document that cannot be read is a problem of its file, and the run stays', async (t) => {
  const doubling = Array.from({ length: 40 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}]`).join('\n');
  const cases = [
    ['a: 1\nb: "open\n', /line 2: a quote is not closed/],
    ['a: 1\nnot a pair\n', /line 2: expected a key/],
    ['a: [1, 2\n', /expected "," or "]"/],
    ['a: b: c\n', /line 1: unexpected ": c"/],
    ['a: 1\n---\nb: 2\n', /line 2: unexpected "---"/],
    ['a: [*loop]\n', /\*loop has no anchor/],
    [`a: ${'['.repeat(50_000)}`, /nested more than/],
    [`k0: &k0 1\n${doubling}`, /more than 100000 values/],
    [`a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(100)}]`, /more than 8 MiB of text/],
    ['a: "C:\\xyz"\n', /line 1: "\\xyz" is not a valid escape/],
    ['- 1\n', /not a map/],
  ];
  const logs = await open(
    t,
    cases.map(([yaml]) => yaml),
  );
  const problems = await logs.problems();
  for (const [i, [, message]] of cases.entries())
    assert.match(problems.find(({ file }) => file === `${i}/hparams.yaml`).message, message);
  assert.equal((await logs.runs()).length, cases.length);
});

test('what people type reads as PyYAML loads it', async (t) => {
  const cases = JSON.parse(readFileSync(new URL('../fixtures/yaml/scalars.json', import.meta.url)));
  const logs = await open(
    t,
    cases.map(({ yaml }) => yaml),
  );
  assert.deepEqual(await logs.problems(), []);
  for (const [i, { yaml, value }] of cases.entries())
    assert.deepEqual(await logs.hparams(`${i}/metrics.csv`), value, yaml);
});

test('unlike in PyYAML, 1e-3 is a number, a date is text, and an object does not contain itself', async (t) => {
  const logs = await open(t, ['lr: 1e-3\nsteps: 1.5e3\nday: 2024-01-02\nnode: &node\n  parent: *node\nagain: *node\n']);
  const node = { parent: null };
  assert.deepEqual(await logs.hparams('0/metrics.csv'), {
    lr: 0.001,
    steps: 1500,
    day: '2024-01-02',
    node,
    again: node,
  });
});

test('hparams.yaml may be UTF-16, with or without a mark', async (t) => {
  const encoded = ['\ufeffname: é😀\n', 'name: é😀\n'].map((text) => Buffer.from(text, 'utf16le'));
  const documents = [...encoded, ...encoded.map((bytes) => Buffer.from(bytes).swap16())];
  const logs = await open(t, documents);
  for (const i of documents.keys()) assert.deepEqual(await logs.hparams(`${i}/metrics.csv`), { name: 'é😀' });
});

test('a problem names the line where its cause starts, whoever words it', async (t) => {
  const logs = await open(t, ['a: 1\nb: "open\nc: 2\nd: 3\n', 'a: 1\nnot a pair\nb: 2\n', 'a: 1\nb: &x &y 2\n']);
  assert.deepEqual(
    (await logs.problems()).map(({ message }) => message.replace('its hyperparameters cannot be read: ', '')),
    [
      'line 2: a quote is not closed',
      'line 2: expected a key and a colon',
      'line 2: duplication of an anchor property',
    ],
  );
});

test('a tuple as a key is joined by commas, with a tuple inside it left out', async (t) => {
  // PyYAML's dump of {((1, 2), 3): 4, (5, 6): 7}.
  const yaml = '? !!python/tuple\n- !!python/tuple\n  - 1\n  - 2\n- 3\n: 4\n? !!python/tuple\n- 5\n- 6\n: 7\n';
  const logs = await open(t, [yaml]);
  assert.deepEqual(await logs.hparams('0/metrics.csv'), { '…,3': 4, '5,6': 7 });
});
