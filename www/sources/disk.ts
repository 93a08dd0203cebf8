/** Folders and files on disk, in Node. */
import { closeSync, type Dirent, openSync, readSync, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { failure, messageOf } from '../base/errors.js';
import type { Space } from './bytes.js';
import { type Entry, isIgnoredFolder, type Listing, NEVER_A_LOG, type Origin } from './origin.js';
import { isSideFile } from './side-files.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or directory',
  ENOTDIR: 'no such file or directory',
  EACCES: 'permission denied',
  ELOOP: 'it is a link that leads back to itself',
};

const causeOf = (error: unknown): string => CAUSES[(error as { code: string }).code] ?? messageOf(error);

/** Small enough to stay in the processor's cache between the read and the parse. */
const CHUNK = 256 << 10;

export function* readDisk(path: string, start: number, end: number, space?: Space): Generator<Uint8Array | number> {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (let at = start; at < end;) {
      const wanted = Math.min(CHUNK, end - at);
      const into = space?.(wanted) ?? new Uint8Array(wanted);
      const length = readSync(file, into, 0, wanted, at);
      if (length === 0) return;
      at += length;
      yield space ? length : into.subarray(0, length);
    }
  } catch (error) {
    throw failure('Error', 'UNREADABLE', `it cannot be read: ${causeOf(error)}`, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function entryOf(path: string, onDisk: string, stats: Stats): Entry {
  return { path, location: { type: 'disk', path: onDisk }, size: stats.size, modified: stats.mtimeMs };
}

/** Copied folders are full of links that lead nowhere: to the last checkpoint, to W&B's debug logs, to Emacs's locks. */
function isSurelyNoLog(path: string): boolean {
  return NEVER_A_LOG.test(path) || isSideFile(path) || /(^|\/)debug(-\w+)?\.log$/.test(path);
}

/** Follows links, as researchers gather runs with them. `trail` has the real paths of this folder and those above. */
async function walk(trail: readonly string[], prefix: string, listing: Listing): Promise<void> {
  const folder = trail[trail.length - 1];
  const visit = async (item: Dirent) => {
    const path = prefix + item.name;
    const onDisk = join(folder, item.name);
    try {
      const stats = item.isDirectory() ? undefined : await stat(onDisk);
      if (stats?.isFile()) listing.entries.push(entryOf(path, onDisk, stats));
      if (stats?.isDirectory() === false || isIgnoredFolder(item.name)) return;
      const real = stats ? await realpath(onDisk) : onDisk;
      if (!trail.includes(real)) await walk([...trail, real], `${path}/`, listing);
      else listing.problems.push({ kind: 'skipped', file: path, message: 'it links to a folder above it' });
    } catch (error) {
      const cause = causeOf(error);
      const isNoLoss = cause === CAUSES.ENOENT && isSurelyNoLog(path);
      listing.problems.push({
        kind: isNoLoss ? 'skipped' : 'error',
        file: path,
        message: `it cannot be read: ${cause}`,
      });
    }
  };
  await Promise.all((await readdir(folder, { withFileTypes: true })).map(visit));
}

/** `label` replaces the folder's own name. */
export function diskOrigin(given: string | URL, label?: string): Origin {
  const name = given instanceof URL ? fileURLToPath(given) : given;
  const path = resolve(name);
  return {
    name,
    key: path,
    async list() {
      try {
        const stats = await stat(path);
        const realPath = await realpath(path);
        if (stats.isFile()) {
          return {
            realPath,
            entries: [{ ...entryOf(label ?? basename(path), path, stats), direct: true, loose: true }],
            problems: [],
          };
        }
        const listing: Listing = { folder: label ?? basename(path), realPath, entries: [], problems: [] };
        await walk([realPath], '', listing);
        listing.problems.sort((a, b) => (a.file < b.file ? -1 : 1));
        return listing;
      } catch (error) {
        const missing = causeOf(error) === CAUSES.ENOENT;
        throw failure('Error', missing ? 'NOT_FOUND' : 'UNREADABLE', `${name}: ${causeOf(error)}`, error);
      }
    },
  };
}
