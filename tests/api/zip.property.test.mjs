import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { create } from './logs-support.mjs';
import { ACCIDENT, mutationsOf, settings } from './property-support.mjs';
import { fixture, problemsOf, scalarsOf } from './tables-support.mjs';

async function replace(logs, bytes) {
  await logs.add({ path: 'logs.zip', bytes: new Uint8Array() });
  await logs.add({ path: 'logs.zip', bytes });
}

test('an archive that fflate wrote gives each of its tables', async (t) => {
  const logs = create(t);
  const folder = fc.string({ unit: 'grapheme', minLength: 1 }).map((name) => `run ${name.replace(/[/\\]/g, '-')}`);
  const entry = fc.record({ folder, value: fc.integer(), level: fc.constantFrom(0, 6), comment: fc.string() });
  const entries = fc.uniqueArray(entry, { minLength: 1, selector: ({ folder }) => folder });
  const property = fc.asyncProperty(entries, async (list) => {
    const byPath = (make) => Object.fromEntries(list.map((item) => [`${item.folder}/t.csv`, make(item)]));
    const extra = { 9: Uint8Array.of(1, 0, 0) };
    await replace(
      logs,
      zipSync(byPath(({ value, level, comment }) => [Buffer.from(`step,a\n1,${value}\n`), { level, comment, extra }])),
    );
    assert.deepEqual(
      await scalarsOf(logs),
      byPath(({ value }) => ({ a: [[1, value]] })),
    );
  });
  await fc.assert(property, settings(0.2, 30));
});

test('a damaged archive gives no wrong number, and says so if a run is lost', async (t) => {
  const logs = create(t);
  const samples = ['streamed', 'zip64', 'edge-resumed'].map((name) => readFileSync(fixture(`archives/${name}.zip`)));
  const seriesOf = async () => Object.values(await scalarsOf(logs)).flatMap(Object.values);
  const known = new Set();
  for (const sample of samples) {
    await replace(logs, sample);
    for (const point of (await seriesOf()).flat()) known.add(String(point));
  }
  const wide = fc.constantFrom([255, 255, 255, 255], [0, 0, 0, 0], [255, 255, 255, 127]);
  const pieces = fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 4 }), wide);
  const property = fc.asyncProperty(mutationsOf(samples, pieces), async (bytes) => {
    await replace(logs, bytes);
    const [series, problems] = [await seriesOf(), await problemsOf(logs)];
    assert.doesNotMatch(problems.join('\n'), ACCIDENT);
    assert.ok(series.flat().every((point) => known.has(String(point))));
    assert.ok(series.length + problems.length > 0);
  });
  await fc.assert(property, settings(0.8));
});
