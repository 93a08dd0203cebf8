// Tables that real tools wrote.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { corpus, open } from './logs-support.mjs';
import { fixture, load, problemsOf, scalarsOf } from './tables-support.mjs';

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, v]) => [key, change(v)]));

async function checkCase(t, folder, expectedFile) {
  const { runs } = JSON.parse(readFileSync(expectedFile, 'utf8'));
  const logs = await open(t, folder);
  const pairs = ({ steps, values }) => steps.map((step, i) => [step, Number(values[i])]);
  assert.deepEqual(
    await scalarsOf(logs),
    mapValues(runs, ({ scalars }) => mapValues(scalars, pairs)),
  );
  for (const [run, { scalars, hparams = {} }] of Object.entries(runs)) {
    assert.deepEqual(await logs.hparams(run), hparams);
    assert.ok((await logs.scalars(run, Object.keys(scalars)[0])).wallTimes.every(Number.isNaN));
  }
  assert.deepEqual(await problemsOf(logs), []);
}

for (const name of readdirSync(corpus('logs')).filter((name) => /-(csv|jsonl|state)$/.test(name))) {
  test(`corpus: ${name}`, (t) => checkCase(t, corpus(`logs/${name}`), corpus(`expected/${name}.json`)));
}

const shared = join(
  process.env.TENSORPANE_SHARED ?? fileURLToPath(new URL('../../../shared', import.meta.url)),
  'corpus',
);
const skip = !existsSync(join(shared, 'public')) && 'the public corpus is not here; set TENSORPANE_SHARED';

for (const name of ['ray-tune-csv', 'yolo-csv']) {
  test(`public corpus: ${name}`, { skip }, (t) =>
    checkCase(t, join(shared, 'public', name), join(shared, 'expected', `public-${name}.json`)),
  );
}

test('pandas, NumPy and DuckDB write the same numbers in many forms', async () => {
  const { runs, problems } = await load(fixture('tables'));
  const steps = [0, 1000, 2000, 3000];
  const expected = { loss: steps.map((step, i) => [step, 2 ** -i]), acc: steps.map((step, i) => [step, i / 4]) };
  const files = readdirSync(fixture('tables')).filter((name) => !/\.(py|yaml)$/.test(name));
  assert.deepEqual(runs, Object.fromEntries(files.map((name) => [name, expected])));
  assert.deepEqual(problems, ['skipped make.py: not a log, by its name']);
});

test("hparams.yaml gives Python's objects as the values that they stand for", async (t) => {
  const logs = await open(t, fixture('tables'));
  assert.deepEqual(await logs.hparams('numpy.csv'), {
    activation: 'collections.Counter',
    args: { layers: [64, 32], rate: 1e-5 },
    classes: ['cat'],
    config: { depth: 2 },
    data: '/data/digits',
    graph: { child: { parent: null, size: 3 } },
    mode: 'fast',
    numpy: [0.001, 0.5, -7, 3, true],
    ordered: { b: 1, a: 2 },
    shifted: -2.5,
  });
});
