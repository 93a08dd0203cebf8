/** Reads one side of a comparison: a file of arrays, or a folder with a file for each sample. */
import { failure, messageOf } from '../../base/errors.js';
import { openNpz, readNpy } from '../../lib/tensor/npy.js';
import { toStackedTensorAsync } from '../../lib/tensor/stack.js';
import type { Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';

export interface Source {
  /** A file's path, or a folder's with "/" at the end. */
  id: string;
  /** The file itself, or the folder's samples. */
  paths: string[];
}

export interface Side {
  /** By name. An array that cannot be read is the reason why not. */
  arrays: Map<string, Tensor | string>;
  /** Whether the one array is from .npy files, and so is named only after them. */
  anonymous: boolean;
}

export const isFolder = (source: Source): boolean => source.id.endsWith('/');

/** The last part of a path, without a NumPy extension. */
export const stem = (path: string): string => path.replace(/\/$|\.np[yz]$/i, '').replace(/^.*\//, '');

const isNpy = (path: string) => /\.npy$/i.test(path);

export async function loadSide(context: TaskContext, source: Source): Promise<Side> {
  const anonymous = isNpy(source.paths[0]);
  const name = stem(source.id) || 'output';
  const open = async (path: string) => {
    const bytes = await context.read(path);
    return anonymous ? new Map([[name, () => readNpy(bytes)]]) : openNpz(bytes);
  };
  let path = source.paths[0];
  async function* samples() {
    for (path of source.paths) yield new Map(Array.from(await open(path), ([key, read]) => [key, read()]));
  }
  try {
    if (isFolder(source)) return { arrays: await toStackedTensorAsync(samples()), anonymous };
    const arrays: Side['arrays'] = new Map();
    for (const [key, read] of await open(path)) arrays.set(key, anonymous ? read() : orReason(read));
    return { arrays, anonymous };
  } catch (error) {
    const verb = isFolder(source) ? `stacked with the other samples of ${source.id}` : 'read';
    throw failure('ValueError', 'UNREADABLE_SOURCE', `${path} cannot be ${verb}: ${messageOf(error)}`);
  }
}

export function orReason<Value>(work: () => Value): Value | string {
  try {
    return work();
  } catch (error) {
    return messageOf(error);
  }
}

/** The first few of a list that may be long. */
export function someOf(names: readonly string[]): string {
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}

/**
 * Cuts two folders down to the samples that both have, matched by file name, or by order if they have no name in
 * common. What was decided is added to `notes`.
 */
export function alignSamples(candidate: Source, reference: Source, notes: string[]): [Source, Source] {
  if (!isFolder(candidate) || !isFolder(reference)) return [candidate, reference];
  const byName = (source: Source) => new Map(source.paths.map((path) => [stem(path), path]));
  const sides = [byName(candidate), byName(reference)];
  const shared = new Set([...sides[1].keys()].filter((name) => sides[0].has(name)));
  if (shared.size === 0) {
    const [ours, theirs] = [candidate.paths.length, reference.paths.length];
    if (ours !== theirs) {
      const reason = `they have no file name in common, and hold ${ours} and ${theirs} files`;
      throw failure(
        'ValueError',
        'UNPAIRED',
        `The samples of ${candidate.id} and ${reference.id} cannot be paired: ${reason}.`,
      );
    }
    notes.push('The folders have no file name in common, so samples are paired in order.');
    return [candidate, reference];
  }
  const [ours, theirs] = [candidate, reference].map(({ id }, side) => {
    const alone = [...sides[side].keys()].filter((name) => !shared.has(name));
    if (alone.length) notes.push(`Samples found only in ${id} are left out: ${someOf(alone)}.`);
    return { id, paths: Array.from(shared, (name) => sides[side].get(name)!) };
  });
  return [ours, theirs];
}
