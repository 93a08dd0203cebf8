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
