import type { Problem } from '../base/problem.js';
import type { Location } from './bytes.js';

export interface Entry {
  /** Relative to the origin, with "/" between folders. */
  path: string;
  location: Location;
  /** Infinity for a gzip file's contents, and then `packedSize` is the file's own. */
  size: number;
  packedSize?: number;
  /** Changes when the file does. */
  modified: number;
  /** The user named this very file, so it gets the benefit of the doubt, and an error if it is no log. */
  direct?: boolean;
  /** It came without a folder, so its run is named after the file. */
  loose?: boolean;
  /** On disk, if it is a link: the name of the file that it leads to. */
  linkedTo?: string;
}

const diskPathOf = ({ location }: Entry) => (location.type === 'disk' ? location.path : undefined);

/** A link may come to lead to another file. */
export const isSamePlace = (a: Entry, b: Entry): boolean => diskPathOf(a) === diskPathOf(b);

/** Whether two listings of one path show no change. */
export function isSameFile(a: Entry, b: Entry): boolean {
  return a.size === b.size && a.packedSize === b.packedSize && a.modified === b.modified && isSamePlace(a, b);
}

export interface Listing {
  /** The folder's name, if the origin is one. */
  folder?: string;
  /** On disk, where its links lead. */
  realPath?: string;
  entries: Entry[];
  problems: Problem[];
  /** What a manifest asks for: a step column, and the seconds between refreshes. */
  stepColumn?: string;
  interval?: number;
}

export interface ListOptions {
  isPoll?: boolean;
}

/** A folder or file that can be listed, and listed again to see what has changed. */
export interface Origin {
  /** For messages. */
  name: string;
  /** Origins with the same key are the same place. */
  key?: string;
  url?: string;
  /** Of a dropped item, it is known only once that has been listed. */
  handle?: FileSystemHandle;
  /** It holds files that a program gave as `{ path, bytes }`. */
  isBytes?: boolean;
  /** A poll may leave the changes of quiet files and folders to a later one. Nobody may change the result. */
  list(options?: ListOptions): Promise<Listing>;
}

/** Here, so that what only looks for a manifest need not load the code that reads one. */
export const MANIFEST_FILE = 'manifest.json';

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** `name`, or with a number after it if that is taken. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let unused = name;
  for (let n = 2; isTaken(unused); n++) unused = `${name} (${n})`;
  return unused;
}

export function withPrefix(listing: Listing, prefix: string): Listing {
  return {
    ...listing,
    entries: listing.entries.map((entry) => ({ ...entry, path: prefix + entry.path })),
    problems: listing.problems.map((problem) => ({ ...problem, file: prefix + problem.file })),
  };
}

/** Several origins as one. Folders keep their names as prefixes, and one that cannot be listed becomes a problem. */
export function combine(origins: readonly Origin[]): Origin {
  if (origins.length === 1) return origins[0];
  const previous = new Map<Origin, Listing>();
  return {
    name: origins.map((origin) => origin.name).join(', '),
    async list(options) {
      const results = await Promise.allSettled(origins.map((origin) => origin.list(options)));
      const taken = new Set<string>();
      const listings = results.map((result, i): Listing => {
        if (result.status === 'rejected') {
          if (previous.size === 0 && results.every(({ status }) => status === 'rejected')) throw result.reason;
          const problem = { kind: 'error', file: origins[i].name, message: (result.reason as Error).message } as const;
          const { entries = [] } = previous.get(origins[i]) ?? {};
          entries.forEach(({ path }) => taken.add(path.split('/')[0]));
          return { entries, problems: [problem] };
        }
        const { folder, entries } = result.value;
        const wanted = folder ?? entries[0]?.path ?? '';
        const name = unusedName(wanted, (name) => taken.has(name));
        taken.add(name);
        const listing = folder === undefined && name === wanted ? result.value : withPrefix(result.value, `${name}/`);
        previous.set(origins[i], listing);
        return listing;
      });
      return {
        entries: listings.flatMap((listing) => listing.entries),
        problems: listings.flatMap((listing) => listing.problems),
        interval: listings.find((listing) => listing.interval)?.interval,
      };
    },
  };
}

/** Skipped by name, so that a data set of a million images costs no read. */
export const NEVER_A_LOG =
  /\.(png|jpe?g|gif|webp|bmp|tiff?|svg|pdf|wav|mp[34]|flac|ogg|avi|webm|pth?|ckpt|safetensors|onnx|h5|hdf5|keras|pkl|pickle|tfrecords?|arrow|tar|tgz|py|pyc|ipynb|sh|md|html|ya?ml|toml|lock|index|meta|data-\d+-of-\d+)$/i;

/** Where rsync, Syncthing, Dropbox, file servers and desktops keep unfinished, earlier and deleted copies. */
export const isSideFolder = (name: string): boolean =>
  /^(\.rsync([-_.].*)?|\.~tmp~|\.partial|\.stversions|\.dropbox\.cache|\.AppleDouble|@eaDir|\.Trash(es|-\d+)?|\$RECYCLE\.BIN)$/i.test(
    name,
  );

/** Never searched: they are huge and hold no logs, or hold only copies. */
export const isIgnoredFolder = (name: string): boolean =>
  ['.git', 'node_modules', '__pycache__', '__MACOSX', '.venv', '.ipynb_checkpoints'].includes(name) ||
  isSideFolder(name);

/** Also ends a link loop where the platform does not reveal links. */
export const MAX_FOLDER_DEPTH = 40;
