/** Whether a source that is being added is one that is open already. */
import { inParallel } from '../base/collections.js';
import { dirName, foldersAbove } from '../base/paths.js';
import { baseName } from '../sources/origin.js';
import { isMarked } from './formats/registry.js';
import type { Found } from './found.js';
import { foundIn, isFolder, type Listed, listingOf, type Mount, type MountedSource, ownNameOf } from './mount.js';
import { Surveyor } from './survey.js';
import { type Fingerprint, isUnchanged } from './unchanged.js';
import type { Pool } from './workers/pool.js';

export type Verdict = 'same' | 'other' | 'unsure';

/** Of a file that left no fingerprint, such as an array, this much is compared. */
const COMPARED_BYTES = 4 << 20;

class Evidence {
  constructor(
    private readonly mount: Mount,
    private readonly pool: Pool,
    private readonly signal: AbortSignal,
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
    return (await this.unlessUnreadable(isUnchanged(location, fingerprint, this.pool, this.signal))) ?? false;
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

/** What was found in one source of a mount. */
export function foundInSource(mount: Mount, source: MountedSource): Found[] {
  const listed = new Set(listingOf([source]).entries.map(({ path }) => mount.prefix + path));
  return foundIn(mount).filter(({ container }) => listed.has(container));
}

/** A plain `File` does not say where it is from, so its contents have to. */
async function compareFiles(
  mount: Mount,
  source: MountedSource,
  { listing }: Listed,
  pool: Pool,
  signal: AbortSignal,
): Promise<Verdict> {
  const { entries } = listingOf([{ ...source, listing }]);
  const { found } = await new Surveyor(mount.stepColumnInUse, mount.alone).survey(entries, signal);
  const offered = new Map(found.map((file) => [mount.prefix + file.path, file]));
  // By itself, a settings file describes no log, and the survey drops it.
  for (const entry of entries) {
    const known = mount.files.get(mount.prefix + entry.path)?.found;
    if (known && !offered.has(known.path)) offered.set(known.path, { ...known, ...entry });
  }
  const held = foundInSource(mount, source);
  if (held.length > 0 && !held.some(({ path }) => offered.has(path))) return 'other';

  const evidence = new Evidence(mount, pool, signal);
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

export async function compareSources(
  mount: Mount,
  source: MountedSource,
  added: Listed,
  pool: Pool,
  signal: AbortSignal,
): Promise<Verdict> {
  const [before, now] = [source.origin, added.origin];
  if (before.key !== undefined || now.key !== undefined) {
    const realPath = added.listing?.realPath;
    const isLinked = realPath !== undefined && realPath === source.listing?.realPath;
    return before.key === now.key || isLinked ? 'same' : 'other';
  }
  if (!added.listing || ownNameOf(source) !== ownNameOf(added) || isFolder(source) !== isFolder(added)) return 'other';
  if (before.handle && now.handle) return (await before.handle.isSameEntry(now.handle)) ? 'same' : 'other';
  return compareFiles(mount, source, added, pool, signal);
}
