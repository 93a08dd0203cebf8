// The binary and JSON forms of a snapshot. Expected bytes are worked out from protobuf's encoding guide.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  analyzePipeline,
  decodeModelProto,
  encodeModelProto,
  modelProtoFromJson,
  modelProtoToJson,
} from '../../dist/index.js';

const read = (file) => readFileSync(new URL(`../fixtures/pipelines/${file}`, import.meta.url));
const hex = (text) => Uint8Array.from(Buffer.from(text.replaceAll(' ', ''), 'hex'));
const random = { seed: 4, numRuns: 200 };

test('every field has its number and type, including those that TensorFlow leaves empty', () => {
  const parameter = '0a0170 11000000000000f03f 190000000000000040 210000000000000840 29000000000000f07f 3001';
  const node =
    `0807 12014e 1801 2004 2805 3006 3807 4008 4809 5001 5a29${parameter} 61000000000000e03f 680d 72020809 7806` +
    '8101000000000000f87f 8901000000000000f0bf';
  const params = '0804 1002 1803 21000000000000f03f';
  const bytes = hex(`0a69 0807 1265${node} 1007 18ffffffffffffffff7f 2a0f${params} 320affffffffffffffffff01 3a02c3a9`);
  const json = {
    nodes: {
      7: {
        id: '7',
        name: 'N',
        autotune: true,
        bufferedBytes: '4',
        bufferedElements: '5',
        bytesConsumed: '6',
        bytesProduced: '7',
        numElements: '8',
        processingTime: '9',
        recordMetrics: true,
        parameters: [{ name: 'p', value: 1, stateValue: 2, min: 3, max: 'Infinity', tunable: true }],
        inputProcessingTimeSum: 0.5,
        inputProcessingTimeCount: '13',
        inputs: ['8', '9'],
        nodeClass: 'ASYNC_UNKNOWN_RATIO',
        ratio: 'NaN',
        memoryRatio: -1,
      },
    },
    output: '7',
    idCounter: '9223372036854775807',
    optimizationParams: { algorithm: 'STAGE_BASED', cpuBudget: '2', ramBudget: '3', modelInputTime: 1 },
    gapTimes: ['18446744073709551615'],
    datasetName: 'é',
  };
  assert.deepEqual(modelProtoToJson(decodeModelProto(bytes)), json);
  assert.deepEqual(encodeModelProto(modelProtoFromJson(json)), bytes);
});

test('unknown fields are skipped and unknown enum numbers are kept', () => {
  const model = decodeModelProto(hex('0a0b 0801 1207 7863 a2060200ff 2001 2a020809 9d0600000000 9b06 0801 9c06'));
  const json = { nodes: { 1: { nodeClass: 99 } }, optimizationParams: { algorithm: 9 } };
  assert.deepEqual(modelProtoToJson(model), json);
  assert.deepEqual(modelProtoFromJson({ ...json, futureField: [1] }), model);
});

test('an empty message has every default, and no optimisation parameters', () => {
  const empty = { nodes: {}, output: 0n, idCounter: 0n, gapTimes: [], datasetName: '' };
  assert.deepEqual(decodeModelProto(new Uint8Array()), empty);
  assert.deepEqual(modelProtoToJson(empty), {});
  assert.deepEqual(modelProtoToJson(decodeModelProto(hex('2a00'))), { optimizationParams: {} });
});

test('any model survives both formats', () => {
  const record = (fields) => fc.record(fields, { noNullPrototype: true });
  const int64 = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
  const double = fc.double().filter((value) => !Object.is(value, -0));
  const name = fc.string({ unit: 'binary' });
  const node = record({
    name,
    numElements: int64,
    inputs: fc.array(int64),
    nodeClass: fc.integer(),
    ratio: double,
    parameters: fc.array(record({ name, max: double, tunable: fc.boolean() }), { maxLength: 2 }),
  });
  const models = record({
    nodes: fc.dictionary(int64.map(String), node, { maxKeys: 3 }),
    output: int64,
    gapTimes: fc.array(fc.bigInt(0n, 2n ** 64n - 1n)),
  });
  const survives = (fields) => {
    const model = modelProtoFromJson(fields);
    assert.deepEqual([model.output, model.gapTimes], [fields.output, fields.gapTimes]);
    assert.deepEqual(decodeModelProto(encodeModelProto(model)), model);
    assert.deepEqual(modelProtoFromJson(JSON.stringify(modelProtoToJson(model))), model);
  };
  fc.assert(fc.property(models, survives), random);
});

test('JSON is read as people save it', () => {
  const model = decodeModelProto(read('unbatch.pb'));
  const text = JSON.stringify(JSON.parse(read('unbatch.json')).message, null, 2);
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  const saved = [
    Buffer.from(`\n${text}`),
    Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`),
    utf16(`\uFEFF${text}`),
    utf16(`\uFEFF${text}`).swap16(),
    utf16(text),
    utf16(text).swap16(),
    Buffer.from(text.replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, '_$&').toLowerCase())),
    Buffer.from(text.replace(/"(\d+)"(?!:)/g, '$1')),
  ];
  for (const bytes of saved) assert.deepEqual(decodeModelProto(bytes), model);
});

test('a binary snapshot that starts with a line end and a brace is not taken for JSON', () => {
  const model = modelProtoFromJson({ nodes: { 1: { name: 'x'.repeat(117) } } });
  const bytes = encodeModelProto(model);
  assert.equal(String.fromCharCode(bytes[0], bytes[1]), '\n{');
  assert.deepEqual(decodeModelProto(bytes), model);
});

test('a value of the wrong type is named with its path', () => {
  for (const [json, message] of [
    [
      { nodes: { 3: { numElements: 1.5 } } },
      /^model\.nodes\.3\.numElements is 1\.5; expected a whole number that fits int64/,
    ],
    [{ nodes: { 3: { inputs: ['1', ''] } } }, /^model\.nodes\.3\.inputs\.1 is ""/],
    [{ nodes: { 3: { nodeClass: 'FAST' } } }, /"FAST"; expected a number or one of UNKNOWN/],
    [{ nodes: { 3: { ratio: '1,5' } } }, /ratio is "1,5"; expected a number/],
    [{ nodes: { 3: { autotune: 'yes' } } }, /expected true or false/],
    [{ nodes: { map: {} } }, /"map"; expected a whole number that fits int64/],
    [{ nodes: new Map() }, /^model\.nodes is Map; expected a plain object/],
    [{ output: 2 ** 60 }, /as a string or bigint/],
    [{ output: '9223372036854775808' }, /expected a whole number that fits int64/],
    [{ gapTimes: [-1] }, /fits uint64/],
    [null, /^model is null/],
  ]) {
    assert.throws(() => modelProtoFromJson(json), { name: 'TypeError', code: 'INVALID_MODEL', message });
  }
  assert.throws(() => decodeModelProto('model.pb'), { name: 'TypeError', message: /expected a Uint8Array/ });
  assert.throws(() => decodeModelProto(Buffer.from('{"nodes": {')), { message: /not valid JSON/ });
});

test('every field of a decoded model is checked again after a change', () => {
  const model = modelProtoFromJson({ nodes: { 1: { parameters: [{}], inputs: [2] } } });
  const node = model.nodes[1];
  const places = { 'nodes.1': node, 'nodes.1.parameters.0': node.parameters[0], 'nodes.1.inputs': node.inputs };
  for (const [path, object] of Object.entries(places)) {
    for (const [key, sound] of Object.entries(object)) {
      for (const wrong of [{}, 2n ** 63n, ...(key === 'name' ? [] : ['FAST'])]) {
        object[key] = wrong;
        const message = new RegExp(`^model.${path}.${key} is `);
        assert.throws(() => encodeModelProto(model), { code: 'INVALID_MODEL', message });
      }
      object[key] = sound;
    }
  }
  node.inputs = new Array(1000).fill(2n);
  model.nodes = Object.fromEntries(Array.from({ length: 1000 }, (_, id) => [id, node]));
  assert.throws(() => encodeModelProto(model), { code: 'SNAPSHOT_TOO_LARGE' });
});

test('nodes keep their own names, however many there are', () => {
  const names = Array.from({ length: 100 }, (_, id) => `Name${id % 40}`);
  const model = modelProtoFromJson({ nodes: { ...names.map((name) => ({ name })) } });
  const decoded = Object.values(decodeModelProto(encodeModelProto(model)).nodes).map(({ name }) => name);
  assert.deepEqual(decoded, names);
});

test('the text format gets a message on how to save the binary form', () => {
  for (const file of ['slow_sequential_map.pbtxt', 'slow_interleave_source.pbtxt']) {
    for (const bytes of [read(file), Buffer.from(`\uFEFF# proto-message: ModelProto\r\n${read(file)}`, 'utf16le')]) {
      assert.throws(() => decodeModelProto(bytes), { code: 'TEXT_FORMAT', message: /SerializeToString/ });
    }
  }
});

test('a snapshot cut at any byte gives a result or says that it may be cut short', () => {
  const bytes = read('unbatch.pb');
  for (let length = 0; length < bytes.length; length++) {
    try {
      assert.equal(analyzePipeline(decodeModelProto(bytes.subarray(0, length))).bottleneck.nodeId, 3n);
    } catch (error) {
      assert.match(error.message, /cut short/, `at ${length}`);
    }
  }
});

test('sizes are checked before memory is set aside', () => {
  const tooLarge = { name: 'ValueError', code: 'SNAPSHOT_TOO_LARGE' };
  assert.throws(() => decodeModelProto(Buffer.alloc(2_000_002, hex('0a00'))), tooLarge);
  assert.throws(() => decodeModelProto(new Uint8Array(2 ** 26 + 1)), tooLarge);
  assert.throws(() => modelProtoFromJson({ gapTimes: new Array(1_000_001) }), tooLarge);
  assert.throws(() => decodeModelProto(hex('0affffffffffffffff7f')), { message: /cut short/ });
  assert.throws(() => decodeModelProto(Buffer.alloc(100_000, hex('9b06'))), { code: 'INVALID_SNAPSHOT' });
});
