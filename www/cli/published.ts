/** Which files may leave the machine, by the server or in a site: the logs, and nothing else. */
import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import type { FileFormat } from '../engine/formats/file-format.js';
import { byPath, type Found } from '../engine/found.js';
import { sniff } from '../engine/sniff.js';
import { Surveyor } from '../engine/survey.js';
import { type Manifest, MANIFEST_FORMAT } from '../sources/manifest.js';
import { baseName, type Entry, type Origin } from '../sources/origin.js';

export interface PublishedFile extends Entry {
  onDisk: string;
  /** None for an archive of logs. */
  format?: FileFormat;
}

export interface Published {
  name: string;
  /** By path. */
  files: Map<string, PublishedFile>;
  problems: Problem[];
}

/** Some files are taken for logs by name alone. A link of such a name has to lead to one. */
async function isWhatItSays(file: Found, onDisk: string): Promise<boolean> {
  const { format } = file;
  if (!format.isNamed || file.path !== file.container || file.size === 0) return true;
  const target = basename(await realpath(onDisk));
  if (target === baseName(file.path)) return true;
  if (format.nameMark !== undefined && target.includes(format.nameMark)) return true;
  const verdict = await sniff(file);
  return verdict.type === 'file' && verdict.format === format;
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
      const format = file.path === file.container ? file.format : undefined;
      try {
        if (await isWhatItSays(file, onDisk)) files.set(entry.path, { ...entry, onDisk, format });
        else problems.push({ kind: 'skipped', file: file.path, message: 'it links to a file that is not a log' });
      } catch (error) {
        // A file that was deleted since it was listed is simply gone.
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
        problems.push({ kind: 'error', file: file.path, message: messageOf(error) });
      }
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
      files: [...files.values()].sort(byPath).map((entry) => {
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
