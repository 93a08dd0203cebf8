// Writes event files without the library's help, for tests and benchmarks.

/** @typedef {Uint8Array | number[] | string} Part */

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, n) => {
  for (let k = 0; k < 8; k++) n = n & 1 ? (n >>> 1) ^ 0x82f63b78 : n >>> 1;
  return n;
});

/** @param {Uint8Array} bytes */
export function maskedCrc(bytes, from = 0, to = bytes.length) {
  let crc = -1;
  for (let i = from; i < to; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

/** @type {(...parts: Part[]) => Buffer} */
const concat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** @type {(...numbers: number[]) => Uint8Array} */
const doubles = (...numbers) => new Uint8Array(Float64Array.from(numbers).buffer);

/** @param {number} number */
function varint(number) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(number));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

/** @type {(number: number, ...parts: Part[]) => Buffer} */
export function field(number, ...parts) {
  const body = concat(...parts);
  return concat([(number << 3) | 2], varint(body.length), body);
}

/** @type {(step: number, time: number, body: Part) => Buffer} */
export function record(step, time, body) {
  const payload = concat([0x09], doubles(time), step ? [0x10, ...varint(step)] : [], body);
  const bytes = Buffer.alloc(payload.length + 16);
  bytes.writeUInt32LE(payload.length);
  bytes.writeUInt32LE(maskedCrc(bytes, 0, 8), 8);
  bytes.set(payload, 12);
  bytes.writeUInt32LE(maskedCrc(payload), 12 + payload.length);
  return bytes;
}

export const header = () => record(0, 1, field(3, 'brain.Event:2'));

/** @type {(step: number, time: number) => Buffer} */
export const restart = (step, time) => record(step, time, field(7, [0x08, 1]));

/** @type {(step: number, time: number, ...values: Part[]) => Buffer} */
export const event = (step, time, ...values) => record(step, time, field(5, ...values));

/** @type {(tag: string, plugin: string, sizes: number[], numbers: number[]) => Buffer} */
function tensor(tag, plugin, sizes, numbers) {
  const shape = field(2, ...sizes.map((size) => field(2, [0x08, ...varint(size)])));
  const metadata = plugin ? field(9, field(1, field(1, plugin))) : [];
  return field(1, field(1, tag), field(8, [0x08, 2], shape, field(4, doubles(...numbers))), metadata);
}

/** Summary values. A plugin of '' leaves the metadata out, as TensorFlow 1 does after a tag's first value. */
export const value = {
  /** @type {(tag: string, number: number) => Buffer} */
  simple: (tag, number) => field(1, field(1, tag), [0x15], new Uint8Array(Float32Array.of(number).buffer)),
  /** @type {(tag: string, number: number, plugin?: string) => Buffer} */
  double: (tag, number, plugin = 'scalars') => tensor(tag, plugin, [], [number]),
  /** @type {(tag: string, buckets: number[][], plugin?: string) => Buffer} */
  histogram: (tag, buckets, plugin = 'histograms') => tensor(tag, plugin, [buckets.length, 3], buckets.flat()),
  /** @type {(tag: string, bytes: Part) => Buffer} */
  image: (tag, bytes) => field(1, field(1, tag), field(4, [0x08, 1, 0x10, 1], field(4, bytes))),
};
