/** Finds each source that is being added its place: that of its earlier self, or a new one under a name of its own. */
import { groupBy, unlessAborted } from '../base/collections.js';
import type { Guide, Placement } from '../protocol/sources.js';
import { type Entry, isSideFolder, unusedName } from '../sources/origin.js';
import { formatByName } from './formats/registry.js';
import {
  factsOfSource,
  isFolder,
  labelOf,
  type Listed,
  type Mount,
  type MountedSource,
  namesIn,
  ownNameOf,
} from './mount.js';
import { compareSources, foundInSource } from './sameness.js';
import type { Pool } from './workers/pool.js';

interface Match {
  mount: Mount;
  source: MountedSource;
  isSure: boolean;
}

const topOf = (path: string) => path.split('/')[0];
/** Files in memory come by no walk of folders, which would have left these out. */
const isSearched = ({ path, direct }: Entry) => direct || !path.split('/').some(isSideFolder);
const isSettings = (source: Listed) =>
  !isFolder(source) && formatByName({ name: ownNameOf(source), direct: true })?.role === 'settings';

/** One call of `add`. It changes `mounts`, which it keeps in the order of their groups. */
export class Admission {
  /** The mounts that now have something to read. */
  readonly touched = new Set<Mount>();

  constructor(
    private readonly mounts: Mount[],
    private readonly pool: Pool,
    private readonly signal: AbortSignal,
    private readonly guide: Guide | undefined,
  ) {}

  private get sources(): MountedSource[] {
    return this.mounts.flatMap(({ sources }) => sources);
  }

  /** Files in memory share one folder, whichever call added them. Each item at its top is a source. */
  async admitBytes(entries: readonly Entry[]): Promise<void> {
    const items = groupBy(entries.filter(isSearched), ({ path }) => this.guide?.nameOfBytes ?? topOf(path));
    if (items.size === 0) return;
    const isItem = (name: string, { origin }: Listed) => origin.isBytes && origin.name === name;
    const fresh: Listed[] = [];
    for (const [name, added] of items) {
      const match = this.find((source) => isItem(name, source));
      const byPath = new Map([...(match?.source.listing?.entries ?? []), ...added].map((entry) => [entry.path, entry]));
      const listing = { entries: [...byPath.values()], problems: [] };
      const origin = { name, key: `bytes:${name}`, isBytes: true, list: () => Promise.resolve(listing) };
      if (match) this.update({ ...match, isSure: true }, { origin, listing });
      else fresh.push({ origin, listing });
    }
    const shared = this.find(({ origin }) => origin.isBytes)?.mount;
    const others = this.mounts.filter((mount) => mount !== shared);
    const taken = new Set(others.flatMap(namesIn).map(topOf));
    // Joining it with a name that is taken would rename the runs that are there.
    const mayJoin =
      shared?.prefix === '' && !this.guide?.nameOfBytes && !fresh.some(({ origin }) => taken.has(origin.name));
    await this.open(fresh, mayJoin ? shared : undefined, false);
  }

  async admit(added: readonly Listed[]): Promise<void> {
    const matches = await this.match(added);
    const bringsLogs = added.some((source) => !matches.has(source) && !isSettings(source));
    // Settings describe the logs that they come with, even if they also describe others.
    if (bringsLogs) added.filter(isSettings).forEach((source) => matches.delete(source));
    for (const [source, match] of matches) this.update(match, source);

    const fresh = added.filter((source) => !matches.has(source));
    const [first] = matches.values();
    const isThere = (source: Listed) => first.mount.sources.some((other) => ownNameOf(other) === ownNameOf(source));
    const joins = first && !bringsLogs && !fresh.some(isThere);
    await this.open(fresh, joins ? first.mount : undefined, added.length > 1);
  }

  private find(test: (source: MountedSource) => unknown): { mount: Mount; source: MountedSource } | undefined {
    for (const mount of this.mounts) {
      const source = mount.sources.find(test);
      if (source) return { mount, source };
    }
    return undefined;
  }

  /** For each of them that is open already, its earlier self. */
  private async match(added: readonly Listed[]): Promise<Map<Listed, Match>> {
    const matches = new Map<Listed, Match>();
    const unmatched = new Map(this.mounts.flatMap((mount) => mount.sources.map((source) => [source, mount] as const)));
    for (const one of added) {
      for (const [source, mount] of unmatched) {
        const verdict = await compareSources(mount, source, one, this.pool, this.signal);
        const isSure = verdict === 'same';
        if (isSure || (verdict === 'unsure' && !matches.has(one))) matches.set(one, { mount, source, isSure });
        if (isSure) break;
      }
      const match = matches.get(one);
      if (match) unmatched.delete(match.source);
    }
    const doubts = [...matches].filter(([, { isSure }]) => !isSure);
    const answer = doubts.length > 0 ? this.guide?.isUpdate?.(doubts.map(([, { source }]) => source.name)) : undefined;
    const isUpdate = answer && (await unlessAborted(answer, this.signal));
    if (!isUpdate) doubts.forEach(([one]) => matches.delete(one));
    this.signal.throwIfAborted();
    return matches;
  }

  private update({ mount, source, isSure }: Match, { origin, listing, failure }: Listed): void {
    // Other contents may have the size and the time of those that were read.
    if (!isSure) for (const { path } of foundInSource(mount, source)) mount.files.get(path)?.forget();
    // What a surveyor remembers leads to the earlier `File`s.
    if (origin.key === undefined || origin.key !== source.origin.key) mount.surveyor = undefined;
    Object.assign(source, { origin, listing: listing ?? source.listing, failure });
    this.touched.add(mount);
  }

  /** Those that the guide does not place go into `joined`, or together into a new mount. */
  private async open(added: readonly Listed[], joined: Mount | undefined, several: boolean): Promise<void> {
    const reserved = this.guide?.reserved?.() ?? [];
    const unplaced = await this.restore(added, reserved);
    if (unplaced.length === 0) return;
    const known = [...this.sources, ...reserved];
    const names = new Set(known.map(({ name }) => name));
    let order = known.reduce((last, source) => Math.max(last, source.order), 0);
    const [first] = unplaced;
    const isLoneFile = isFolder(first) || first.origin.isBytes ? undefined : true;
    const mount = joined ?? this.mountOf({ group: order + 1, prefix: '', alone: several ? false : isLoneFile });
    const folders = new Set(unplaced.filter(isFolder).map(ownNameOf));
    const ownNames = new Set<string>();
    let hasNamesake = false;
    for (const source of unplaced) {
      const ownName = ownNameOf(source);
      const name = unusedName(ownName, (name) => names.has(name));
      // An archive's runs start with its name less ".zip", which a folder beside it may have.
      const isCrowded = ownNames.has(ownName) || folders.has(ownName.replace(/\.zip$/i, ''));
      const nested = several && (isFolder(source) || isCrowded);
      hasNamesake ||= name !== ownName && !nested && !isSettings(source);
      names.add(name);
      ownNames.add(ownName);
      order += 1;
      mount.sources.push({ ...source, name, order, nested });
    }
    if (hasNamesake && this.guide && !joined) mount.prefix = `${labelOf(mount)}/`;
    this.touched.add(mount);
  }

  /** Puts back those that have a place waiting, and returns the others. */
  private async restore(added: readonly Listed[], reserved: readonly Placement[]): Promise<Listed[]> {
    const unplaced = [];
    for (const source of added) {
      const { sources } = this;
      const unclaimed = reserved.filter(({ order }) => !sources.some((other) => other.order === order));
      const placement = unclaimed.length > 0 && (await this.guide?.placementOf?.(factsOfSource(source), unclaimed));
      if (!placement) {
        unplaced.push(source);
        continue;
      }
      const name = unusedName(placement.name, (name) => sources.some((other) => other.name === name));
      const mount = this.mountOf(placement);
      mount.sources.push({ ...source, name, order: placement.order, nested: placement.nested });
      this.touched.add(mount);
    }
    return unplaced;
  }

  private mountOf({ group, prefix, alone }: Pick<Placement, 'group' | 'prefix' | 'alone'>): Mount {
    const known = this.mounts.find((mount) => mount.group === group);
    if (known) return known;
    const mount = { group, prefix, alone, sources: [], files: new Map(), attachments: [], problems: [] };
    this.mounts.push(mount);
    this.mounts.sort((a, b) => a.group - b.group);
    return mount;
  }
}
