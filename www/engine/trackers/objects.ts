/** The values of a run that are more than numbers, and that a store names one by one: images, sounds, tables and text. */
import { inParallel } from '../../base/collections.js';
import { messageOf } from '../../base/errors.js';
import { count } from '../../base/format.js';
import type { Problem } from '../../base/problem.js';
import type { Entry } from '../../sources/origin.js';
import { parseJson } from '../hparams/json.js';
import { mediaByPath, sizeOfImage } from './media.js';
import { isLasting, readText, stampOf, stopsLoad } from './small-files.js';
import type { StoredRecord, StoreFiles, StoreReading } from './store-format.js';
import { tableText } from './tables.js';

export type Content =
  | { type: 'image'; paths: string[]; size?: [number, number] }
  | { type: 'audio'; paths: string[] }
  | { type: 'tableFile'; paths: string[] }
  | { type: 'text'; shape: number[]; strings: string[] }
  /** It is listed as not drawn. */
  | { type: 'other'; plugin: string };

export interface LoggedObject {
  tag: string;
  step: number;
  time: number;
  content: Content;
}

const MAX_TABLE_MIB = 64;
const MAX_NAME_LENGTH = 1000;

const pathsOf = ({ content }: LoggedObject) => ('paths' in content ? content.paths : []);

async function recordOf(object: LoggedObject, files: Entry[], { tools }: StoreReading): Promise<StoredRecord> {
  const { step, time, content } = object;
  const point = { tag: object.tag.slice(0, MAX_NAME_LENGTH), step, time };
  switch (content.type) {
    case 'image': {
      const size = content.size ?? (await sizeOfImage(files[0], tools));
      return { ...point, kind: 'image', plugin: 'images', shape: [...size, files.length], strings: content.paths };
    }
    case 'audio':
      return { ...point, kind: 'audio', plugin: 'audio', shape: [0, 0, files.length], strings: content.paths };
    case 'tableFile': {
      const { columns, data } = { ...(parseJson(await readText(files[0], MAX_TABLE_MIB, tools)) as object) } as never;
      return { ...point, kind: 'text', plugin: 'text', ...tableText(columns, data) };
    }
    case 'text':
      return { ...point, kind: 'text', plugin: 'text', shape: content.shape, strings: content.strings };
    case 'other':
      return { ...point, kind: 'other', plugin: content.plugin.slice(0, MAX_NAME_LENGTH), shape: [], strings: [] };
  }
}

/** One section's. An object is shown once its files are there: a copy of a store may bring them later, or never. */
export class Objects {
  private readonly records = new Map<LoggedObject, StoredRecord>();
  /** Those whose files could not be read as they then were. */
  private readonly faults = new Map<LoggedObject, { stamp: string; problem: Problem }>();
  private shown: LoggedObject[] = [];

  constructor(
    private readonly key: string,
    private readonly section: string,
  ) {}

  /** `objects` are all of them, in order. One that has been given before must be the same object. */
  async show(objects: readonly LoggedObject[], store: StoreFiles, reading: StoreReading): Promise<void> {
    const media = mediaByPath(store.media);
    const hasFiles = (object: LoggedObject) => pathsOf(object).every((path) => media.has(path));
    const present = objects.filter(hasFiles);
    const unread = present.filter((object) => !this.records.has(object));
    await inParallel(unread, 16, (object) => this.read(object, media, reading));

    const ready = present.filter((object) => this.records.has(object));
    const isAppended = this.shown.every((object, i) => ready[i] === object);
    if (!isAppended) await reading.runs.drop(this.key, this.section);
    const added = ready.slice(isAppended ? this.shown.length : 0).flatMap((object) => this.records.get(object) ?? []);
    this.shown = ready;
    await reading.runs.addRecords(this.key, this.section, added);

    for (const { problem } of present.flatMap((object) => this.faults.get(object) ?? [])) reading.report(problem);
    const missing = objects.flatMap(pathsOf).filter((path) => !media.has(path));
    if (missing.length === 0) return;
    const message = `it names ${count(missing.length, 'file')} not found among its media, such as ${missing[0]}`;
    reading.report({ kind: 'skipped', file: store.path, message });
  }

  private async read(object: LoggedObject, media: Map<string, Entry>, reading: StoreReading): Promise<void> {
    const files = pathsOf(object).flatMap((path) => media.get(path) ?? []);
    const stamp = files.map(stampOf).join();
    if (this.faults.get(object)?.stamp === stamp) return;
    try {
      this.records.set(object, await recordOf(object, files, reading));
      this.faults.delete(object);
    } catch (error) {
      if (stopsLoad(error, reading)) throw error;
      if (!isLasting(error)) reading.retryLater();
      const problem = { kind: 'damage', file: files[0].path, message: messageOf(error) } as const;
      this.faults.set(object, { stamp: isLasting(error) ? stamp : '', problem });
    }
  }
}

/** For a store whose objects are known only by the names of their files. It gives the same object for the same file. */
export class NamedImages {
  private known = new Map<string, LoggedObject>();

  /** `read` says what a file is of, if it is to be shown. They come in the order in which they were logged. */
  among(files: readonly Entry[], read: (file: Entry) => Omit<LoggedObject, 'content'> | undefined): LoggedObject[] {
    const known = new Map<string, LoggedObject>();
    for (const file of files) {
      const point = read(file);
      const content: Content = { type: 'image', paths: [file.path] };
      if (point) known.set(stampOf(file), this.known.get(stampOf(file)) ?? { ...point, content });
    }
    this.known = known;
    const timeOf = ({ time }: LoggedObject) => time || 0;
    return [...known.values()].sort((a, b) => timeOf(a) - timeOf(b) || a.step - b.step || (a.tag < b.tag ? -1 : 1));
  }
}
