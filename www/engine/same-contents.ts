/** Whether two sources of one name are the same, by their contents. It loads when there first are two such. */
import { inParallel } from '../base/collections.js';
import { dirName, foldersAbove } from '../base/paths.js';
import { baseName } from '../sources/origin.js';
import type { Found } from './found.js';
import type { Mount } from './mount.js';
import type { Fingerprint, isUnchanged } from './unchanged.js';
import type { Pool } from './workers/pool.js';

export type Verdict = 'same' | 'other' | 'unsure';

export interface Comparison {
  mount: Mount;
  /** What was read from the open source. */
  held: Found[];
  /** What the added one has, by the path that it would get. */
  offered: Map<string, Found>;
  pool: Pool;
  signal: AbortSignal;
  isUnchanged: typeof isUnchanged;
  isMarked: (name: string) => boolean;
}

/** Of a file that left no fingerprint, such as an array, this much is compared. */
const COMPARED_BYTES = 4 << 20;

class Evidence {
  constructor(
    private readonly mount: Mount,
    private readonly pool: Pool,
    private readonly signal: AbortSignal,
    private readonly isUnchanged: Comparison['isUnchanged'],
  ) {}

  /** Whether `now` starts with what was read from `before`. */
  async continues(before: Found, now: Found): Promise<boolean> {
    const fingerprint = this.mount.files.get(before.path)?.fingerprint;
    if (fingerprint) return this.matches(now, fingerprint);
    const hasSameStamp = before.size === now.size && before.modified === now.modified;
    const checksum = await this.unlessUnreadable(
      this.pool.lane().call('checksumOf', before.location, 0, Math.min(before.size, COMPARED_BYTES)),
    );
    if (!checksum) return hasSameStamp;
    return (hasSameStamp || checksum.end < COMPARED_BYTES) && this.matches(now, { anchors: [], checksum });
  }

  private async matches({ location }: Found, fingerprint: Fingerprint): Promise<boolean> {
    return (await this.unlessUnreadable(this.isUnchanged(location, fingerprint, this.pool, this.signal))) ?? false;
  }

  /** Whether the file is still where it was read, and as it was. */
  async isIntact(before: Found): Promise<boolean> {
    const fingerprint = this.mount.files.get(before.path)?.fingerprint;
    if (fingerprint) return this.matches(before, fingerprint);
    const head = await this.unlessUnreadable(this.pool.lane().call('readRange', before.location, 0, 1));
    return Boolean(head?.length);
  }

  /** A `File` cannot be read once its file has changed or gone, and here that is an answer. */
  private async unlessUnreadable<Value>(read: Promise<Value>): Promise<Value | undefined> {
    const [result] = await Promise.allSettled([read]);
    this.signal.throwIfAborted();
    return result.status === 'fulfilled' ? result.value : undefined;
  }
}

export async function compareContents(comparison: Comparison): Promise<Verdict> {
  const { mount, held, offered, pool, signal, isUnchanged, isMarked } = comparison;
  const evidence = new Evidence(mount, pool, signal, isUnchanged);
  const differing: Found[] = [];
  const continued: Found[] = [];
  await inParallel(held, 8, async (before) => {
    const now = offered.get(before.path);
    if (!now || !(await evidence.continues(before, now))) differing.push(before);
    else if (isMarked(baseName(before.path)) && before.size > 0) continued.push(before);
  });
  // No two trainings write the same event file. Beside one that goes on, tables and arrays may have been rewritten.
  const vouchedFor = new Set(continued.map(({ path }) => dirName(path)));
  const isExplained = ({ path }: Found) =>
    !isMarked(baseName(path)) && foldersAbove(path).some((folder) => vouchedFor.has(folder));
  const unexplained = differing.filter((file) => !isExplained(file));
  for (const before of unexplained) {
    // One file cannot be two things at once.
    if (await evidence.isIntact(before)) return 'other';
  }
  // Two folders may each have a copy of a finished run, but one that has grown is the training that was being watched.
  const hasGrown = continued.some(({ path, size }) => (offered.get(path)?.size ?? 0) > size);
  return unexplained.length === 0 || hasGrown ? 'same' : 'unsure';
}
