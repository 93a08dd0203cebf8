/** Data sets beside the logs: files of a few kinds, by the hundred thousand. Past a limit they are only counted. */
import type { Problem } from '../base/problem.js';
import { NEVER_A_LOG } from './origin.js';

export interface BulkKind {
  /** A source with up to this many lists them all. */
  most: number;
  /** One with more lists at most this many, from the folders that have fewest. */
  kept: number;
  pattern: string;
  describe(count: number): string;
}

const NOT_LOGS: BulkKind = {
  most: 2000,
  kept: 1000,
  pattern: '*',
  describe: (count) => (count === 1 ? '1 file is no log, by its name' : `${count} files are no logs, by their names`),
};

const ARRAYS: BulkKind = {
  most: 100_000,
  kept: 10_000,
  pattern: '*.np[yz]',
  describe: (count) =>
    `over 100,000 arrays are taken for a data set, so the ${count} here are not listed; open fewer to compare them`,
};

const MEDIA: BulkKind = {
  most: 100_000,
  kept: 100_000,
  pattern: '*.*',
  describe: (count) => `trackers have logged over 100,000 images and sounds, so the ${count} here are not shown`,
};

/** Where W&B, MLflow, DVCLive and Trackio keep what a run has logged. */
const MEDIA_FOLDER = /(^|\/)(files\/media|[\da-f]{32}\/artifacts|plots\/images|media\/[^/]+\/.+\/\d+)\//;

/** `prefix` is empty, or the folder's path and a slash. */
export function bulkKindOf(name: string, prefix: string): BulkKind | undefined {
  if (name.includes('tfevents')) return undefined;
  if (/\.np[yz]$/i.test(name)) return ARRAYS;
  if (!NEVER_A_LOG.test(name) || /\.ya?ml$/i.test(name)) return undefined;
  return MEDIA_FOLDER.test(prefix) ? MEDIA : NOT_LOGS;
}

/** Given how many each folder has, the count from which a folder's are left out. Equal folders fare alike. */
function leftOutFrom(counts: readonly number[], { most, kept }: BulkKind): number {
  if (counts.reduce((sum, count) => sum + count, 0) <= most) return Infinity;
  let listed = 0;
  for (const count of counts.toSorted((a, b) => a - b)) {
    listed += count;
    if (listed > kept) return count;
  }
  return Infinity;
}

/** The files of one kind in one folder. */
export interface Bulk<File> {
  kind: BulkKind;
  /** Empty, or the folder's path and a slash. */
  prefix: string;
  files: File[];
}

/** Those of a source's that are only counted. */
export function leftOut<One extends Bulk<unknown>>(all: readonly One[]): Set<One> {
  const crowded = [NOT_LOGS, ARRAYS, MEDIA].flatMap((kind) => {
    const ofKind = all.filter((bulk) => bulk.kind === kind);
    const counts = ofKind.map(({ files }) => files.length);
    const limit = leftOutFrom(counts, kind);
    return ofKind.filter(({ files }) => files.length >= limit);
  });
  return new Set(crowded);
}

export function noteOn({ kind, prefix, files }: Bulk<unknown>): Problem {
  return { kind: 'skipped', file: prefix + kind.pattern, message: kind.describe(files.length) };
}

/** For files that are all known at once, by their paths. */
export function withoutBulk<File extends { path: string }>(files: File[]): { kept: File[]; notes: Problem[] } {
  const kept: File[] = [];
  const bulks = new Map<string, Bulk<File>>();
  for (const file of files) {
    const prefix = file.path.slice(0, file.path.lastIndexOf('/') + 1);
    const kind = bulkKindOf(file.path.slice(prefix.length), prefix);
    if (!kind) kept.push(file);
    else if (bulks.has(prefix + kind.pattern)) bulks.get(prefix + kind.pattern)?.files.push(file);
    else bulks.set(prefix + kind.pattern, { kind, prefix, files: [file] });
  }
  const crowded = leftOut([...bulks.values()]);
  const listed = [...bulks.values()].flatMap((bulk) => (crowded.has(bulk) ? [] : bulk.files));
  return { kept: kept.concat(listed), notes: Array.from(crowded, noteOn) };
}
