/** The folder that was opened last. Browsers that have directory handles can keep one for the next visit. */
import type { Source } from '../lib/logs/types.js';

type Permission = (options: { mode: 'read' }) => Promise<PermissionState>;
export type Folder = FileSystemDirectoryHandle & { queryPermission: Permission; requestPermission: Permission };

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new DOMException('the request failed'));
  });
}

async function inStore<Result>(work: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result | undefined> {
  try {
    const opening = indexedDB.open('tensorpane', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore('folders');
    const database = await resultOf(opening);
    return await resultOf(work(database.transaction('folders', 'readwrite').objectStore('folders')));
  } catch (error) {
    // Storage may be forbidden or full, and then nothing is remembered.
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}

type DroppedItem = DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> };

async function droppedHandle({ items }: DataTransfer): Promise<FileSystemHandle | null | undefined> {
  if (items.length !== 1 || !isSecureContext) return undefined;
  try {
    return await (items[0] as DroppedItem).getAsFileSystemHandle?.();
  } catch (error) {
    // Some drops have no handle, such as one from inside an archive. Opening it reports what matters.
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}

export async function rememberFolder(source: Source): Promise<void> {
  const handle = source instanceof DataTransfer ? await droppedHandle(source) : source;
  if ('showDirectoryPicker' in window && handle instanceof FileSystemDirectoryHandle) {
    await inStore((store) => store.put(handle, location.pathname));
  }
}

export async function recentFolder(): Promise<Folder | undefined> {
  return 'showDirectoryPicker' in window
    ? inStore((store) => store.get(location.pathname) as IDBRequest<Folder>)
    : undefined;
}
