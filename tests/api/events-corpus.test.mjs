// Real event files against what TensorBoard's own loader reads from them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { corpus, open, range } from './logs-support.mjs';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const numbers = (list) => Array.from(list, Number);
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, v]) => [key, change(v)]));
const hashes = async (count, read) => (await Promise.all(range(count, read))).map(sha256);

function checkHistogram(flat, { count, min, max, numBuckets, buckets }) {
  assert.equal(flat.length, 3 * numBuckets);
  assert.deepEqual([flat[0] ?? null, flat.at(-2) ?? null], numBuckets ? numbers([min, max]) : [null, null]);
  const total = flat.reduce((sum, number, i) => (i % 3 === 2 ? sum + number : sum), 0);
  assert.ok(Math.abs(total - count) <= 1e-6 * count, `${total} values; expected ${count}`);
  if (buckets) assert.deepEqual(numbers(flat), numbers(buckets.flat()));
}

/** By the name that both the expected files and `Logs` use: the kind, and the check of one value. */
const KINDS = {
  scalars: ['scalar', (actual, expected) => assert.equal(actual, Number(expected))],
  histograms: ['histogram', checkHistogram],
  text: ['text', (actual, expected) => assert.deepEqual(actual, expected)],
  prCurves: [
    'prCurve',
    (actual, expected) => assert.deepEqual(mapValues(actual, numbers), mapValues(expected, numbers)),
  ],
  images: [
    'image',
    async ({ count, ...size }, expected, logs, ...at) =>
      assert.deepEqual({ ...size, sha256: await hashes(count, (i) => logs.image(...at, i)) }, expected),
  ],
  audio: [
    'audio',
    async ({ count }, expected, logs, ...at) =>
      assert.deepEqual({ sha256: await hashes(count, (i) => logs.audioClip(...at, i)) }, expected),
  ],
};

async function checkRun(logs, folder, run, expected) {
  const tags = await logs.tags(run);
  const ofKind = (wanted) => tags.filter(({ kind }) => kind === wanted);
  for (const [name, [kind, check]] of Object.entries(KINDS)) {
    const listed = ofKind(kind).map(({ tag }) => tag);
    assert.deepEqual(listed.sort(), Object.keys(expected[name] ?? {}).sort(), `${name} of ${run}`);
    for (const [tag, { steps, wallTimes, values }] of Object.entries(expected[name] ?? {})) {
      const series = await logs[name](run, tag);
      assert.deepEqual(numbers(series.steps), numbers(steps), `steps of ${run}, ${tag}`);
      assert.deepEqual(numbers(series.wallTimes), numbers(wallTimes), `wall times of ${run}, ${tag}`);
      assert.equal(series.values.length, values.length);
      for (const [i, value] of values.entries()) await check(series.values[i], value, logs, run, tag, i);
    }
  }
  const others = Object.fromEntries(ofKind('other').map(({ tag, plugin }) => [tag, plugin]));
  assert.deepEqual(others, expected.otherTags ?? {});
  assert.deepEqual(await logs.customScalars(run), expected.customScalars ?? []);
  // The expected files leave out hparams.yaml, which adds names of its own.
  const hparams = Object.entries(await logs.hparams(run));
  const fromYaml = ([name]) => existsSync(join(folder, run, 'hparams.yaml')) && !(name in (expected.hparams ?? {}));
  assert.deepEqual(Object.fromEntries(hparams.filter((entry) => !fromYaml(entry))), expected.hparams ?? {});
}

/** `faulty` has a part of the name of each file that is known to be cut or invalid. */
async function checkCase(t, folder, expectedFile, faulty = []) {
  const { runs, damage = [] } = JSON.parse(readFileSync(expectedFile, 'utf8'));
  const logs = await open(t, folder);
  assert.deepEqual((await logs.runs()).sort(), Object.keys(runs).sort());
  for (const [run, expected] of Object.entries(runs)) await checkRun(logs, folder, run, expected);

  const problems = (await logs.problems()).filter(({ kind }) => kind !== 'skipped');
  const unlisted = problems.filter(({ file }) => faulty.some((part) => file.includes(part)));
  assert.equal(unlisted.length, faulty.length);
  const found = problems.filter((p) => !unlisted.includes(p)).map(({ file, kind, offset }) => [file, kind, offset]);
  const made = damage.map(({ file, action, recordOffset }) => [
    file,
    action === 'cut' ? 'unfinished' : 'damage',
    recordOffset,
  ]);
  assert.deepEqual(found.sort(), made.sort());
}

const hasEvents = (folder) => readdirSync(folder, { recursive: true }).some((path) => path.includes('tfevents'));

for (const name of readdirSync(corpus('logs')).filter((name) => hasEvents(corpus(`logs/${name}`)))) {
  test(`${name} equals its expected file`, (t) =>
    checkCase(t, corpus(`logs/${name}`), corpus(`expected/${name}.json`)));
}

// Other people's logs are not part of the project.
const shared = join(
  process.env.TENSORPANE_SHARED ?? fileURLToPath(new URL('../../../shared', import.meta.url)),
  'corpus',
);
const skip = !existsSync(join(shared, 'public')) && 'the public corpus is not here; set TENSORPANE_SHARED';
const PUBLIC = {
  'hf-trainer': ['10-06-37'],
  julia: [],
  'pytorch-2021': [],
  'ray-tune': [],
  scala: ['train', 'train'],
  'tf1-2017': [],
};
for (const [name, faulty] of Object.entries(PUBLIC)) {
  test(`public ${name} equals its expected file`, { skip }, (t) =>
    checkCase(t, join(shared, 'public', name), join(shared, 'expected', `public-${name}.json`), faulty),
  );
}

for (const [name, run, count] of [
  ['edge-resumed', 'run', 8],
  ['pytorch-purge', 'once', 10],
  ['pytorch-purge', 'twice', 17],
  ['tf1-summary', 'train', 10],
]) {
  test(`${count} points of ${name}/${run} are superseded, and the rest never run backwards`, async (t) => {
    const { steps, superseded } = await (await open(t, corpus(`logs/${name}`))).scalars(run, 'loss');
    const kept = steps.filter((_, i) => !superseded[i]);
    assert.equal(steps.length - kept.length, count);
    assert.deepEqual(kept, kept.toSorted());
  });
}

test('equal steps are all kept', async (t) => {
  const { steps, superseded } = await (await open(t, corpus('logs/edge-repeated-step'))).scalars('run', 'twice');
  assert.deepEqual([steps.join(), superseded.includes(1)], ['0,0,1,1,2,2,3,3', false]);
});

test('files that are not logs are listed as skipped', async (t) => {
  const problems = await (await open(t, corpus('logs/edge-unrelated-files'))).problems();
  assert.deepEqual(problems.map(({ kind, file }) => `${kind} ${file}`).sort(), [
    'skipped data/train.tfrecord',
    'skipped run/checkpoint',
    'skipped run/ckpt-1.data-00000-of-00001',
    'skipped run/ckpt-1.index',
    'skipped run/notes.txt',
  ]);
});
