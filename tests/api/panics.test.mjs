// A panic is a bug of ours, so no public call causes one. This one misuses a private binding.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

test('a panic throws its message and its place', async () => {
  const { logsCore } = await importSource('core/logs');
  const reader = new (logsCore().Reader)('events', { start: 0, aligned: true }, new Uint8Array());
  assert.throws(
    () => reader.space(2 ** 31),
    (error) => error instanceof WebAssembly.RuntimeError && /panicked at \S+\.rs:\d+:\d+:\n\w+/.test(error.message),
  );
});
