/** Whether a source that is being added is one that is open already. */
import { isMarked } from './formats/registry.js';
import type { Found } from './found.js';
import { foundIn, isFolder, type Listed, listingOf, type Mount, type MountedSource, ownNameOf } from './mount.js';
import type { Verdict } from './same-contents.js';
import { Surveyor } from './survey.js';
import { isUnchanged } from './unchanged.js';
import type { Pool } from './workers/pool.js';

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

  const { compareContents } = await import('./same-contents.js');
  return compareContents({ mount, held, offered, pool, signal, isUnchanged, isMarked });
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
