import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crc32, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { createLogs } from '../../dist/index.js';
import { fixture } from './cli-support.mjs';
import { ACCIDENT, settings } from './property-support.mjs';
import { askerOf, everyRequest, filesOf } from './site-support.mjs';

const FILES = filesOf(fixture('manifests/version-2/site'));
const MANIFEST = JSON.parse(FILES['manifest.json']);
const [, place, offset, length] = MANIFEST.index;
const INDEX = gunzipSync(FILES[MANIFEST.files[place].path].subarray(offset, offset + length)).toString();

/** The keys that lead to each value. */
const placesIn = (value, path = []) =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, item]) => [[...path, key], ...placesIn(item, [...path, key])])
    : [];

const edit = fc.tuple(
  fc.noBias(fc.constantFrom(...placesIn(JSON.parse(INDEX)))),
  fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.nat(5), fc.constantFrom(undefined, -1, 2 ** 32, 1e308, 'scalar', 'image')),
);

/** The site with another index, whose checksum is right. */
function edited([path, value]) {
  const index = JSON.parse(INDEX);
  path.slice(0, -1).reduce((outer, key) => outer[key], index)[path.at(-1)] = value;
  const bytes = gzipSync(JSON.stringify(index));
  const file = { path: `data/${'0'.repeat(20)}.bin`, size: bytes.length };
  const manifest = {
    ...MANIFEST,
    index: [crc32(bytes), MANIFEST.files.length, 0, bytes.length],
    files: [...MANIFEST.files, file],
  };
  const files = { ...FILES, [file.path]: bytes, 'manifest.json': Buffer.from(JSON.stringify(manifest)) };
  return Object.entries(files).map(([path, bytes]) => ({ path, bytes }));
}

test("any site's index opens, or is refused in our own words", async () => {
  const property = fc.asyncProperty(edit, async (change) => {
    const logs = createLogs();
    await logs.add(edited(change));
    const ask = (request) =>
      askerOf(logs)(request).catch(({ message, code }) => {
        assert.ok(code && code !== 'INTERNAL' && !ACCIDENT.test(message), message);
        return { values: [] };
      });
    for await (const request of everyRequest(ask))
      if (request.tag !== 'loss' && request.lines?.[0].tag !== 'loss') await ask(request);
    for (const { message } of await logs.problems()) assert.doesNotMatch(message, ACCIDENT);
    await logs.close();
  });
  await fc.assert(property, settings(1, 40));
});
