/** What a training script printed. */
import type { StoreEntry } from '../trackers/store-format.js';

export const consoleLog: StoreEntry = {
  name: 'console',
  role: 'log',
  oftenCopies: true,
  store: {
    textNames: /(\.(log|txt|out|err|o\d+)|std(out|err)|(^|\/)log)(\.\d+)?(\.gz)?$/i,
    load: () => import('../trackers/console.js'),
  },
};
