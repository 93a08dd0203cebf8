// Timing and peers for the benchmark suites.
import { spawnSync } from 'node:child_process';

/**
 * One line of the report. `peer` and `ours` are in `unit`, and a missing peer is reported as such.
 * @typedef {object} Row
 * @property {string} work
 * @property {number} ours
 * @property {string} [unit] Milliseconds by default.
 * @property {string} [peerName]
 * @property {number} [peer]
 * @property {number} [atLeast] The target for peer / ours.
 * @property {number} [atMost] The target for ours / peer, or for ours alone in a row that names no peer.
 */

/** @typedef {(row: Row) => void} Report */

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The median time of `work`, in milliseconds.
 * @param {() => unknown} work
 */
export async function time(work, repeats = 5) {
  const times = [];
  for (let i = 0; i < repeats; i++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

/**
 * Runs a peer's Python program and returns its last line of output, or undefined if the peer is not installed.
 * @param {string} program
 * @param {string[]} [args]
 * @param {string} [setting] The environment variable that names the interpreter.
 */
export function python(program, args = [], setting = 'TENSORPANE_PYTHON') {
  // Settings that pin OpenBLAS to an old kernel would slow NumPy down.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const result = spawnSync(process.env[setting] ?? 'python3', ['-c', program, ...args], { encoding: 'utf8', env });
  if (result.error || result.stderr.includes('ModuleNotFoundError')) return undefined;
  if (result.status !== 0) throw new Error(result.stderr);
  return result.stdout.trim().split('\n').at(-1);
}
