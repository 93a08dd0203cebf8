// What the Compare panel makes of files when the user chooses nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { unzipSync } from 'fflate';
import { filesOf, layouts } from './compare-support.mjs';
import { importSource } from './source-support.mjs';

const modules = ['sources', 'roles', 'tasks'].map((name) => `panels/compare/${name}`);
const { candidatesFor, compare, doubtOf, findSource, guessLabels, guessRoles, listSources, rank } = await importSource(
  ...modules,
);

const byPath = (a, b) => a.path.localeCompare(b.path, 'en', { numeric: true });

function attachment(path, bytes) {
  const isArchive = path.endsWith('.npz') && bytes?.length > 4;
  const arrays = isArchive ? Object.keys(unzipSync(bytes)).map((name) => name.slice(0, -4)) : [];
  return { path, kind: path.slice(-3), arrays, size: bytes?.length ?? 0, version: '' };
}

function opened(layout, prefix) {
  const files = new Map(Object.entries(filesOf(layout)).map(([path, bytes]) => [prefix + path, bytes]));
  const sources = listSources(Array.from(files, ([path, bytes]) => attachment(path, bytes)).sort(byPath));
  const roles = guessRoles(sources, {});
  const question = {
    ...roles,
    labels: guessLabels(sources, roles),
    answers: [],
    inOrder: false,
    metric: 'meanAbsoluteError',
  };
  return { sources, question, context: { read: async (path) => files.get(path), version: () => layout } };
}

function assertClose(found, expected) {
  assert.deepEqual(Object.keys(found).sort(), Object.keys(expected).sort());
  for (const [name, value] of Object.entries(expected)) {
    assert.ok(Math.abs(found[name] - value) < 1e-12, `${name}: ${found[name]} is not ${value}`);
  }
}

for (const [layout, { errors, accuracy = {}, asks, answer, warns, candidates, precision }] of Object.entries(layouts)) {
  test(`${layout} gives NumPy's figures`, async () => {
    // The name of the folder that holds everything says nothing about either side.
    for (const prefix of ['', `int8_${layout}/`]) {
      const { sources, question, context } = opened(layout, prefix);
      assert.equal(doubtOf(question.candidate, question.reference), undefined);
      let found = await compare(context, question);
      assert.equal(found.orderQuestion ? 'order' : found.questions.at(0)?.wants, asks);
      if (asks) {
        assert.deepEqual(
          found.outputs.filter((output) => !found.orderQuestion || output.accuracy),
          [],
        );
        const answers = found.questions.map((asked) => ({ ...asked.answer, ...answer }));
        found = await compare(context, { ...question, answers, inOrder: asks === 'order' });
      }
      const { outputs, warnings } = found;
      assertClose(Object.fromEntries(outputs.map(({ name, figures }) => [name, figures.meanAbsoluteError])), errors);
      const labelled = outputs.filter((output) => output.accuracy);
      assert.deepEqual(Object.fromEntries(labelled.map((output) => [output.name, output.accuracy])), accuracy);
      assert.deepEqual(
        warnings.map((text) => (text.includes(warns) ? warns : text)),
        warns ? [warns] : [],
      );
      if (precision) assert.equal(outputs[0].precision, precision);

      const listed = candidatesFor(sources, question.candidate, question.reference);
      assert.equal(listed.length, candidates ? Object.keys(candidates).length : 1);
      if (!candidates) continue;
      const standings = await rank(context, listed, question);
      const rows = standings.map(({ id, worst }) => [id.slice(prefix.length), worst.figures.meanAbsoluteError]);
      assertClose(Object.fromEntries(rows), candidates);
    }
  });
}

test('the tolerance follows the precision and not the errors, and the worst output leads', async () => {
  const { question, context } = opened('embedding-beside-logits', '');
  const { outputs, detail } = await compare(context, question);
  // The logits have noise of 0.5, and the embedding is only rounded.
  const verdicts = outputs.map(({ name, precision, passed }) => [name, precision, passed]);
  assert.deepEqual(verdicts, [
    ['logits', 'float16', 0],
    ['embedding', 'float16', 12],
  ]);
  assert.equal(detail.name, 'logits');
  assert.equal((await compare(context, { ...question, precision: 'float32' })).outputs[1].passed, 0);
  // Earlier views with a threshold left the first output unnamed.
  assert.equal((await compare(context, { ...question, threshold: 1 })).detail.name, 'embedding');
});

const sourcesOf = (paths, reading) =>
  listSources(
    paths
      .split(' ')
      .map((path) => attachment(path))
      .sort(byPath),
    reading,
  );

test('names that say too little leave a doubt, or a side to be added', () => {
  const cases = {
    'start_logits.npy end_logits.npy': ['start_logits.npy', 'end_logits.npy', 'pair'],
    'boxes_fp32.npy logits_int8.npy': ['logits_int8.npy', 'boxes_fp32.npy', 'pair'],
    'a/out.npy b/out.npy': ['b/out.npy', 'a/out.npy', 'roles'],
    'float/0.npy float/1.npy': [undefined, 'float/', undefined],
    'float/logits.npy float/boxes.npy': [undefined, 'float/', undefined],
    'float/0.npy float/1.npy int8/0.npy': ['int8/', 'float/', undefined],
    'boxes.npy logits.npy boxes_int8.npy logits_int8.npy': ['*_int8.npy', '*.npy', undefined],
    'boxes_fp32.npy logits_fp32.npy logits_int8.npy': ['logits_int8.npy', 'logits_fp32.npy', undefined],
    'int8.npy fp16.npy': ['int8.npy', 'fp16.npy', undefined],
  };
  for (const [paths, expected] of Object.entries(cases)) {
    const { candidate, reference } = guessRoles(sourcesOf(paths), {});
    assert.deepEqual([candidate?.title, reference?.title, candidate && doubtOf(candidate, reference)], expected, paths);
  }
});

test('a candidate with an original of its own is left to it', () => {
  const sources = sourcesOf('a/fp32.npy a/int8.npy a/fp16.npy b/fp32.npy b/int8.npy');
  const { candidate, reference } = guessRoles(sources, {});
  assert.deepEqual(
    candidatesFor(sources, candidate, reference).map(({ id }) => id),
    ['a/fp16.npy', 'a/int8.npy'],
  );
});

test('the user can say what each file is, and stored choices outlast new files', () => {
  const paths = 'float/cat.npy float/dog.npy int8/cat.npy int8/dog.npy';
  assert.deepEqual(
    sourcesOf(paths, 'samples')[0].members.map(({ sample }) => sample),
    ['cat', 'dog'],
  );
  assert.equal(findSource(sourcesOf(paths), 'int8/dog.npy').members.length, 1);
  const flat = 'b_fp32.npy c_fp32.npy b_int8.npy c_int8.npy';
  const { id } = guessRoles(sourcesOf(flat), {}).candidate;
  assert.equal(findSource(sourcesOf(`${flat} a_int8.npy`), id).members.length, 3);
});
