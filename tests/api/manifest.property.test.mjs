import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createLogs } from '../../dist/index.js';
import { ACCIDENT, settings } from './property-support.mjs';
import { scalarsOf } from './tables-support.mjs';
import { ranged } from './urls-support.mjs';

const TABLE = Buffer.from('step,a\n1,5\n');
const ADDRESS = 'http://127.0.0.1/manifest.json';

const any = fc.jsonValue({ maxDepth: 2 });
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 8 }, { arbitrary: any, weight: 1 });
const part = fc.constantFrom(
  'a',
  '/',
  '..',
  '%',
  '#',
  ':',
  '\\',
  '[',
  '\ud800',
  '.csv',
  'tfevents',
  'hparams.yaml',
  '__proto__',
);
const path = fc.array(part, { minLength: 1, maxLength: 5 }).map((parts) => parts.join(''));
const flag = mostly(fc.boolean());
const file = fc.record(
  {
    path: mostly(path),
    size: mostly(fc.constantFrom(TABLE.length, 0, 2 ** 53 - 1)),
    url: mostly(path),
    modified: any,
    direct: flag,
    loose: flag,
  },
  { requiredKeys: ['path', 'size'] },
);
const problem = fc.record({ kind: mostly(fc.constant('skipped')), file: mostly(path), message: mostly(fc.string()) });
const manifest = fc.record(
  {
    files: mostly(fc.array(mostly(file), { maxLength: 3 })),
    version: mostly(fc.constant(1)),
    name: any,
    interval: any,
    stepColumn: any,
    problems: mostly(fc.array(mostly(problem))),
  },
  { requiredKeys: ['files'] },
);

test('any manifest opens, or is refused in our own words', async (t) => {
  // A made-up manifest can name any address. With no Worker, the main entry reads in this thread, and so
  // through this `fetch`, which never opens a connection.
  assert.equal(typeof Worker, 'undefined');
  let text;
  t.mock.method(globalThis, 'fetch', async (url, { headers }) => {
    const reply = ranged(url === ADDRESS ? Buffer.from(text) : TABLE, headers?.Range.match(/\d+/g).map(Number));
    return new Response(reply.body, reply);
  });
  const property = fc.asyncProperty(manifest, async (fields) => {
    text = JSON.stringify({ format: 'tensorpane-manifest', ...fields });
    const logs = createLogs();
    await logs.add(ADDRESS).catch(({ code }) => assert.match(code, /^(BAD_MANIFEST|NEWER_FORMAT)$/));
    await logs.refresh();
    for (const tags of Object.values(await scalarsOf(logs))) assert.deepEqual(tags.a ?? [[1, 5]], [[1, 5]]);
    for (const { kind, file, message } of await logs.problems()) {
      assert.match(kind, /^(damage|unfinished|skipped|error)$/);
      assert.equal(typeof file, 'string');
      assert.doesNotMatch(message, ACCIDENT);
    }
    await logs.close();
    fetch.mock.resetCalls();
  });
  await fc.assert(property, settings());
});
