/** Reading files on disk, in Node. */
import { closeSync, constants, fstatSync, lstatSync, openSync, readSync, realpathSync } from 'node:fs';
import { failure, messageOf } from '../base/errors.js';
import type { Space } from './bytes.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or directory',
  ENOTDIR: 'no such file or directory',
  EACCES: 'permission denied',
  ELOOP: 'it is a link that leads back to itself',
};

/** Without the path that Node's own messages have, since a page on another machine may show it. */
export function causeOf(error: unknown): string {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? (syscall ? `${code} in ${syscall}` : messageOf(error));
}

export const isMissing = (error: unknown): boolean => causeOf(error) === CAUSES.ENOENT;

/** A writer may rename a new file into place while the old one is being checked. */
const OPEN_ATTEMPTS = 3;

/** Whether the open file is the plain file at this path, with no link on the way. */
function isAt(file: number, path: string): boolean {
  const opened = fstatSync(file);
  if (!opened.isFile() || realpathSync.native(path) !== path) return false;
  const { dev, ino } = lstatSync(path);
  return dev === opened.dev && ino === opened.ino;
}

/**
 * Opens a file by the real path that a listing gave. If a link has since taken its place, or that of a folder above it,
 * that is refused: it may lead to anything, and the next listing looks at it. The caller closes the descriptor.
 */
export function openListed(path: string): number {
  for (let attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
    // Otherwise a pipe would never open.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    let isListed = false;
    try {
      isListed = isAt(file, path);
    } finally {
      if (!isListed) closeSync(file);
    }
    if (isListed) return file;
  }
  throw failure('Error', 'FILE_CHANGED', 'it was replaced after it was listed, by a link or by what is no file');
}

/** Small enough to stay in the processor's cache between the read and the parse. */
const CHUNK = 256 << 10;

export function* readDisk(path: string, start: number, end: number, space?: Space): Generator<Uint8Array | number> {
  let file: number | undefined;
  try {
    file = openListed(path);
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
