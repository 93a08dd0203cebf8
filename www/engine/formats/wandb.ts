/** The folders of W&B's runs, offline or synced. */
import type { StoreEntry } from '../trackers/store-format.js';

export const wandb: StoreEntry = {
  name: 'wandb',
  role: 'log',
  hasOwnSettings: true,
  startsLike: (head) => String.fromCharCode(...head.subarray(0, 6)) === ':W&B\xe1\xbe',
  store: { marks: /\.wandb$/, load: () => import('../trackers/wandb.js') },
};
