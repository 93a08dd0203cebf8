/** The trackers' stores among the files of one listing. A survey sees each as one log. */
import type { Entry } from '../../sources/origin.js';
import type { FileFormat } from '../formats/file-format.js';
import type { Found } from '../found.js';
import type { Tools } from '../paging/tools.js';
import type { StoreEntry, StoreFiles } from './store-format.js';

/** Changes when any of the files does. */
function stampOf(files: readonly Entry[]): number {
  let stamp = 0;
  for (const { path, size, modified } of files) {
    for (const number of [path.length, size, Math.round(modified * 1000)]) {
      stamp = (stamp * 31 + (number % 2 ** 40)) % (2 ** 47 - 115);
    }
  }
  return stamp;
}

function asLog({ path, parts, media }: StoreFiles, format: FileFormat): Found {
  const [{ location, path: container, direct }] = parts;
  const size = parts.reduce((sum, part) => sum + part.size, 0);
  return { path, location, size, modified: stampOf([...parts, ...media]), direct, container, format, parts, media };
}

export class Stores {
  /** By path, the places in `found` of the stores that have the file. */
  private holders: Map<string, number[]> | undefined;

  private constructor(
    readonly found: Found[],
    /** The files that belong to none. */
    readonly others: readonly Entry[],
  ) {}

  static async among(
    entries: readonly Entry[],
    formats: readonly FileFormat[],
    settingsFormat: FileFormat,
    tools: Tools,
  ): Promise<Stores> {
    const found: Found[] = [];
    const taken = new Set<Entry>();
    for (const format of formats) {
      // Images may be those of two stores, but no file is read twice.
      const parts = new Set(found.flatMap((store) => store.parts ?? []));
      const offered = entries.filter((entry) => !parts.has(entry));
      const claim = await (await (format as StoreEntry).store?.load())?.store.claim?.(offered, tools);
      if (!claim) continue;
      for (const store of claim.stores) {
        found.push(asLog(store, format));
        for (const file of [...store.parts, ...store.media]) taken.add(file);
      }
      for (const file of claim.settings ?? []) {
        found.push({ ...file, format: settingsFormat, container: file.path });
        taken.add(file);
      }
      for (const entry of offered) if (claim.owns?.(entry.path)) taken.add(entry);
    }
    return new Stores(
      found,
      entries.filter((entry) => !taken.has(entry)),
    );
  }

  /** Given files that have changed, those of `found` that they are part of, as they are now. */
  revise(changed: readonly Entry[]): Found[] {
    const now = new Map(changed.map((entry) => [entry.path, entry]));
    const current = (file: Entry) => now.get(file.path) ?? file;
    this.holders ??= this.findHolders();
    const places = new Set(changed.flatMap(({ path }) => this.holders?.get(path) ?? []));
    return Array.from(places, (place) => {
      const known = this.found[place];
      const { path, parts, media = [], format } = known;
      this.found[place] = parts
        ? asLog({ path, parts: parts.map(current), media: media.map(current) }, format)
        : { ...known, ...current(known) };
      return this.found[place];
    });
  }

  private findHolders(): Map<string, number[]> {
    const holders = new Map<string, number[]>();
    this.found.forEach((store, place) => {
      for (const { path } of [...(store.parts ?? [store]), ...(store.media ?? [])]) {
        if (!holders.get(path)?.push(place)) holders.set(path, [place]);
      }
    });
    return holders;
  }
}
