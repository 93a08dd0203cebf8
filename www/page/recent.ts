/** The folder that was opened last. Browsers that have directory handles can keep one for the next visit. */
import type { Source } from '../lib/logs/types.js';

type Permission = (options: { mode: 'read' }) => Promise<PermissionState>;
export type Folder = FileSystemDirectoryHandle & { queryPermission: Permission; requestPermission: Permission };

const done = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
  );

/** Storage may be forbidden, and then nothing is remembered. */
async function inStore<Result>(work: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result | undefined> {
  try {
    const opening = indexedDB.open('tensorpane', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore('folders');
    return await done(work((await done(opening)).transaction('folders', 'readwrite').objectStore('folders')));
  } catch {
    return undefined;
  }
}

export async function rememberFolder(source: Source): Promise<void> {
  const dropped =
    source instanceof DataTransfer && source.items.length === 1 && isSecureContext ? source.items[0] : undefined;
  const { getAsFileSystemHandle } = (dropped ?? {}) as {
    getAsFileSystemHandle?: () => Promise<FileSystemHandle | null>;
  };
  const handle = (await getAsFileSystemHandle?.call(dropped).catch(() => null)) ?? source;
  if ('showDirectoryPicker' in window && handle instanceof FileSystemDirectoryHandle)
    await inStore((store) => store.put(handle, location.pathname));
}

export async function recentFolder(): Promise<Folder | undefined> {
  return 'showDirectoryPicker' in window
    ? inStore((store) => store.get(location.pathname) as IDBRequest<Folder>)
    : undefined;
}
