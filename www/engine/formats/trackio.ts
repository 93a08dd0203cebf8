/** The inbox that Trackio writes in place of its database, on a network file system. */
import type { StoreEntry } from '../trackers/store-format.js';

export const trackio: StoreEntry = {
  name: 'trackio',
  role: 'log',
  hasOwnSettings: true,
  store: { marks: /inbox\/\w+\/\d{8}\.jsonl$/, load: () => import('../trackers/trackio-inbox.js') },
};
