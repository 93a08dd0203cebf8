import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { create } from './logs-support.mjs';
import { ACCIDENT, mutationsOf, settings } from './property-support.mjs';
import { importSource } from './source-support.mjs';
import { fixture, problemsOf } from './tables-support.mjs';

const source = await importSource('engine/hparams/secrets', 'engine/hparams/text-table', 'cli/cleaned-settings');
const { mentionsSecret, tableHparams, toYaml, withoutSecrets } = source;

async function reader(t, name = 'hparams.yaml') {
  const logs = create(t);
  await logs.add({ path: 'run/t.csv', bytes: Buffer.from('step,a\n1,5\n') });
  return async (yaml) => {
    await logs.add({ path: `run/${name}`, bytes: Buffer.from(yaml) });
    return [await logs.hparams('run/t.csv'), await problemsOf(logs)];
  };
}

test('JSON is YAML, and reads as JSON.parse reads it', async (t) => {
  const read = await reader(t);
  const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 4, stringUnit: 'grapheme' }));
  const property = fc.asyncProperty(object, fc.nat(4), async (value, indent) => {
    const json = JSON.stringify(value, null, indent);
    fc.pre(!mentionsSecret(json));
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
  await fc.assert(property, settings(0.2, 300));
});

const maps = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }));

test('config.json reads as JSON.parse reads it, and so do the values that the command sends for it', async (t) => {
  const [readJson, readSent] = [await reader(t, 'config.json'), await reader(t, 'cleaned-settings.yaml')];
  const property = fc.asyncProperty(maps, fc.nat(4), async (value, indent) => {
    const json = JSON.stringify({ ...value, seed: 1 }, null, indent);
    fc.pre(!mentionsSecret(json));
    assert.deepEqual(await readJson(json), [JSON.parse(json), []]);
    assert.deepEqual(await readSent(toYaml(JSON.parse(json))), [JSON.parse(json), []]);
  });
  await fc.assert(property, settings(0.2));
});

test('the problem of a damaged settings file quotes none of it', async (t) => {
  const samples = {
    'config.json': '{"zq": {"zq": ["zq", NaN, -Infinity]},\n"zq2": "zq\\"zq"}',
    'config.yaml': 'zq: &zq\n  zq: [zq, "zq"]\nzq2: *zq\nzq3: !zq zq\n',
  };
  const pieces = fc.constantFrom(...'\n \t-?:[]{},&*!|>\'"\\#%', 'zq', 'NaN', '---');
  for (const [name, sample] of Object.entries(samples)) {
    const read = await reader(t, name);
    const property = fc.asyncProperty(mutationsOf([Buffer.from(sample)], pieces), async (text) => {
      const [, problems] = await read(text);
      assert.doesNotMatch(problems.join('\n'), ACCIDENT);
      assert.doesNotMatch(problems.join('\n'), /zq/);
    });
    await fc.assert(property, settings(0.1, 150));
  }
});

test('a secret is left out wherever it lies', () => {
  const name = fc.constantFrom('api_key', 'apiKey', 'HF_TOKEN', 'password', 'client-secret', 'credentials');
  const planted = fc.oneof(
    name.map((key) => ({ [key]: 'hunter2' })),
    name.map((key) => `https://host/path?a=1&${key}=hunter2`),
    name.map((key) => ['train.py', `--${key}`, 'hunter2']),
    fc.constant('s3://me:hunter2@bucket/path'),
  );
  const wrap = (inner, [map, key]) => (key === null ? [map, inner] : { ...map, [key]: inner });
  const property = fc.property(planted, fc.array(fc.tuple(maps, fc.option(fc.string()))), (secret, layers) => {
    assert.doesNotMatch(JSON.stringify(withoutSecrets({ top: layers.reduce(wrap, secret) })), /hunter2/);
  });
  fc.assert(property, settings(0.1));
});

test('a damaged text table gives plain values', () => {
  const sample = Buffer.from('|param|value|\n|-|-|\n|lr|1e-05|\n|cuda|True|\n|url|a://b:c@d?key=e|');
  const pieces = fc.constantFrom(...'|\n\r-: =', '__proto__', 'None');
  const property = fc.property(mutationsOf([sample], pieces), (text) => {
    const hparams = tableHparams({ shape: [1], strings: [text.toString()] });
    assert.equal(Object.getPrototypeOf(hparams), Object.prototype);
    for (const value of Object.values(hparams)) assert.ok(value === null || typeof value !== 'object');
  });
  fc.assert(property, settings(0.1));
});
