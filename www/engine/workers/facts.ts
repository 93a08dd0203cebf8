/** What the store knows of a run besides its series. */
import type { Store } from '../../../build/logs/glue.js';
import type { JsonValue, Layout } from '../../protocol/data.js';

/** What one event file says of its run's hyperparameters, in the order in which it was logged. */
export interface FileHparams {
  /** The file has points of the repeats from this one to `lastRepeat`. */
  firstRepeat: number;
  lastRepeat: number;
  sets: [string, JsonValue][][];
  /** Text that may be a table of hyperparameters. */
  texts: { shape: number[]; strings: string[] }[];
}

export interface StoredFacts {
  hparams: FileHparams[];
  /** It holds only what `add_hparams` writes. */
  hasOnlyResults: boolean;
  layout: Layout;
  stepName?: string;
}

export function storedFacts(store: Store, run: string): StoredFacts {
  return {
    hparams: store.hparams(run) as FileHparams[],
    hasOnlyResults: store.hasOnlyResults(run),
    layout: store.layout(run) as Layout,
    stepName: store.stepName(run),
  };
}
