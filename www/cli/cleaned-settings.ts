/** What the server and a site give out in place of settings files: their values, without secrets. */
import { createHash } from 'node:crypto';
import { groupBy, inParallel } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { CLEANED_SETTINGS } from '../engine/formats/config.js';
import { byRank, describedFolder, type Found } from '../engine/found.js';
import { isEmpty } from '../engine/hparams/sets.js';
import { softened } from '../engine/settings-files.js';
import type { JsonValue } from '../protocol/data.js';
import type { Entry } from '../sources/origin.js';

/** A settings file as it was last read. One with no values has neither a copy nor a problem. */
interface Cleaned {
  stamp: string;
  copy?: Entry;
  problem?: Problem;
}

/** JSON, but for the numbers that only YAML has. */
export function toYaml(value: JsonValue): string {
  if (Number.isNaN(value)) return '.nan';
  if (value === Infinity || value === -Infinity) return value > 0 ? '.inf' : '-.inf';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toYaml).join(',')}]`;
  const pairs = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${toYaml(item)}`);
  return `{${pairs.join(',')}}`;
}

/** Serves as the time of a file that is made in memory. */
export const stampOfBytes = (bytes: string | Uint8Array): number =>
  createHash('sha256').update(bytes).digest().readUIntBE(0, 6);

function copyOf(file: Found, yaml: string): Entry {
  const folder = describedFolder(file);
  const blob = new Blob([yaml]);
  const cleanedPath = folder === '' ? CLEANED_SETTINGS : `${folder}/${CLEANED_SETTINGS}`;
  return {
    // Under its own name, a trainer's file counts for more.
    path: file.format.isPrivate ? cleanedPath : file.path,
    location: { type: 'blob', blob },
    size: blob.size,
    // Not the file's own: in an archive that is a checksum, which depends on the secrets.
    modified: stampOfBytes(yaml),
  };
}

/** Remembers what it has read, so that a refresh reads only the files that changed. */
export class SettingsCleaner {
  private known = new Map<string, Cleaned>();

  /** One copy for each folder that the files describe, beside the file that it stands for. */
  async clean(files: readonly Found[]): Promise<{ copies: [Found, Entry][]; problems: Problem[] }> {
    const known = new Map<string, Cleaned>();
    await inParallel(files, 8, async (file) => {
      known.set(file.path, await this.read(file));
    });
    this.known = known;
    const copies: [Found, Entry][] = [];
    for (const ofFolder of groupBy(files.toSorted(byRank), describedFolder).values()) {
      const first = ofFolder.find(({ path }) => known.get(path)?.copy);
      const copy = first && known.get(first.path)?.copy;
      if (first && copy) copies.push([first, copy]);
    }
    return { copies, problems: files.flatMap(({ path }) => known.get(path)?.problem ?? []) };
  }

  private async read(file: Found): Promise<Cleaned> {
    const stamp = `${file.packedSize ?? file.size} ${file.modified}`;
    const known = this.known.get(file.path);
    if (known?.stamp === stamp) return known;
    try {
      const hparams = (await file.format.read?.(file))?.hparams ?? {};
      return isEmpty(hparams) ? { stamp } : { stamp, copy: copyOf(file, toYaml(hparams)) };
    } catch (error) {
      const problem = softened(file, { kind: 'error', file: file.path, message: messageOf(error) });
      // Only a fault in the contents lasts until the file changes.
      return { stamp: (error as Error).name === 'ValueError' ? stamp : '', problem };
    }
  }
}
