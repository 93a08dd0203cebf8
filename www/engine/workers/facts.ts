/** What the store knows of a run besides its series. */
import type { Store } from '../../../build/logs/glue.js';
import type { JsonValue, Layout } from '../../protocol/data.js';

export function storedFacts(store: Store, run: string) {
  return {
    hparams: store.hparams(run) as [string, JsonValue][],
    layout: store.layout(run) as Layout,
    stepName: store.stepName(run),
  };
}
