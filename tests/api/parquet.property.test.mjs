import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import fc from 'fast-check';
import { createLogs } from '../../dist/index.js';
import { written } from './parquet-support.mjs';
import { ACCIDENT, mutationsOf, settings } from './property-support.mjs';
import { scalarsOf } from './tables-support.mjs';

const NAMES = ['duckdb/long', 'duckdb/wide', 'polars/shuffled', 'pyarrow/none', 'pyarrow/version-2', 'pyarrow/lz4'];
const SAMPLES = NAMES.map((name) => readFileSync(written(`${name}.parquet`)));

const logs = createLogs();
after(() => logs.close());

test('any damage to a Parquet file gives points or a problem in our own words', async () => {
  const pieces = fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 2 }), fc.constant([255, 255, 255, 255, 7]));
  const property = fc.asyncProperty(mutationsOf(SAMPLES, pieces), async (bytes) => {
    await logs.add([{ path: 'a.parquet', bytes }]);
    const runs = await scalarsOf(logs);
    const problems = await logs.problems();
    assert.ok(Object.keys(runs).length + problems.length > 0);
    for (const { message } of problems) assert.doesNotMatch(message, ACCIDENT);
    await logs.remove((await logs.sources())[0]);
  });
  await fc.assert(property, settings(1, 300));
});
