/** Files are written whole or not at all: under a temporary name, which is changed at the end. */
import { createWriteStream, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { constants } from 'node:os';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../base/errors.js';
import { formatBytes } from '../base/format.js';
import { say, status } from './terminal.js';

type Chunks = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** Those that end a process without its `exit` listeners, unless they are heard. */
const SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

/** Runs `work`, and removes `path` if that fails, or if the process ends first for any reason. */
export async function removingOnFailure<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const remove = () => {
    try {
      rmSync(path, { recursive: true, force: true });
    } catch (cause) {
      say(`${path} could not be removed: ${messageOf(cause)}`);
    }
  };
  const interrupt = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);
  process.on('exit', remove);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work();
  } catch (error) {
    remove();
    throw error;
  } finally {
    process.off('exit', remove);
    for (const signal of SIGNALS) process.off(signal, interrupt);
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
  try {
    // A device or a pipe must not be replaced.
    if (existing && !existing.isFile()) {
      await pipeline(counted, createWriteStream(path));
    } else {
      // Nor must a link, but only the file that it leads to.
      const target = existing ? realpathSync(path) : path;
      const temporary = `${target}.${process.pid}.partial`;
      await removingOnFailure(temporary, async () => {
        // A stream would open it later, perhaps just after an interruption had removed it.
        await pipeline(counted, createWriteStream(temporary, { fd: openSync(temporary, 'w') }));
        await rename(temporary, target);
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
