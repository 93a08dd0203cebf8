/** Trackio's runs, whether their rows are in a project's database or still in the inbox. */
import { dirName } from '../../base/paths.js';
import type { JsonValue } from '../../protocol/data.js';
import type { Entry } from '../../sources/origin.js';
import { objectOf } from './logged-objects.js';
import { parseNotes } from './notes.js';
import { type LoggedObject, Objects } from './objects.js';
import { joined, lastPart } from './paths.js';
import { settingsFrom, SYSTEM_AXIS } from './run-settings.js';
import type { StoreFiles, StoreReading } from './store-format.js';
import type { Points } from './worker/row-packer.js';

/** A project's path is that of its database, less the extension. */
export function trackioMedia(entries: readonly Entry[], project: string): Entry[] {
  const folder = joined(dirName(project), 'media', lastPart(project));
  return entries.filter(({ path }) => path.startsWith(`${folder}/`));
}

/** What a row says of its run. */
export const rowsRun = (id: string, name: string): string => `${id}\n${name}`;

const NOT_FINITE = new Set(['NaN', 'Infinity', '-Infinity']);

/** Trackio's own keys begin so. They hold the user, the command line and the environment. */
const isOwnKey = (key: string) => key.startsWith('_');

function hparamsOf(config: Record<string, unknown>): Record<string, JsonValue> {
  const settings = Object.entries(config).filter(([key]) => !isOwnKey(key));
  const valueOf = (value: unknown) => (NOT_FINITE.has(value as string) ? Number(value) : (settingsFrom(value) ?? null));
  return Object.fromEntries(settings.map(([key, value]) => [key, valueOf(value)]));
}

interface Shown {
  name: string;
  objects: LoggedObject[];
  images: Objects;
}

export class TrackioProject {
  /** By id. */
  private readonly runs = new Map<string, Shown>();

  constructor(private readonly path: string) {}

  nameOf(id: string): string | undefined {
    return this.runs.get(id)?.name;
  }

  /** Without a configuration, the run is only listed, unless it is already. */
  async describe(id: string, name: string, config: unknown, { runs }: StoreReading): Promise<void> {
    const known = this.runs.get(id);
    if (known && config === undefined) return;
    const key = this.keyOf(id);
    if (!known) this.runs.set(id, { name, objects: [], images: new Objects(key, '2') });
    const fields: Record<string, unknown> = { ...(config as object) };
    const { _Group: group, _Created: created } = fields;
    await runs.describe({
      key,
      folder: joined(this.path, typeof group === 'string' ? group : ''),
      name,
      id,
      began: typeof created === 'string' ? created : undefined,
      hparams: hparamsOf(fields),
      facts: { axes: [SYSTEM_AXIS] },
    });
  }

  async add({ batches, notes }: Points, reading: StoreReading): Promise<void> {
    const idOf = async (run: string) => {
      const [id] = run.split('\n', 1);
      await this.describe(id, run.slice(id.length + 1), undefined, reading);
      return id;
    };
    for (const note of parseNotes(notes).filter((note) => note.type === 'object')) {
      this.runs.get(await idOf(note.run ?? ''))?.objects.push(objectOf(note, joined(dirName(this.path), 'media')));
    }
    await Promise.all(batches.map(async ([run, batch]) => reading.runs.add(this.keyOf(await idOf(run)), '1', [batch])));
  }

  async showObjects(files: StoreFiles, reading: StoreReading): Promise<void> {
    for (const { objects, images } of this.runs.values()) await images.show(objects, files, reading);
  }

  private keyOf(id: string): string {
    return `trackio ${joined(this.path, id)}`;
  }
}
