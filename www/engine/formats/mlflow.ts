/** MLflow's file store, `mlruns`. */
import type { StoreEntry } from '../trackers/store-format.js';

export const mlflow: StoreEntry = {
  name: 'mlflow',
  role: 'log',
  hasOwnSettings: true,
  store: { marks: /meta\.yaml$/, load: () => import('../trackers/mlflow-files.js') },
};
