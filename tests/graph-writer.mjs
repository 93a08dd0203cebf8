// Writes made-up graphs into event files, for tests and benchmarks.
import { field, header, record } from './event-writer.mjs';

/** @type {(name: string, op: string, ...inputs: string[]) => Buffer} */
export const node = (name, op, ...inputs) =>
  field(1, field(1, name), field(2, op), ...inputs.map((input) => field(3, input)));

/** @param {Uint8Array[]} nodes */
export const graphRecord = (nodes) => record(0, 1, field(4, Buffer.concat(nodes)));

/** @param {Uint8Array[]} nodes */
export const graphLog = (nodes) => Buffer.concat([header(), graphRecord(nodes)]);

/**
 * Each node takes the one before it, and every fifth also the one five before.
 * @param {number} length
 * @param {(index: number) => string} nameOf
 */
export function chain(length, nameOf) {
  const inputsOf = (/** @type {number} */ i) => (i % 5 === 0 ? [i - 1, i - 5] : [i - 1]).filter((j) => j >= 0);
  return Array.from({ length }, (_, i) => node(nameOf(i), i % 5 === 0 ? 'Add' : 'MatMul', ...inputsOf(i).map(nameOf)));
}
