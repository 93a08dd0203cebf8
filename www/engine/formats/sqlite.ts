/** MLflow's and Trackio's databases. Only SQLite can tell whose one is, since even its schema may still be in the WAL. */
import type { StoreEntry } from '../trackers/store-format.js';

export const sqlite: StoreEntry = {
  name: 'sqlite',
  role: 'log',
  hasOwnSettings: true,
  startsLike: (head) => String.fromCharCode(...head.subarray(0, 16)) === 'SQLite format 3\0',
  store: { marks: /(\.db|\.sqlite3?|-wal)$/, load: () => import('../trackers/database.js') },
};
