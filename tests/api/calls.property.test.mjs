// Whatever is sent to the command's route for calls, it answers or refuses, and keeps its logs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { logsOf } from './cli-support.mjs';
import { open } from './logs-support.mjs';
import { ACCIDENT, mutationsOf, settings } from './property-support.mjs';
import { BUILD, overHttp, post, remote } from './remote-support.mjs';

const { connectionOf, decodeFrames, decodeValue, encodeFrame, encodeValue } = remote;

const plain = fc.anything({
  withBigInt: true,
  withMap: true,
  withSet: true,
  withTypedArray: true,
  key: fc.constantFrom('a', '$', 'of', '1'),
});

test('plain data crosses unchanged, however the stream is cut', async () => {
  const property = fc.asyncProperty(fc.array(plain), fc.integer({ min: 1, max: 300 }), async (values, size) => {
    const bytes = Buffer.concat(values.map(encodeFrame));
    async function* chunks() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
    const decoded = [];
    for await (const value of decodeFrames(chunks())) decoded.push(value);
    assert.deepEqual(decoded, values);
  });
  await fc.assert(property, settings(0.1));
  const named = JSON.parse('{"__proto__":{"a":1}}');
  assert.deepEqual(Object.entries(decodeValue(encodeValue(named))), [['__proto__', { a: 1 }]]);
});

async function served(t) {
  const logs = await open(t, logsOf('tf2-summary'));
  const [run] = await logs.runs();
  const tags = await logs.tags(run);
  const tagOf = (wanted) => tags.find(({ kind }) => kind === wanted)?.tag ?? '';
  const [scalar, image] = [tagOf('scalar'), tagOf('image')];
  const lines = [
    { run, tag: scalar },
    { runs: [run, { run, repeat: 0 }], tag: scalar },
  ];
  const media = { type: 'media', kind: 'image', run, tag: image, index: 0, sample: 0, step: 0 };
  const options = { x: { tag: scalar }, smoothing: 0.5, range: [0, 9], pixels: 9, band: 'std' };
  const series = [
    { run, repeat: { index: 0, name: 'r' }, tag: image, kind: 'image', media: [[media, new Uint8Array(2)]] },
  ];
  const requests = [
    { type: 'curves', lines, options, sketch: { columns: 9, rows: 9, yMin: 0 } },
    { type: 'summarize', lines, options: { center: 'median' } },
    { type: 'scores', lines, options: { of: 'min' } },
    { type: 'scalars', run: { run, repeat: 'joined' }, tag: scalar },
    { type: 'distribution', run, tag: tagOf('histogram'), bins: 3, everyPoint: true },
    { type: 'facts', runs: [run] },
    { type: 'attachment', path: 'a.npy' },
    { type: 'packStart', runs: [run] },
    { type: 'packSeries', series },
    { type: 'packEnd', note: '{}' },
    { type: 'task', panel: 'a', name: 'b', args: [] },
    media,
  ];
  const points = await logs.scalars(run, scalar);
  const expectUnharmed = async () => {
    assert.deepEqual(await logs.scalars(run, scalar), points);
    assert.deepEqual(
      (await logs.problems()).filter(({ file }) => file === 'store'),
      [],
    );
  };
  return { requests, expectUnharmed, ...(await overHttp(t, connectionOf(logs).backend)) };
}

/** The path of every value within `value`. */
function pathsIn(value, path = []) {
  const isLeaf = typeof value !== 'object' || ArrayBuffer.isView(value);
  return isLeaf ? [] : Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

function replaced(value, [key, ...rest], by) {
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: rest.length > 0 ? replaced(value[key], rest, by) : by });
}

const envelopeOf = (request) => ({
  build: BUILD,
  tab: 'a',
  call: { action: 'queries', queries: [{ request, has: '' }] },
});

async function expectClearAnswer(url, bytes) {
  const { status, text, answers } = await post(url, deflateSync(bytes));
  assert.ok([200, 400, 409].includes(status), `${status} ${text}`);
  for (const message of [text, ...answers.map(({ error }) => error?.message ?? '')])
    assert.doesNotMatch(message, ACCIDENT);
}

test('a call with any value in any place gets a clear answer', async (t) => {
  const { url, requests, expectUnharmed } = await served(t);
  const odd = fc.constantFrom(
    null,
    undefined,
    -1,
    0.5,
    2 ** 32,
    1e308,
    NaN,
    '',
    '\ud800',
    'scalar',
    'other',
    [],
    [[]],
    [null],
    {},
    1n,
    { toString: 1 },
  );
  const places = requests.map(envelopeOf).flatMap((envelope) => pathsIn(envelope).map((path) => [envelope, path]));
  const property = fc.asyncProperty(
    fc.noBias(fc.constantFrom(...places)),
    fc.oneof(odd, odd, plain),
    ([envelope, path], by) => expectClearAnswer(url, encodeValue(replaced(envelope, path, by))),
  );
  await fc.assert(property, settings(0.6, 300));
  await expectUnharmed();
});

test('damaged bytes get a clear answer', async (t) => {
  const { url, requests, expectUnharmed } = await served(t);
  const samples = requests.map((request) => Buffer.from(encodeValue(envelopeOf(request))));
  const pieces = fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 4 }), fc.constantFrom('9', '-', '{"$":"Map"}', '['));
  await fc.assert(
    fc.asyncProperty(mutationsOf(samples, pieces), (bytes) => expectClearAnswer(url, bytes)),
    settings(0.3),
  );
  await expectUnharmed();
});
