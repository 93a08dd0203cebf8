/** Files are written whole or not at all: under a temporary name, which is changed at the end. */
import { createWriteStream, rmSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { constants } from 'node:os';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../base/errors.js';
import { formatBytes } from '../base/format.js';
import { say, status } from './terminal.js';

type Chunks = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** Runs `work`, and removes `path` if that fails or is interrupted. */
export async function removingOnFailure(path: string, work: () => Promise<void>): Promise<void> {
  const interrupt = (signal: 'SIGINT' | 'SIGTERM') => {
    process.once('exit', () => rmSync(path, { recursive: true, force: true }));
    process.nextTick(() => process.exit(128 + constants.signals[signal]));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    await work();
  } catch (error) {
    await rm(path, { recursive: true, force: true }).catch((cause: unknown) => {
      say(`${path} could not be removed: ${messageOf(cause)}`);
    });
    throw error;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

/** Returns the number of bytes. */
export async function writeWhole(path: string, chunks: Chunks): Promise<number> {
  let size = 0;
  async function* counted() {
    for await (const chunk of chunks) {
      size += Buffer.byteLength(chunk);
      status(`Writing ${formatBytes(size)}`);
      yield chunk;
    }
  }
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new Error(`${path} is a folder; expected a file name`);
  const temporary = `${path}.${process.pid}.partial`;
  try {
    // A device or a pipe must not be replaced.
    if (existing && !existing.isFile()) {
      await pipeline(counted, createWriteStream(path));
    } else {
      await removingOnFailure(temporary, async () => {
        await pipeline(counted, createWriteStream(temporary));
        await rename(temporary, path);
      });
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`${path} was not written: ${code === 'ENOENT' ? 'its folder does not exist' : message}`, {
      cause: error,
    });
  } finally {
    status('');
  }
  return size;
}
