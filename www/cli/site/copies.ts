/** Writes the data of a site of manifest version 1: a copy of each log. */
import { createHash } from 'node:crypto';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../base/errors.js';
import type { Problem } from '../../base/problem.js';
import { read } from '../../sources/bytes.js';
import type { Entry } from '../../sources/origin.js';
import { writeWhole } from '../output.js';
import type { Published, Publisher } from '../published.js';
import type { Written } from './written.js';

/** Plain names that no host hides, rewrites or compresses, and that change with the file, so that no cache is stale. */
function urlOf({ path, size, modified }: Entry): string {
  return `logs/${createHash('sha256').update(`${path} ${size} ${modified}`).digest('hex').slice(0, 20)}.bin`;
}

/** Copies as much as can be read. Gives the file as it was copied, and why that is not all of it, if it is not. */
async function copy<File extends Entry>(file: File, folder: string): Promise<{ copied: File; failure?: string }> {
  let failure: string | undefined;
  async function* readable() {
    try {
      yield* read(file.location, 0, file.size);
    } catch (error) {
      failure = messageOf(error);
    }
  }
  const target = join(folder, urlOf(file));
  const copied = { ...file, size: await writeWhole(target, readable()) };
  if (copied.size < file.size) {
    failure ??= `it became shorter while it was read, ending at byte ${copied.size}`;
    await rename(target, join(folder, urlOf(copied)));
  }
  return { copied, failure };
}

export async function writeCopies(publisher: Publisher, published: Published, folder: string): Promise<Written> {
  await mkdir(join(folder, 'logs'));
  const files: Published['files'] = new Map();
  const errors: Problem[] = [];
  for (const file of published.files.values()) {
    const { copied, failure } = await copy(file, folder);
    files.set(file.path, copied);
    if (failure !== undefined) errors.push({ kind: 'error', file: file.path, message: failure });
  }
  // The names of files that are not published stay private too.
  const problems = [...published.problems.filter(({ kind }) => kind !== 'skipped'), ...errors];
  return {
    manifest: publisher.manifest({ ...published, files, problems }, urlOf),
    files: Array.from(files.values(), (file) => ({ path: urlOf(file), size: file.size })),
    errors,
  };
}
