// Whatever becomes of a database, its WAL or Trackio's inbox, the logs open, and say in our own words what is wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { contents, create } from './logs-support.mjs';
import { ACCIDENT, settings } from './property-support.mjs';
import { filesIn, storeOf } from './trackers-support.mjs';

const TARGETS = [
  ['mlflow-2.16-sqlite', /\.db$/],
  ['trackio-0.5', /\.db$/],
  ['trackio-0.47', /\.db(-wal)?$/],
  ['trackio-0.47-inbox', /\.jsonl$/],
  ['wandb-0.32', /\.table\.json$/],
  ['dvclive-3.49', /metrics\.json$/],
];

/** Most of a database is empty, so an edit goes near a byte that is not zero. */
function edited(bytes, edits) {
  const copy = Buffer.from(bytes);
  const used = [...bytes.keys()].filter((at) => bytes[at] !== 0);
  for (const [place, piece] of edits)
    copy.set(piece.subarray(0, copy.length - used[place % used.length]), used[place % used.length]);
  return copy;
}

const piece = fc.oneof(
  fc.uint8Array({ minLength: 1, maxLength: 4 }),
  fc.constantFrom('null', '[]', '"', '{}').map(Buffer.from),
);
const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), piece), { minLength: 1, maxLength: 30 });

for (const [name, pattern] of TARGETS) {
  test(`${name} with changed bytes`, async (t) => {
    const files = Object.entries(filesIn(storeOf(name)));
    const logs = create(t);
    const opens = async (changes) => {
      await logs.add(
        files.map(([path, bytes]) => ({ path, bytes: pattern.test(path) ? edited(bytes, changes) : bytes })),
      );
      const { problems } = await contents(logs);
      // SQLite's own word for damage is among those of an accident.
      for (const { message } of problems) assert.doesNotMatch(message.replace('malformed', ''), ACCIDENT);
      for (const source of await logs.sources()) await logs.remove(source);
      assert.deepEqual(await logs.runs(), []);
    };
    await fc.assert(fc.asyncProperty(edits, opens), settings(1 / TARGETS.length, 12));
  });
}
