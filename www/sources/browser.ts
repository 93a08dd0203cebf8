/** What a page can be given: files, picked folders, dropped items and handles. */
import { type Entry, isIgnoredFolder, type Listing, type Origin } from './origin.js';
import type { Child, Sight, Tree } from './tree.js';

function fileEntry(path: string, file: File): Entry {
  return { path, location: { type: 'blob', blob: file }, size: file.size, modified: file.lastModified };
}

async function lookAtHandle(handle: FileSystemHandle, path: string): Promise<Sight> {
  if (handle.kind === 'file') {
    const file = handle as FileSystemFileHandle;
    const snapshot = fileEntry(path, await file.getFile());
    // Only a real handle can be posted to a worker.
    const real = typeof FileSystemFileHandle !== 'undefined' && file instanceof FileSystemFileHandle;
    return { entry: real ? { ...snapshot, location: { type: 'handle', handle: file } } : snapshot };
  }
  const children = async () => {
    const items = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) items.push(fromHandle(child));
    return items;
  };
  return { folder: { children } };
}

function fromHandle(handle: FileSystemHandle): Child {
  return { name: handle.name, isFolder: handle.kind !== 'file', look: (path) => lookAtHandle(handle, path) };
}

async function lookAtEntry(entry: FileSystemEntry, path: string): Promise<Sight> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return { entry: fileEntry(path, file) };
  }
  const children = async () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const items: Child[] = [];
    // Each call gives at most a hundred.
    for (;;) {
      const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (more.length === 0) return items;
      items.push(...more.map(fromEntry));
    }
  };
  return { folder: { children } };
}

function fromEntry(entry: FileSystemEntry): Child {
  return { name: entry.name, isFolder: !entry.isFile, look: (path) => lookAtEntry(entry, path) };
}

const LIVE_SECONDS = 5;
/** A browser takes far longer than Node to give a folder's names. */
const REST_MS = 1.5;

function itemOrigin(item: Child): Origin {
  const { name } = item;
  let tree: Promise<Tree> | undefined;
  return {
    name,
    async list({ isPoll = false } = {}) {
      const sight = await item.look(name);
      if (sight && 'folder' in sight) {
        tree ??= import('./tree.js').then(({ Tree }) => new Tree(REST_MS));
        return { ...(await (await tree).list(sight.folder, isPoll)), folder: name, interval: LIVE_SECONDS };
      }
      const entries = sight && 'entry' in sight ? [{ ...sight.entry, direct: true, loose: true }] : [];
      return { entries, problems: [], interval: LIVE_SECONDS };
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

interface Picked {
  path: string;
  file: File;
}

function pickedFolder(folder: string, files: Picked[]): Origin {
  let listing: Promise<Listing> | undefined;
  const list = async () => {
    // Asking for a file's size is a call to the disk.
    const { kept, notes } = (await import('./bulk.js')).withoutBulk(files);
    return { folder, entries: kept.map(({ path, file }) => fileEntry(path, file)), problems: notes };
  };
  return { name: folder, list: () => (listing ??= list()) };
}

/** Files from a picked folder know their path in it. */
export function fileOrigins(files: readonly File[]): Origin[] {
  const origins: Origin[] = [];
  const folders = new Map<string, Picked[]>();
  for (const file of files) {
    const [folder, ...path] = (file.webkitRelativePath || '').split('/');
    if (path.length === 0) {
      const entry = { ...fileEntry(file.name, file), direct: true, loose: true };
      origins.push(fixed(file.name, { entries: [entry], problems: [] }));
    } else if (!path.some(isIgnoredFolder)) {
      if (!folders.has(folder)) folders.set(folder, []);
      folders.get(folder)?.push({ path: path.join('/'), file });
    }
  }
  return [...origins, ...Array.from(folders, ([folder, picked]) => pickedFolder(folder, picked))];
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
  let chosen: Origin | undefined;
  const dropped: Origin = {
    name: otherwise.name,
    async list(options) {
      const found = await handle;
      dropped.handle = found ?? undefined;
      chosen ??= found ? handleOrigin(found) : otherwise;
      return chosen.list(options);
    },
  };
  return dropped;
}
