/** What a page can be given: files, picked folders, dropped items and handles. */
import { messageOf } from '../base/errors.js';
import { type Entry, isIgnoredFolder, type Listing, MAX_FOLDER_DEPTH, type Origin } from './origin.js';

/** A file or folder behind either of the two directory APIs. */
type Item = { name: string } & ({ children(): Promise<Item[]> } | { entry(path: string): Promise<Entry> });

function fileEntry(path: string, file: File): Entry {
  return { path, location: { type: 'blob', blob: file }, size: file.size, modified: file.lastModified };
}

function fromHandle(handle: FileSystemHandle): Item {
  const { name } = handle;
  if (handle.kind === 'file') {
    const file = handle as FileSystemFileHandle;
    const entry = async (path: string): Promise<Entry> => {
      const snapshot = fileEntry(path, await file.getFile());
      // Only a real handle can be posted to a worker.
      const real = typeof FileSystemFileHandle !== 'undefined' && file instanceof FileSystemFileHandle;
      return real ? { ...snapshot, location: { type: 'handle', handle: file } } : snapshot;
    };
    return { name, entry };
  }
  const children = async () => {
    const items = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) items.push(fromHandle(child));
    return items;
  };
  return { name, children };
}

function fromEntry(entry: FileSystemEntry): Item {
  const { name } = entry;
  if (entry.isFile) {
    const file = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return { name, entry: async (path) => fileEntry(path, await file()) };
  }
  const children = async () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const items: Item[] = [];
    // Each call gives at most a hundred.
    for (;;) {
      const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (more.length === 0) return items;
      items.push(...more.map(fromEntry));
    }
  };
  return { name, children };
}

async function walk(items: Item[], prefix: string, depth: number, listing: Listing): Promise<void> {
  const visit = async (item: Item) => {
    const path = prefix + item.name;
    try {
      if ('entry' in item) listing.entries.push(await item.entry(path));
      else if (depth >= MAX_FOLDER_DEPTH)
        throw new Error(`it is over ${MAX_FOLDER_DEPTH} folders deep; is it a link loop?`);
      else if (!isIgnoredFolder(item.name)) await walk(await item.children(), `${path}/`, depth + 1, listing);
    } catch (error) {
      listing.problems.push({ kind: 'error', file: path, message: `it cannot be read: ${messageOf(error)}` });
    }
  };
  await Promise.all(items.map(visit));
}

const LIVE_SECONDS = 5;

function itemOrigin(item: Item): Origin {
  return {
    name: item.name,
    async list() {
      const listing: Listing = { entries: [], problems: [], interval: LIVE_SECONDS };
      if ('entry' in item)
        return { ...listing, entries: [{ ...(await item.entry(item.name)), direct: true, loose: true }] };
      await walk(await item.children(), '', 0, listing);
      return { ...listing, folder: item.name };
    },
  };
}

export function handleOrigin(handle: FileSystemHandle): Origin {
  // A program's stand-in for a handle can be neither compared nor stored.
  const real = typeof FileSystemHandle !== 'undefined' && handle instanceof FileSystemHandle;
  return { ...itemOrigin(fromHandle(handle)), handle: real ? handle : undefined };
}

export const entryOrigin = (entry: FileSystemEntry): Origin => itemOrigin(fromEntry(entry));

function fixed(name: string, listing: Listing): Origin {
  return { name, list: () => Promise.resolve(listing) };
}

/** Files from a picked folder know their path in it. */
export function fileOrigins(files: readonly File[]): Origin[] {
  const origins: Origin[] = [];
  const folders = new Map<string, Entry[]>();
  for (const file of files) {
    const [folder, ...path] = (file.webkitRelativePath || '').split('/');
    if (path.length === 0) {
      const entry = { ...fileEntry(file.name, file), direct: true, loose: true };
      origins.push(fixed(file.name, { entries: [entry], problems: [] }));
    } else if (!path.some(isIgnoredFolder)) {
      if (!folders.has(folder)) folders.set(folder, []);
      folders.get(folder)?.push(fileEntry(path.join('/'), file));
    }
  }
  return [...origins, ...Array.from(folders, ([folder, entries]) => fixed(folder, { folder, entries, problems: [] }))];
}

/** A browser may refuse a handle, as in a frame of another origin. The item's entry or file then serves instead. */
function noHandle(error: unknown): null {
  if (error instanceof DOMException) return null;
  throw error;
}

/** Call it during the drop event: afterwards the item is empty. */
export function droppedOrigin(item: DataTransferItem): Origin {
  const { getAsFileSystemHandle } = item as { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> };
  // Entries cannot be read by a page opened from disk, and handles need a secure context.
  const handle = isSecureContext ? getAsFileSystemHandle?.call(item).catch(noHandle) : undefined;
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  const [plain = fixed('', { entries: [], problems: [] })] = fileOrigins(file ? [file] : []);
  const otherwise = entry ? entryOrigin(entry) : plain;
  const dropped: Origin = {
    name: otherwise.name,
    async list() {
      const found = await handle;
      dropped.handle = found ?? undefined;
      return (found ? handleOrigin(found) : otherwise).list();
    },
  };
  return dropped;
}
