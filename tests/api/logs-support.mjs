// Writes event files without the library's help, and opens logs that are closed when their test ends.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createLogs, openLogs } from '../../dist/node.js';

export const corpus = (path) => fileURLToPath(new URL(`../fixtures/corpus/${path}`, import.meta.url));

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, n) => {
  for (let k = 0; k < 8; k++) n = n & 1 ? (n >>> 1) ^ 0x82f63b78 : n >>> 1;
  return n;
});

function maskedCrc(bytes) {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

const join8 = (parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const doubles = (...numbers) => new Uint8Array(Float64Array.from(numbers).buffer);
const float = (number) => new Uint8Array(Float32Array.of(number).buffer);

function varint(number) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(number));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

function field(number, ...parts) {
  const body = join8(parts);
  return join8([[(number << 3) | 2], varint(body.length), body]);
}

export function record(payload) {
  const bytes = Buffer.alloc(payload.length + 16);
  bytes.writeUInt32LE(payload.length);
  bytes.writeUInt32LE(maskedCrc(bytes.subarray(0, 8)), 8);
  bytes.set(payload, 12);
  bytes.writeUInt32LE(maskedCrc(payload), 12 + payload.length);
  return bytes;
}

const stamped = (step, time, body) => record(join8([[0x09], doubles(time), step ? [0x10, ...varint(step)] : [], body]));

export const header = (time = 1) => stamped(0, time, field(3, 'brain.Event:2'));
export const restart = (step, time) => stamped(step, time, field(7, [0x08, 1]));
export const event = (step, time, ...values) => stamped(step, time, field(5, ...values));

const metadata = (plugin) => (plugin ? field(9, field(1, field(1, plugin))) : []);
const shape = (...sizes) => field(2, ...sizes.map((size) => field(2, [0x08, ...varint(size)])));

/** Summary values. A plugin of '' leaves the metadata out, as TensorFlow 1 does after a tag's first value. */
export const value = {
  simple: (tag, number) => field(1, field(1, tag), [0x15], float(number)),
  double: (tag, number, plugin = 'scalars') =>
    field(1, field(1, tag), field(8, [0x08, 2], shape(), field(4, doubles(number))), metadata(plugin)),
  histogram: (tag, buckets, plugin = 'histograms') =>
    field(
      1,
      field(1, tag),
      field(8, [0x08, 2], shape(buckets.length, 3), field(4, doubles(...buckets.flat()))),
      metadata(plugin),
    ),
  image: (tag, bytes) => field(1, field(1, tag), field(4, [0x08, 1, 0x10, 1], field(4, bytes))),
};

export const range = (length, item = (i) => i) => Array.from({ length }, (_, i) => item(i));

/** Records of one float64 tag from `[step, value, wall time]`. The wall time defaults to `start` plus the index. */
export function points(tag, list, start = 1000) {
  return Buffer.concat(
    list.map(([step, number, time], i) => event(step, time ?? start + i, value.double(tag, number))),
  );
}

/** As `points`, at steps 0, 1, 2 and so on. */
export const curve = (tag, numbers, start) => points(tag, [...numbers.entries()], start);

/** Uniform in [0, 1), and the same for the same seed. */
export function random(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export const EVENTS = 'events.out.tfevents.1';

export function write(folder, path, ...parts) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), Buffer.concat(parts));
  return join(folder, path);
}

/** A folder that lasts for one test, with one event file for each run. */
export function folderOf(t, runs = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorpane-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [run, parts] of Object.entries(runs)) write(folder, `${run}/${EVENTS}`, header(), ...[parts].flat());
  return folder;
}

function closing(t, logs) {
  t.after(() => logs.close());
  return logs;
}

export const open = async (t, source, options) => closing(t, await openLogs(source, options));
export const create = (t, options) => closing(t, createLogs(options));
export const openRuns = (t, runs) => open(t, folderOf(t, runs));

const READERS = {
  scalar: 'scalars',
  histogram: 'histograms',
  text: 'text',
  image: 'images',
  audio: 'audio',
  prCurve: 'prCurves',
};

/** Everything that the logs hold, for comparing two ways of loading the same files. */
export async function contents(logs) {
  const all = [];
  for (const run of await logs.runs()) {
    all.push(run, await logs.hparams(run));
    for (const info of await logs.tags(run)) all.push(info, await logs[READERS[info.kind]]?.(run, info.tag));
  }
  return { all, problems: await logs.problems() };
}
