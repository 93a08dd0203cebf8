import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { create } from './logs-support.mjs';
import { ACCIDENT, mutationsOf, settings } from './property-support.mjs';
import { fixture, problemsOf } from './tables-support.mjs';

async function reader(t) {
  const logs = create(t);
  await logs.add({ path: 'run/t.csv', bytes: Buffer.from('step,a\n1,5\n') });
  return async (yaml) => {
    await logs.add({ path: 'run/hparams.yaml', bytes: Buffer.from(yaml) });
    return [await logs.hparams('run/t.csv'), await problemsOf(logs)];
  };
}

test('JSON is YAML, and reads as JSON.parse reads it', async (t) => {
  const read = await reader(t);
  const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 4, stringUnit: 'grapheme' }));
  const property = fc.asyncProperty(object, fc.nat(4), async (value, indent) => {
    const json = JSON.stringify(value, null, indent);
    assert.deepEqual(await read(json), [JSON.parse(json), []]);
  });
  await fc.assert(property, settings(0.2));
});

test('a damaged document gives plain data, or a problem in our own words', async (t) => {
  const read = await reader(t);
  const cases = JSON.parse(readFileSync(fixture('yaml/cases.json')));
  const python = readFileSync(fixture('tables/hparams.yaml'));
  const words = [
    '&id001 ',
    '*id001',
    '*id002',
    '!!set ',
    '!!python/object/apply:OrderedDict ',
    '"\\U',
    '\\x',
    '---',
    '- ',
    ': ',
  ];
  const pieces = fc.oneof(
    fc.constantFrom(...'\n \t-?:[]{},&*!|>\'"\\#%9', ...words),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const documents = fc.oneof(
    mutationsOf([python], pieces),
    mutationsOf(
      cases.map(({ yaml }) => Buffer.from(yaml)),
      pieces,
    ),
  );
  const property = fc.asyncProperty(documents, async (yaml) => {
    const [hparams, problems] = await read(yaml);
    assert.doesNotMatch(problems.join('\n'), ACCIDENT);
    if (problems.length > 0) assert.deepEqual(hparams, {});
    JSON.stringify(hparams, (_, value) => (assert.match(typeof value, /object|string|number|boolean/), value));
  });
  await fc.assert(property, settings(0.8, 300));
});
