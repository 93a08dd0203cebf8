/** Reads the arrays of a source. A sample or an array that cannot be read costs only itself. */
import { failure, messageOf } from '../../base/errors.js';
import { openNpz, readNpy } from '../../lib/tensor/npy.js';
import type { Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';
import type { Member } from './layout.js';
import { UNNAMED } from './names.js';
import type { Source } from './sources.js';

/** Stands for the sample of an array that has all samples. */
export const WHOLE = '';

export type ArrayFiles = Pick<Source, 'id' | 'title' | 'members'>;

export interface Unreadable {
  reason: string;
}

export type Entry = Tensor | Unreadable;

export interface Side {
  files: ArrayFiles;
  /** Their names, if it has files for each. */
  samples?: string[];
  /** By name, and then by sample. */
  arrays: Map<string, Map<string, Entry>>;
  /** Why a sample's .npz file has no arrays. */
  failures: Map<string, string>;
}

export const isUnreadable = (entry: Entry): entry is Unreadable => 'reason' in entry;

export async function loadSide(context: TaskContext, files: ArrayFiles): Promise<Side> {
  const samples = [...new Set(files.members.flatMap(({ sample }) => sample ?? []))];
  const side: Side = { files, samples: samples.length ? samples : undefined, arrays: new Map(), failures: new Map() };
  const add = (name: string, sample: string, entry: Entry) => {
    if (!side.arrays.has(name)) side.arrays.set(name, new Map());
    const pieces = side.arrays.get(name)!;
    pieces.set(sample, pieces.has(sample) ? { reason: 'two files go by that name' } : entry);
  };
  for (const member of files.members) {
    const { path, sample = WHOLE } = member;
    try {
      for (const [name, entry] of await readMember(context, member)) add(name, sample, entry);
    } catch (error) {
      const reason = messageOf(error);
      if (files.members.length === 1)
        throw failure('ValueError', 'UNREADABLE_SOURCE', `${path} cannot be read: ${reason}`);
      if (isNpy(path) || sample === WHOLE) add(member.output ?? UNNAMED, sample, { reason });
      else side.failures.set(sample, reason);
    }
  }
  return side;
}

const isNpy = (path: string) => /\.npy$/i.test(path);

async function readMember(context: TaskContext, { path, output }: Member): Promise<[string, Entry][]> {
  const bytes = await context.read(path);
  if (isNpy(path)) return [[output ?? UNNAMED, readNpy(bytes)]];
  return Array.from(openNpz(bytes), ([name, read]) => [output ? `${output}/${name}` : name, orUnreadable(read)]);
}

function orUnreadable(read: () => Tensor): Entry {
  try {
    return read();
  } catch (error) {
    return { reason: messageOf(error) };
  }
}
