/** Which files may leave the machine, by the server or in a site: the logs, and nothing else. */
import { basename } from 'node:path';
import { groupBy } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { listZip } from '../engine/archives/zip.js';
import type { FileFormat } from '../engine/formats/file-format.js';
import { formatByName } from '../engine/formats/registry.js';
import { byPath, type Found, isPrivateStore } from '../engine/found.js';
import { resemblesSettings } from '../engine/settings-files.js';
import { Surveyor } from '../engine/survey.js';
import { isSeekable } from '../sources/bytes.js';
import { type Manifest, MANIFEST_FORMAT, type ManifestFile, SITE_PAGE } from '../sources/manifest.js';
import { baseName, type Entry, type Listing, type ListOptions, type Origin } from '../sources/origin.js';
import { withoutSideFiles } from '../sources/side-files.js';
import { SettingsCleaner } from './cleaned-settings.js';

/** Its bytes are at its `location`. */
export interface PublishedFile extends Entry {
  /** The file that it is, or was taken from. Only if `location` is on disk may that file be given out. */
  onDisk: string;
  /** Only for a file on disk that is not an archive of logs. */
  format?: FileFormat;
  /** It stands for a folder's settings files. */
  isCleaned?: boolean;
}

export interface Published {
  name: string;
  /** By path. */
  files: Map<string, PublishedFile>;
  /** Those of trackers' stores. The command reads them, and gives out only what the viewer shows. */
  withheld: Entry[];
  problems: Problem[];
}

/** A listed file, and the logs and settings that it is or holds. */
interface Container {
  entry: Entry;
  onDisk: string;
  found: Found[];
}

/** A list of embeddings is made anew from the configuration that is given out. */
const isStored = ({ format, bytes }: Found) => format.name !== 'embeddings' || !bytes;
const isPrivate = ({ format }: Found) => format.isPrivate === true;
/** A link may lead to any file, so only its values are given out. */
const isLinkedSettings = ({ format, linkedTo }: Found) => format.role === 'settings' && linkedTo !== undefined;

/** Hydra's other files, and an editor's copies, repeat the settings. An archive within may hold anything. */
function mayHoldSettings(member: string): boolean {
  const format = formatByName({ name: baseName(member) });
  if (format) return format.isPrivate === true;
  return resemblesSettings(member) || /(^|\/)\.hydra\/|\.(zip|tar|tgz|tar\.\w+|7z)$/i.test(member);
}

/** A member of an archive as a file of its own. One that is gzipped stays so. */
function asItIsStored({ path, location, size, packedSize, modified, direct, loose }: Found): Entry {
  const entry = { path, location, size, modified, direct, loose };
  if (location.type !== 'inflate' || packedSize === undefined) return entry;
  return { ...entry, location: location.of, size: packedSize };
}

/** Its origin is one from `originOf`, which has checked the links. */
export class Publisher {
  private readonly surveyor: Surveyor;
  private readonly cleaner = new SettingsCleaner();
  /** By path: whether the archive, at that stamp, may hold settings. */
  private readonly archives = new Map<string, { stamp: string; holdsSettings: boolean }>();
  private latest: { listing: Listing; published: Published } | undefined;

  constructor(
    private readonly origin: Origin,
    private readonly stepColumn?: string,
  ) {
    this.surveyor = new Surveyor(stepColumn);
  }

  /** The same object for as long as nothing changes. */
  async list(options?: ListOptions): Promise<Published> {
    const listing = await this.origin.list(options);
    const hasFailed = this.latest?.published.problems.some(({ kind }) => kind === 'error');
    if (this.latest?.listing === listing && !hasFailed) return this.latest.published;
    const published = await this.publish(withoutSideFiles(listing));
    this.latest = { listing, published };
    return published;
  }

  private async publish(listing: Listing): Promise<Published> {
    const survey = await this.surveyor.survey(listing.entries);
    const entries = new Map(listing.entries.map((entry) => [entry.path, entry]));
    const containers = new Map<string, Container>();
    for (const [path, found] of groupBy(survey.found.filter(isStored), ({ container }) => container)) {
      const entry = entries.get(path);
      if (entry?.location.type === 'disk') containers.set(path, { entry, onDisk: entry.location.path, found });
    }

    const files: Published['files'] = new Map();
    const problems = [...listing.problems, ...survey.problems];
    const settings: Found[] = [];
    const withheld = new Map<string, Entry>();
    const admitStore = (store: Found, onDisk: string) => {
      const own = [...(store.parts ?? [asItIsStored(store)]), ...(store.media ?? [])];
      if (isPrivateStore(store)) return own.forEach((file) => withheld.set(file.path, file));
      // A table shows by its header what it is, but under an image's name a link may lead to any file.
      const linkedImages = new Set(store.media?.filter(({ linkedTo }) => linkedTo !== undefined));
      for (const file of own.filter((one) => !linkedImages.has(one))) {
        files.set(file.path, { ...file, onDisk: file.location.type === 'disk' ? file.location.path : onDisk });
      }
    };
    const wholeArchives: string[] = [];
    const admit = async ({ entry, onDisk, found }: Container) => {
      const [file] = found;
      if (file.siteFiles) {
        for (const part of file.siteFiles.filter(({ path }) => baseName(path) !== SITE_PAGE)) {
          if (part.location.type === 'disk') files.set(part.path, { ...part, onDisk: part.location.path });
        }
      } else if (file.format.store && entries.has(file.parts?.[0].path ?? file.path)) {
        admitStore(file, onDisk);
      } else if (file.path === entry.path) {
        if (isPrivate(file) || isLinkedSettings(file)) settings.push(file);
        else files.set(entry.path, { ...entry, onDisk, format: file.format });
      } else if (found.some((one) => isPrivate(one) || one.format.store) || (await this.holdsSettings(entry))) {
        for (const member of found) {
          if (isPrivate(member)) settings.push(member);
          else if (member.format.store) admitStore(member, onDisk);
          else files.set(member.path, { ...asItIsStored(member), onDisk });
        }
      } else {
        files.set(entry.path, { ...entry, onDisk });
        wholeArchives.push(entry.path);
      }
    };
    const noteFailure = ({ entry }: Container, error: unknown) => {
      // A file that was deleted since it was listed is simply gone.
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
      problems.push({ kind: 'error', file: entry.path, message: messageOf(error) });
    };
    await Promise.all([...containers.values()].map((one) => admit(one).catch((error) => noteFailure(one, error))));

    const cleaned = await this.cleaner.clean(settings.sort(byPath));
    for (const [{ container }, copy] of cleaned.copies) {
      files.set(copy.path, { ...copy, onDisk: containers.get(container)?.onDisk ?? '', isCleaned: true });
    }
    // The page looks inside the archives that it is sent, and finds the same problems there.
    const isWithin = (file: string, archive: string) =>
      entries.size === 1 || file.startsWith(`${archive.replace(/\.zip$/i, '')}/`);
    const isOutside = ({ file }: Problem) => entries.has(file) || !wholeArchives.some((path) => isWithin(file, path));
    const name = listing.folder ?? basename(this.origin.name);
    return {
      name,
      files,
      withheld: [...withheld.values()],
      problems: [...problems.filter(isOutside), ...cleaned.problems],
    };
  }

  private async holdsSettings({ path, location, size, modified }: Entry): Promise<boolean> {
    const stamp = `${size} ${modified}`;
    let known = this.archives.get(path);
    if (known?.stamp !== stamp) {
      const members = await listZip(location, size);
      known = { stamp, holdsSettings: members.some(({ name }) => mayHoldSettings(name)) };
      this.archives.set(path, known);
    }
    return known.holdsSettings;
  }

  /** With `live`, for the server. */
  manifest(
    { name, files, problems }: Published,
    urlOf: (entry: Entry) => string,
    live?: Pick<Manifest, 'interval' | 'parser'>,
  ): string {
    const describe = (entry: Entry): ManifestFile => {
      const { path, size, modified, direct, loose, location } = entry;
      const sequential = live && !isSeekable(location) ? true : undefined;
      return { path, url: urlOf(entry), size, modified, direct, loose, sequential };
    };
    const sorted = [...files.values()].sort(byPath);
    const settings = sorted.filter(({ isCleaned }) => isCleaned).map(describe);
    const manifest: Manifest = {
      format: MANIFEST_FORMAT,
      version: 1,
      name,
      ...live,
      stepColumn: this.stepColumn,
      files: sorted.filter(({ isCleaned }) => !isCleaned).map(describe),
      settings: settings.length > 0 ? settings : undefined,
      problems,
    };
    return JSON.stringify(manifest);
  }
}

export const isEmpty = ({ files, withheld }: Published): boolean => files.size + withheld.length === 0;

/** Fails for a file that was named and is no log. */
export function expectLogs(published: Published, origin: Origin): void {
  const error = published.problems.find(({ kind, file }) => kind === 'error' && file === basename(origin.name));
  if (isEmpty(published) && error) throw new Error(`${origin.name}: ${error.message}`);
}
