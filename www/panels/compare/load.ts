/** Reads one side of a comparison: a file of arrays, or a folder with a file for each sample. */
import { failure, messageOf } from '../../base/errors.js';
import { openNpz, readNpy } from '../../lib/tensor/npy.js';
import { toStackedTensorAsync } from '../../lib/tensor/stack.js';
import type { Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';

/** What holds one side's arrays, or the labels. */
export interface ArrayFiles {
  /** A file's path, or a folder's with "/" at the end. */
  id: string;
  /** The file itself, or the folder's samples. */
  paths: string[];
}

/** An array that cannot be read. The others of its file still can. */
export interface Unreadable {
  reason: string;
}

export interface Side {
  /** By name. */
  arrays: Map<string, Tensor | Unreadable>;
  /** Whether the one array is from .npy files, and so is named only after them. */
  anonymous: boolean;
}

export interface Aligned {
  candidate: ArrayFiles;
  reference: ArrayFiles;
  /** What was decided. */
  notes: string[];
}

export const isFolder = (files: ArrayFiles): boolean => files.id.endsWith('/');

export const isUnreadable = (array: Tensor | Unreadable): array is Unreadable => 'reason' in array;

/** The last part of a path, without a NumPy extension. */
export const stem = (path: string): string => path.replace(/\/$|\.np[yz]$/i, '').replace(/^.*\//, '');

const isNpy = (path: string) => /\.npy$/i.test(path);

export async function loadSide(context: TaskContext, files: ArrayFiles): Promise<Side> {
  const anonymous = isNpy(files.paths[0]);
  const name = stem(files.id) || 'output';
  /** The file to blame for an error. */
  let current = files.paths[0];
  const open = async (path: string) => {
    current = path;
    const bytes = await context.read(path);
    return anonymous ? new Map([[name, () => readNpy(bytes)]]) : openNpz(bytes);
  };
  async function* samples() {
    for (const path of files.paths) {
      const readers = await open(path);
      yield new Map(Array.from(readers, ([key, read]) => [key, read()]));
    }
  }
  try {
    if (isFolder(files)) return { arrays: await toStackedTensorAsync(samples()), anonymous };
    const arrays: Side['arrays'] = new Map();
    for (const [key, read] of await open(files.paths[0])) arrays.set(key, anonymous ? read() : orUnreadable(read));
    return { arrays, anonymous };
  } catch (error) {
    const verb = isFolder(files) ? `stacked with the other samples of ${files.id}` : 'read';
    throw failure('ValueError', 'UNREADABLE_SOURCE', `${current} cannot be ${verb}: ${messageOf(error)}`);
  }
}

function orUnreadable(read: () => Tensor): Tensor | Unreadable {
  try {
    return read();
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

/** The first few of a list that may be long. */
function someOf(names: readonly string[]): string {
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}

const pathsByName = (files: ArrayFiles) => new Map(files.paths.map((path) => [stem(path), path]));

/** Cuts two folders down to the samples that both have, matched by file name, or by order if no name is in common. */
export function alignSamples(candidate: ArrayFiles, reference: ArrayFiles): Aligned {
  const notes: string[] = [];
  if (!isFolder(candidate) || !isFolder(reference)) return { candidate, reference, notes };
  const candidateNames = new Set(candidate.paths.map(stem));
  const shared = new Set(reference.paths.map(stem).filter((name) => candidateNames.has(name)));
  if (shared.size === 0) return alignInOrder(candidate, reference);
  const keepShared = (files: ArrayFiles): ArrayFiles => {
    const paths = pathsByName(files);
    const alone = [...paths.keys()].filter((name) => !shared.has(name));
    if (alone.length) notes.push(`Samples found only in ${files.id} are left out: ${someOf(alone)}.`);
    return { id: files.id, paths: Array.from(shared, (name) => paths.get(name)!) };
  };
  return { candidate: keepShared(candidate), reference: keepShared(reference), notes };
}

function alignInOrder(candidate: ArrayFiles, reference: ArrayFiles): Aligned {
  if (candidate.paths.length !== reference.paths.length) {
    const counts = `${candidate.paths.length} and ${reference.paths.length}`;
    const reason = `they have no file name in common, and hold ${counts} files`;
    const message = `The samples of ${candidate.id} and ${reference.id} cannot be paired: ${reason}.`;
    throw failure('ValueError', 'UNPAIRED', message);
  }
  return { candidate, reference, notes: ['The folders have no file name in common, so samples are paired in order.'] };
}
