/**
 * Where the page keeps its sources. A tab's own list is in session storage, which no other tab sees. Handles can be kept
 * only in IndexedDB, which also has the list of the last visit. All of these are stored formats.
 */
import type { Placement } from '../protocol/sources.js';

export interface StoredSource {
  placement: Placement;
  ownName: string;
  isFolder: boolean;
  /** It is the report, or what the page's address or configuration names. */
  isOwn: boolean;
  /** Tell it from a namesake when it is chosen again. */
  marks: string[];
  url?: string;
  handle?: FileSystemHandle;
}

type HandleKey = [kind: 'handle', storedAt: number, unique: number];
type TabSource = StoredSource & { handleKey?: HandleKey };

/** No page hears that its tab has closed for good, so handles expire. */
const HANDLE_LIFE_MS = 90 * 24 * 3600 * 1000;

export function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new DOMException('the request failed'));
  });
}

async function inStore<Result>(work: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result | undefined> {
  let database: IDBDatabase | undefined;
  try {
    const opening = indexedDB.open('tensorpane', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore('folders');
    database = await resultOf(opening);
    return await resultOf(work(database.transaction('folders', 'readwrite').objectStore('folders')));
  } catch (error) {
    // Storage may be forbidden or full, and then nothing is remembered.
    if (error instanceof DOMException) return undefined;
    throw error;
  } finally {
    database?.close();
  }
}

function inSession<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(sessionStorage);
  } catch (error) {
    // As above, or another page of this origin has written there.
    if (error instanceof DOMException || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function sourcesIn(stored: unknown): TabSource[] | undefined {
  const isSource = (source: Partial<StoredSource> | null) =>
    typeof source?.placement?.name === 'string' && Array.isArray(source.marks);
  return Array.isArray(stored) && stored.every(isSource) ? (stored as TabSource[]) : undefined;
}

export class TabStorage {
  private readonly key: string;
  private readonly handleKeys = new WeakMap<FileSystemHandle, HandleKey>();

  /** A tab may visit several pages, and one page may be given several `src`. */
  constructor(src: string | undefined) {
    this.key = `tensorpane-sources ${location.pathname} ${src ?? ''}`;
  }

  /** Without their handles. Nothing if this tab has had no source on this page. */
  read(): StoredSource[] | undefined {
    return sourcesIn(inSession((storage): unknown => JSON.parse(storage.getItem(this.key) ?? 'null')));
  }

  /** Gives one that `read` returned its handle, if it had one. */
  async loadHandle(source: TabSource): Promise<void> {
    const { handleKey } = source;
    if (!handleKey) return;
    source.handle = await inStore((store) => store.get(handleKey) as IDBRequest<FileSystemHandle | undefined>);
    if (source.handle) this.handleKeys.set(source.handle, handleKey);
  }

  write(sources: readonly TabSource[]): void {
    const plain = sources.map(({ handle, ...rest }) => (handle ? { ...rest, handleKey: this.keep(handle) } : rest));
    inSession((storage) => storage.setItem(this.key, JSON.stringify(plain)));
  }

  private keep(handle: FileSystemHandle): HandleKey {
    const known = this.handleKeys.get(handle);
    if (known) return known;
    const key: HandleKey = ['handle', Date.now(), Math.random()];
    this.handleKeys.set(handle, key);
    void inStore((store) => {
      store.delete(IDBKeyRange.bound(['handle', 0], ['handle', Date.now() - HANDLE_LIFE_MS]));
      return store.put(handle, key);
    });
    return key;
  }
}

const lastVisitKey = () => ['last visit', location.pathname];

export async function storeLastVisit(sources: readonly StoredSource[]): Promise<void> {
  await inStore((store) => store.put(sources, lastVisitKey()));
}

export async function readLastVisit(): Promise<StoredSource[]> {
  const sources = sourcesIn(await inStore((store) => store.get(lastVisitKey())));
  if (sources) return sources;
  // The first release kept one folder, under the page's path.
  const handle = await inStore((store) => store.get(location.pathname) as IDBRequest<FileSystemHandle | undefined>);
  if (!handle) return [];
  const placement = { name: handle.name, order: 1, group: 1, prefix: '', nested: false };
  return [{ placement, ownName: handle.name, isFolder: true, isOwn: false, marks: [], handle }];
}
