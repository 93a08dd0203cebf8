// A panic is a bug of ours, so no public call causes one. This one misuses a private binding.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

test('a panic throws its message and its place, and cleaning up does not hide them', async () => {
  const { logsCore, release } = await importSource('core/logs', 'core/release');
  const options = { file: { path: 'events', direct: true }, start: 0, aligned: true };
  const reader = new (logsCore().Reader)('events', options, new Uint8Array());
  function misuse() {
    try {
      reader.space(2 ** 31);
    } finally {
      release(reader);
    }
  }
  assert.throws(misuse, { name: 'RuntimeError', message: /panicked at \S+\.rs:\d+:\d+:\ncapacity overflow/ });
});
