/** DVCLive's folder, with a file for each metric. */
import type { StoreEntry } from '../trackers/store-format.js';

export const dvclive: StoreEntry = {
  name: 'dvclive',
  role: 'log',
  runs: 'folder',
  store: { marks: /plots\/metrics\//, isPublic: true, load: () => import('../trackers/dvclive.js') },
};
