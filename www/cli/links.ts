/** Some files are taken for logs by name alone. A link of such a name has to lead to one, and no link to settings. */
import { inParallel } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { examine } from '../engine/examine.js';
import { formatByName } from '../engine/formats/registry.js';
import { sniff } from '../engine/sniff.js';
import { baseName, type Entry, isSameFile, type Listing } from '../sources/origin.js';

async function isWhatItSays(link: Entry): Promise<boolean> {
  const named = formatByName({ name: baseName(link.path), gunzipped: true });
  // Of these, only the values leave the machine.
  if (named?.role === 'settings' || link.size === 0) return true;
  if (formatByName({ name: link.linkedTo ?? '', gunzipped: true })?.isPrivate) return false;
  if (!named) return true;
  const { found } = await examine(link, { stepColumn: undefined, alone: false });
  const file = found.find(({ format }) => format === named);
  if (!file) return true;
  // Without its name, which is what is in doubt.
  const verdict = await sniff({ ...file, path: '' });
  return verdict.type === 'file' && verdict.format === named;
}

interface Checked {
  link: Entry;
  problem?: Problem;
}

async function check(link: Entry): Promise<Checked> {
  const file = link.path;
  try {
    if (await isWhatItSays(link)) return { link };
    return { link, problem: { kind: 'skipped', file, message: 'it links to a file that is not a log' } };
  } catch (error) {
    return { link, problem: { kind: 'error', file, message: messageOf(error) } };
  }
}

/** Remembers its verdicts, so that it looks only at links whose files changed. */
export class LinkChecker {
  private known = new Map<string, Checked>();

  async withoutFalseLinks(listing: Listing): Promise<Listing> {
    const links = listing.entries.filter(({ linkedTo }) => linkedTo !== undefined);
    const checked = new Map<string, Checked>();
    await inParallel(links, 8, async (link) => {
      const known = this.known.get(link.path);
      const stands = known && known.problem?.kind !== 'error' && isSameFile(known.link, link);
      checked.set(link.path, stands ? known : await check(link));
    });
    this.known = checked;
    const problems = links.flatMap(({ path }) => checked.get(path)?.problem ?? []);
    if (problems.length === 0) return listing;
    const entries = listing.entries.filter(({ path }) => !checked.get(path)?.problem);
    return { ...listing, entries, problems: [...listing.problems, ...problems] };
  }
}
