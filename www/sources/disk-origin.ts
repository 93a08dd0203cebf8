/** Listing folders and files on disk, in Node. */
import { constants, lstatSync, type Stats } from 'node:fs';
import { lstat, open, readdir, realpath, stat, statfs } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { failure } from '../base/errors.js';
import { causeOf, isMissing } from './disk.js';
import { type Entry, NEVER_A_LOG, type Origin } from './origin.js';
import { isSideFile } from './side-files.js';
import { type Child, type Folder, type Sight, Tree } from './tree.js';

/** A local disk answers at once, and its folders' times can be trusted. A mounted bucket's may never change. */
type Volume = 'local' | 'nfs' | 'other';

/** As Linux numbers them: ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlays. */
const LOCAL_TYPES = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
const NFS_TYPE = 0x6969;
/** A second change within this time may leave a folder's times as the first did. */
const COARSEST_TIME_MS = 2500;
/** Reading 200,000 names then takes under a hundredth of the time between two reads. */
const REST_MS = 0.3;
const SLICE_MS = 10;

const volumes = new Map<number, Volume>();

async function volumeOf(path: string, { dev }: Stats): Promise<Volume> {
  let volume = volumes.get(dev);
  if (!volume) {
    const [asked] = await Promise.allSettled([statfs(path)]);
    const type = asked.status === 'fulfilled' ? asked.value.type : 0;
    volume = type === NFS_TYPE ? 'nfs' : 'other';
    if (LOCAL_TYPES.includes(type)) volume = 'local';
    volumes.set(dev, volume);
  }
  return volume;
}

let sliceEnd = 0;
let pause: Promise<void> | undefined;

/** On a local disk, a call through Node's threads costs several times the call itself. */
async function lstatOn(volume: Volume, path: string): Promise<Stats> {
  if (volume !== 'local') return lstat(path);
  if (performance.now() > sliceEnd) {
    pause ??= setImmediate().then(() => {
      pause = undefined;
      sliceEnd = performance.now() + SLICE_MS;
    });
    await pause;
  }
  return lstatSync(path);
}

/** NFS keeps a file's size for up to a minute, but asks the server when the file is opened. */
async function statAfresh(path: string): Promise<Stats> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return file.stat().finally(() => file.close());
}

function entryOf(path: string, real: string, stats: Stats, isLink: boolean): Entry {
  const entry: Entry = { path, location: { type: 'disk', path: real }, size: stats.size, modified: stats.mtimeMs };
  return isLink ? { ...entry, linkedTo: basename(real) } : entry;
}

/** Copied folders are full of links that lead nowhere: to the last checkpoint, to W&B's debug logs, to Emacs's locks. */
function isSurelyNoLog(path: string): boolean {
  return NEVER_A_LOG.test(path) || isSideFile(path) || /(^|\/)debug(-\w+)?\.log$/.test(path);
}

class DiskFolder implements Folder {
  readonly stamp: string;
  readonly isExact: boolean;

  constructor(
    readonly place: string,
    { ino, mtimeMs, ctimeMs }: Stats,
    readonly volume: Volume,
  ) {
    this.stamp = `${ino} ${mtimeMs} ${ctimeMs}`;
    this.isExact = volume === 'local' && Date.now() - ctimeMs > COARSEST_TIME_MS;
  }

  async children(): Promise<Child[]> {
    try {
      const items = await readdir(this.place, { withFileTypes: true });
      return items.map((item) => new DiskChild(this, item.name, item.isDirectory()));
    } catch (error) {
      throw failure('Error', 'UNREADABLE', causeOf(error), error);
    }
  }
}

class DiskChild implements Child {
  constructor(
    private readonly folder: DiskFolder,
    readonly name: string,
    readonly isFolder: boolean,
  ) {}

  /** Follows a link, as researchers gather runs with them. */
  async look(path: string): Promise<Sight> {
    const { place, volume } = this.folder;
    const onDisk = place.endsWith(sep) ? place + this.name : place + sep + this.name;
    let isLink = false;
    try {
      const own = await lstatOn(volume, onDisk);
      isLink = own.isSymbolicLink();
      const real = isLink ? await realpath(onDisk) : onDisk;
      const stats = isLink ? await lstat(real) : own;
      const itsVolume = volumes.get(stats.dev) ?? (await volumeOf(real, stats));
      if (stats.isDirectory()) return { folder: new DiskFolder(real, stats, itsVolume) };
      if (!stats.isFile()) return undefined;
      const mayBeStale = itsVolume === 'nfs' && !NEVER_A_LOG.test(path);
      return { entry: entryOf(path, real, mayBeStale ? await statAfresh(real) : stats, isLink) };
    } catch (error) {
      // Node cannot spell a name that is not UTF-8, so such a file only seems to have been deleted.
      if (isMissing(error) && !isLink && !path.includes('\ufffd')) return undefined;
      const kind = isMissing(error) && isSurelyNoLog(path) ? 'skipped' : 'error';
      return { problem: { kind, file: path, message: `it cannot be read: ${causeOf(error)}` } };
    }
  }
}

/** An SQLite database has its latest rows in this file, if there is one. */
async function walOf({ path }: Entry, realPath: string): Promise<Entry[]> {
  const [asked] = await Promise.allSettled([lstat(`${realPath}-wal`)]);
  const isThere = asked.status === 'fulfilled' && asked.value.isFile();
  return isThere ? [entryOf(`${path}-wal`, `${realPath}-wal`, asked.value, false)] : [];
}

/** `label` replaces the folder's own name. */
export function diskOrigin(given: string | URL, label?: string): Origin {
  const name = given instanceof URL ? fileURLToPath(given) : given;
  const path = resolve(name);
  const ownName = label ?? basename(path);
  const tree = new Tree(REST_MS);
  return {
    name,
    key: path,
    async list({ isPoll = false } = {}) {
      try {
        const realPath = await realpath(path);
        const stats = await stat(realPath);
        const volume = await volumeOf(realPath, stats);
        if (!stats.isFile()) {
          return { ...(await tree.list(new DiskFolder(realPath, stats, volume), isPoll)), folder: ownName, realPath };
        }
        const isLink = (await lstat(path)).isSymbolicLink();
        const entry = entryOf(ownName, realPath, volume === 'nfs' ? await statAfresh(realPath) : stats, isLink);
        return {
          realPath,
          entries: [{ ...entry, direct: true, loose: true }, ...(await walOf(entry, realPath))],
          problems: [],
        };
      } catch (error) {
        throw failure('Error', isMissing(error) ? 'NOT_FOUND' : 'UNREADABLE', `${name}: ${causeOf(error)}`, error);
      }
    },
  };
}
