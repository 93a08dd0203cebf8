/** W&B's runs. Each time that one is started or resumed, it gets a folder with a `run-ID.wandb`. */
import { groupBy } from '../../base/collections.js';
import { dirName } from '../../base/paths.js';
import type { Entry } from '../../sources/origin.js';
import { objectOf } from './logged-objects.js';
import type { Note } from './notes.js';
import { type LoggedObject, Objects } from './objects.js';
import { below, byName, filesIn, joined, lastPart, nearestAmong } from './paths.js';
import type { Claim, Follower, StoreFiles, StoreFormat, StoreReading } from './store-format.js';
import { Stream } from './stream.js';
import { describeRun } from './wandb-run.js';

const LATEST = 'latest-run';
/** What the client itself puts in a run's folder. Files that the script saved there may be logs of other formats. */
const OWN_FILE =
  /^(logs\/|tmp\/|[^/]*\.synced$|files\/(media\/|code\/|wandb-[\w-]+\.json$|(output(_\w+)?\.log|config\.yaml|requirements\.txt|conda-environment\.yaml|(upstream_)?diff\w*\.patch)$))/;
const DEBUG_LOG = /^debug(-[\w.-]+)?\.log$/;

const idOf = (path: string) => lastPart(path).replace(/^run-|\.wandb(\.gz)?$/g, '');
/** The folder of all the runs. */
const homeOf = (path: string) => dirName(dirName(path));
/** Offline or not, a folder's name goes on with the time at which it was made. */
const beganAt = (path: string) => lastPart(dirName(path)).replace(/^\D*(?=\d{8}_)/, '');

function claim(entries: readonly Entry[]): Claim {
  const files = entries.filter(({ path }) => path.endsWith('.wandb'));
  const inFolder = filesIn(
    files.map(({ path }) => dirName(path)),
    entries,
  );
  const copies = new Set<string>();
  const stores = Array.from(groupBy(files, ({ path }) => joined(homeOf(path), idOf(path))).values(), (all) => {
    const originals = all.filter(({ path }) => lastPart(dirName(path)) !== LATEST);
    const parts = (originals.length > 0 ? originals : all).sort((a, b) => byName(beganAt(a.path), beganAt(b.path)));
    for (const { path } of all.filter((file) => !parts.includes(file))) copies.add(dirName(path));
    const media = parts.flatMap(({ path }) => {
      const folder = dirName(path);
      return inFolder.get(folder)?.filter((file) => below(folder, file.path).startsWith('files/media/')) ?? [];
    });
    return { path: parts[0].path, parts, media };
  });
  const homes = new Set(files.map(({ path }) => homeOf(path)));
  function owns(path: string): boolean {
    const folder = nearestAmong(inFolder, path);
    if (folder !== undefined && (copies.has(folder) || OWN_FILE.test(below(folder, path)))) return true;
    return homes.has(dirName(path)) && DEBUG_LOG.test(lastPart(path));
  }
  return { stores, owns };
}

/** One of a run's files. */
interface Segment {
  path: string;
  stream: Stream;
  /** All but its objects. */
  notes: Note[];
  objects: LoggedObject[];
  shown: Objects;
}

const sectionsOf = (index: number) => ({ points: `${index + 1} a`, objects: `${index + 1} b` });

class WandbRun implements Follower {
  private readonly segments: Segment[] = [];

  async read(files: StoreFiles, reading: StoreReading): Promise<void> {
    const { path: key, parts } = files;
    await this.dropFrom(await this.firstOutdated(parts, reading), key, reading);
    const describe = () => {
      const notes = this.segments.flatMap((segment) => segment.notes);
      const place = { key, folder: homeOf(key), id: idOf(key), began: beganAt(key) };
      return reading.runs.describe(describeRun(place, notes));
    };
    for (const [index, file] of parts.entries()) {
      const sections = sectionsOf(index);
      const segment = (this.segments[index] ??= {
        path: file.path,
        stream: new Stream(this.segments[index - 1]?.stream.state),
        notes: [],
        objects: [],
        shown: new Objects(key, sections.objects),
      });
      const take = async (batches: Uint8Array[], notes: Note[]) => {
        for (const note of notes) {
          if (note.type === 'object') segment.objects.push(objectOf(note, joined(dirName(file.path), 'files')));
          else segment.notes.push(note);
        }
        await describe();
        await reading.runs.add(key, sections.points, batches);
      };
      const onProgress = (offset: number) => reading.onProgress((index + offset / (file.size || 1)) / parts.length);
      await segment.stream.read(file, { format: 'wandb', take, onProgress }, reading);
      await segment.shown.show(segment.objects, files, reading);
    }
    await describe();
  }

  /** A file's steps may follow from those of the files before it. */
  private async firstOutdated(parts: readonly Entry[], reading: StoreReading): Promise<number> {
    let hasEarlierGrown = false;
    for (const [index, { path, stream, notes }] of this.segments.entries()) {
      const file = parts.at(index);
      if (file?.path !== path || (await stream.isReplaced(file, reading))) return index;
      if (hasEarlierGrown && notes.some(({ type }) => type === 'continued')) return index;
      hasEarlierGrown ||= stream.hasChanged(file);
    }
    return this.segments.length;
  }

  private async dropFrom(first: number, key: string, { runs }: StoreReading): Promise<void> {
    for (let index = first; index < this.segments.length; index++) {
      for (const section of Object.values(sectionsOf(index))) await runs.drop(key, section);
    }
    this.segments.length = first;
  }
}

export const store: StoreFormat = { claim, follow: () => new WandbRun() };
