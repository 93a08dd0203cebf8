/** The small files of a store, which are read whole, and again when they change. */
import { failure, messageOf } from '../../base/errors.js';
import type { Entry } from '../../sources/origin.js';
import type { Tools } from '../paging/tools.js';
import type { StoreReading } from './store-format.js';

export const stampOf = ({ path, size, modified }: Entry): string => `${size} ${modified} ${path}`;

/** Caches, such as Hugging Face's and git-annex's, link each file to one that is named by its checksum. */
const isCached = (name: string) => /[\da-f]{32}/.test(name);

export async function readText(file: Entry, maxMiB: number, { readRange, core }: Tools): Promise<string> {
  if (file.linkedTo !== undefined && !isCached(file.linkedTo)) {
    throw failure('ValueError', 'NOT_A_LOG', 'it is a link, which may lead to any file');
  }
  if (file.size > maxMiB << 20) throw failure('ValueError', 'LIMIT', `it is over the limit of ${maxMiB} MiB`);
  return core.textOfFile(await readRange(file.location, 0, file.size));
}

/** Whether a failure is the whole load's, and not one file's. */
export function stopsLoad(error: unknown, { signal }: StoreReading): boolean {
  const { code } = error as { code?: string };
  return signal.aborted || code === 'OUT_OF_MEMORY' || code === 'WORKER_CRASHED' || code === 'CLOSED';
}

/** A `ValueError` or a `SyntaxError` blames the file's contents. Any other failure may pass. */
export const isLasting = (error: unknown): boolean => ['ValueError', 'SyntaxError'].includes((error as Error).name);

/** What each file says, for as long as it does not change. */
export class SmallFiles<Value> {
  private readonly known = new Map<string, { stamp: string; value?: Value; fault?: string }>();

  constructor(private readonly parse: (text: string) => Value | Promise<Value>) {}

  /** If the file cannot be read, that is reported, and it says what it last did. */
  async read(file: Entry, reading: StoreReading): Promise<Value | undefined> {
    let known = this.known.get(file.path);
    if (known?.stamp !== stampOf(file)) {
      try {
        known = { stamp: stampOf(file), value: await this.parse(await readText(file, 1, reading.tools)) };
      } catch (error) {
        if (stopsLoad(error, reading)) throw error;
        if (!isLasting(error)) reading.retryLater();
        known = { stamp: isLasting(error) ? stampOf(file) : '', value: known?.value, fault: messageOf(error) };
      }
      this.known.set(file.path, known);
    }
    if (known.fault !== undefined) reading.report({ kind: 'damage', file: file.path, message: known.fault });
    return known.value;
  }
}
