/** Which files may leave the machine, by the server or in a site: the logs, and nothing else. */
import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Problem } from '../base/problem.js';
import { type Found, sniff, Surveyor } from '../engine/survey.js';
import { type Manifest, MANIFEST_FORMAT } from '../sources/manifest.js';
import { baseName, type Entry, type Origin } from '../sources/origin.js';

export interface Published {
  name: string;
  /** By path, with where each is on disk. */
  files: Map<string, Entry & { onDisk: string }>;
  problems: Problem[];
}

/** Some files are taken for logs by name alone. A link of such a name has to lead to one. */
async function isWhatItSays(file: Found, onDisk: string): Promise<boolean> {
  const target = basename(await realpath(onDisk).catch(() => onDisk));
  if (file.path !== file.container || target === baseName(file.path) || file.size === 0) return true;
  if (file.format === 'events' && target.includes('tfevents')) return true;
  if (file.format !== 'events' && file.format !== 'npy' && file.format !== 'hparams') return true;
  return (await sniff(file).catch(() => undefined)) === file.format;
}

export class Publisher {
  private readonly surveyor: Surveyor;

  constructor(
    private readonly origin: Origin,
    private readonly stepColumn?: string,
  ) {
    this.surveyor = new Surveyor(stepColumn);
  }

  async list(): Promise<Published> {
    const listing = await this.origin.list();
    const survey = await this.surveyor.survey(listing.entries);
    const entries = new Map(listing.entries.map((entry) => [entry.path, entry]));
    const files: Published['files'] = new Map();
    const problems = [...listing.problems, ...survey.problems];
    const admit = async (file: Found) => {
      const entry = entries.get(file.container);
      if (entry?.location.type !== 'disk') return;
      const onDisk = entry.location.path;
      if (await isWhatItSays(file, onDisk)) files.set(entry.path, { ...entry, onDisk });
      else problems.push({ kind: 'skipped', file: file.path, message: 'it links to a file that is not a log' });
    };
    await Promise.all(survey.found.map(admit));
    const archives = new Set(survey.found.filter((file) => file.path !== file.container).map((file) => file.container));
    // The page looks inside archives itself, and finds the same problems there.
    const outside = ({ file }: Problem) => archives.size === 0 || entries.has(file);
    return { name: listing.folder ?? basename(this.origin.name), files, problems: problems.filter(outside) };
  }

  manifest(
    { name, files, problems }: Published,
    urlOf: (entry: Entry) => string,
    live?: Pick<Manifest, 'interval' | 'parser'>,
  ): string {
    const manifest: Manifest = {
      format: MANIFEST_FORMAT,
      version: 1,
      name,
      ...live,
      stepColumn: this.stepColumn,
      files: [...files.values()]
        .sort((a, b) => (a.path < b.path ? -1 : 1))
        .map((entry) => {
          const { path, size, modified, direct, loose } = entry;
          return { path, url: urlOf(entry), size, modified, direct, loose };
        }),
      problems,
    };
    return JSON.stringify(manifest);
  }
}

/** Fails for a file that was named and is no log. */
export function expectLogs({ files, problems }: Published, origin: Origin): void {
  const error = problems.find(({ kind, file }) => kind === 'error' && file === basename(origin.name));
  if (files.size === 0 && error) throw new Error(`${origin.name}: ${error.message}`);
}
