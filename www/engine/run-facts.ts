/** Puts together the facts of runs. */
import type { RunFacts } from '../protocol/state.js';
import { fileFacts } from './facts.js';
import type { Holdings } from './holdings.js';

/** What event files say of a run comes before what other files do. */
export async function factsOf(holdings: Holdings, runs: readonly string[]): Promise<RunFacts[]> {
  const stored = await holdings.store().call('facts', [...runs]);
  const ofFiles = new Map(
    holdings.loader.mounts.flatMap(({ files, prefix = '' }) => [...fileFacts([...files.values()], prefix)]),
  );
  return stored.map(({ hparams, layout, stepName }, i) => {
    const other = ofFiles.get(runs[i]);
    return {
      hparams: { ...structuredClone(other?.hparams), ...Object.fromEntries(hparams) },
      layout: layout.length > 0 || !Array.isArray(other?.layout) ? layout : other.layout,
      secondary: other?.secondary === true,
      stepName: stepName ?? (typeof other?.stepName === 'string' ? other.stepName : undefined),
    };
  });
}
