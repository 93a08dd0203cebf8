// Log folders and open logs that last for one test.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createLogs, openLogs } from '../../dist/node.js';
import { event, header, value } from '../event-writer.mjs';

export * from '../event-writer.mjs';

export const corpus = (path) => fileURLToPath(new URL(`../fixtures/corpus/${path}`, import.meta.url));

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

export const READERS = {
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
