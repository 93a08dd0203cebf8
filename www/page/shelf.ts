/** Keeps the command's replies in IndexedDB, so that a reload fetches only those that have changed. */
import { sleep } from '../base/sleep.js';
import type { Shelf } from '../remote/batches.js';
import type { TaggedReply } from '../remote/kept-replies.js';
import { resultOf } from './storage.js';

const STORE = 'replies';
/** Beyond either, it starts afresh. */
const MAX_REPLIES = 300;
const MAX_BYTES_OF_A_VISIT = 64 << 20;
const MAX_REPLY_BYTES = 1 << 20;
/** Asking the command again is better than waiting longer for a slow disk. */
const PATIENCE_MS = 250;

/** Storage may be forbidden or full, and then nothing is kept. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof DOMException) return undefined;
  throw error;
}

async function openDatabase(): Promise<IDBDatabase> {
  const opening = indexedDB.open('tensorpane-replies', 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  database.onversionchange = () => database.close();
  const store = database.transaction(STORE, 'readwrite').objectStore(STORE);
  if ((await resultOf(store.count())) > MAX_REPLIES) store.clear();
  return database;
}

export function openShelf(): Shelf {
  const opened = openDatabase().catch(unlessRefused);
  let written = 0;

  function inStore<Result>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => IDBRequest<Result>) {
    const run = (database?: IDBDatabase) =>
      database && resultOf(work(database.transaction(STORE, mode, { durability: 'relaxed' }).objectStore(STORE)));
    return opened.then(run).catch(unlessRefused);
  }

  return {
    get(key) {
      const kept = inStore('readonly', (store) => store.get(key) as IDBRequest<TaggedReply | undefined>);
      return Promise.race([kept, sleep(PATIENCE_MS).then(() => undefined)]);
    },
    set(key, reply) {
      if (reply.body.length > MAX_REPLY_BYTES) return;
      written += reply.body.length;
      if (written > MAX_BYTES_OF_A_VISIT) {
        written = 0;
        void inStore('readwrite', (store) => store.clear());
      }
      void inStore('readwrite', (store) => store.put(reply, key));
    },
  };
}
