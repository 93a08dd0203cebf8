// Values that cannot be kept cost no others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { create, event, field, openRuns, points } from './logs-support.mjs';
import { jsonLines, problemsOf, scalarsOf } from './tables-support.mjs';

test('an appended name over the limit costs only its own values', async (t) => {
  const logs = create(t);
  for (const step of [0, 1]) await logs.append('run', step, { ['x'.repeat(5000)]: 1, loss: step });
  assert.deepEqual([...(await logs.scalars('run', 'loss')).values], [0, 1]);
  assert.deepEqual(Object.keys((await scalarsOf(logs)).run), ['loss']);
  const problem = `skipped run: more than 4096 bytes in a name; skipped the values of "${'x'.repeat(60)}…"`;
  assert.deepEqual(await problemsOf(logs), [problem]);
});

test('two appended numbers that flatten to one tag are reported once, and the later is kept', async (t) => {
  const logs = create(t);
  for (const step of [0, 1]) await logs.append('run', step, { 'a/b': 1, 'a/c': 3, a: { b: 2, c: 3 } });
  assert.deepEqual([...(await logs.scalars('run', 'a/b')).values], [2, 2]);
  const problem = 'the appended "a/b" has two values, once nested keys are joined by "/"; the later is kept';
  assert.deepEqual(await problemsOf(logs), [`skipped run: ${problem}`]);
});

test('so are two in a JSON record', async (t) => {
  const logs = create(t);
  const rows = [0, 1].map((step) => ({ step, 'a/b': 1, 'a/c': 3, a: { b: 2, c: 3 } }));
  await logs.add([{ path: 'run.jsonl', bytes: Buffer.from(jsonLines(rows)) }]);
  const [run] = Object.keys(await scalarsOf(logs));
  assert.deepEqual([...(await logs.scalars(run, 'a/b')).values], [2, 2]);
  const messages = (await logs.problems()).map(({ message }) => message);
  assert.deepEqual(messages, [
    'line 1: column "a/b" has two values in one record, once nested keys are joined by "/"; the later is kept',
  ]);
});

test('an intact record or value that does not decode is placed by its steps', async (t) => {
  const run = [points('loss', [[3, 1]]), event(4, 1, [0xff]), event(5, 1, field(1, [0xff])), points('loss', [[6, 1]])];
  const messages = (await (await openRuns(t, { run })).problems()).map(({ message }) => message);
  assert.deepEqual(messages, [
    'a record is intact but is not an event; skipped it, between steps 3 and 6',
    'a summary value does not decode; skipped it, at step 5',
  ]);
});
