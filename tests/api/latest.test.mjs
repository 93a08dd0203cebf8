// How the viewer's elements ask their questions.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as settled } from 'node:timers/promises';
import { importSource } from './source-support.mjs';

const { Latest } = await importSource('viewer/ui/latest');

/** `asked` holds each question that was sent, with the means to settle it. */
function connected() {
  const latest = new Latest({ addController() {}, requestUpdate() {} });
  latest.hostConnected();
  const asked = [];
  const ask = (key) =>
    latest.ask([key], (signal) => new Promise((resolve, reject) => asked.push({ key, signal, resolve, reject })));
  return { latest, asked, ask };
}

test('questions asked while one is in flight collapse into the last, and its answer is still shown', async () => {
  const { latest, asked, ask } = connected();
  for (const key of [1, 2, 3]) ask(key);
  assert.deepEqual([asked.length, asked[0].signal.aborted], [1, false]);
  asked[0].resolve('one');
  await settled();
  assert.deepEqual([latest.value, latest.pending, asked.map(({ key }) => key)], ['one', true, [1, 3]]);
  asked[1].reject(new Error('no three'));
  await settled();
  assert.deepEqual([latest.value, latest.error, latest.pending], [undefined, 'no three', false]);
});

test('forgetting aborts the question, and a late answer is dropped', async () => {
  const { latest, asked, ask } = connected();
  ask(1);
  ask(2);
  latest.forget();
  assert.equal(asked[0].signal.aborted, true);
  asked[0].resolve('one');
  await settled();
  assert.deepEqual([latest.value, latest.pending, asked.length], [undefined, false, 1]);
});

test('an element that is removed aborts its question without an error, and asks again only once it is back', async () => {
  const { latest, asked, ask } = connected();
  ask(1);
  latest.hostDisconnected();
  asked[0].reject(asked[0].signal.reason);
  ask(1);
  await settled();
  assert.deepEqual([asked[0].signal.aborted, latest.error, asked.length], [true, undefined, 1]);
  latest.hostConnected();
  ask(1);
  asked[1].resolve('one');
  await settled();
  latest.hostDisconnected();
  latest.hostConnected();
  ask(1);
  assert.deepEqual([latest.value, asked.length], ['one', 2]);
});
