/** Puts together the facts of runs. */
import { failure } from '../base/errors.js';
import type { PackNote } from '../protocol/pack.js';
import type { Catalog, RunFacts } from '../protocol/state.js';
import { fileFacts } from './facts.js';
import type { Holdings } from './holdings.js';
import { inherit, type Inherited, type RunInFolder } from './hparams/inherit.js';
import type { Hparams } from './hparams/sets.js';
import { lossesByRun } from './losses.js';
import type { StoredFacts } from './workers/facts.js';

type SavedRun = Partial<PackNote['runs'][number]>;

interface Gathered {
  catalog: Catalog;
  revision: number;
  facts: Promise<Map<string, RunFacts>>;
}

/** A run's facts depend on the runs around it, so all are worked out together, and kept until something changes. */
const gathered = new WeakMap<Holdings, Gathered>();

const isMap = (value: unknown): value is Hparams =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A report's runs inherited when it was saved. What it says is used only where it fits what it holds. */
function savedHparams(saved: SavedRun, own: Hparams, repeats: number, runs: Map<string, unknown>): Inherited {
  const facts: Inherited = { hparams: { ...(isMap(saved.hparams) && saved.hparams), ...own } };
  const { repeatHparams, partOf } = saved;
  if (Array.isArray(repeatHparams) && repeatHparams.length === repeats && repeatHparams.every(isMap)) {
    facts.repeatHparams = repeatHparams;
  }
  // A parent's name is shorter than its child's, which also rules out a circle.
  const isParent = (name: string) => name === '.' || name.length < (saved.name?.length ?? 0);
  if (partOf !== undefined && partOf !== saved.name && runs.has(partOf) && isParent(partOf)) facts.partOf = partOf;
  return facts;
}

function combine(holdings: Holdings, catalog: Catalog, stored: StoredFacts[]): Map<string, RunFacts> {
  const runs = new Map(catalog.runs.map(({ name, repeats }, i) => [name, { name, repeats, stored: stored[i] }]));
  const inherited = new Map<string, Inherited>();
  const secondary = new Set<string>();
  const saved = new Map<string, SavedRun>();
  for (const { files, prefix = '' } of holdings.loader.mounts) {
    const ofFiles = fileFacts([...files.values()], prefix);
    const inFolders: RunInFolder[] = [];
    for (const [name, place] of ofFiles.places) {
      const run = runs.get(name);
      if (run) inFolders.push({ ...run, ...place });
      if (place.secondary) secondary.add(name);
    }
    for (const [name, facts] of inherit(inFolders, ofFiles.settings)) inherited.set(name, facts);
    for (const run of ofFiles.saved) saved.set(run.name, run);
  }

  const losses = lossesByRun(holdings.loader.mounts);
  const all = new Map<string, RunFacts>();
  for (const { name, repeats, stored } of runs.values()) {
    const other = saved.get(name);
    const own = inherited.get(name) ?? { hparams: {} };
    all.set(name, {
      ...(other ? savedHparams(other, own.hparams, repeats, runs) : own),
      layout: stored.layout.length > 0 || !Array.isArray(other?.layout) ? stored.layout : other.layout,
      secondary: other ? other.secondary === true : secondary.has(name),
      stepName: stored.stepName ?? (typeof other?.stepName === 'string' ? other.stepName : undefined),
      damage: losses.get(name)?.[0].message,
    });
  }
  return all;
}

async function allFacts(holdings: Holdings): Promise<Map<string, RunFacts>> {
  const catalog = await holdings.catalog();
  const { revision } = holdings;
  let known = gathered.get(holdings);
  if (known?.catalog !== catalog || known.revision !== revision) {
    const names = catalog.runs.map(({ name }) => name);
    const stored = holdings.store().call('facts', names);
    known = { catalog, revision, facts: stored.then((stored) => combine(holdings, catalog, stored)) };
    gathered.set(holdings, known);
  }
  try {
    return await known.facts;
  } catch (error) {
    gathered.delete(holdings);
    // A run has gone since the catalog was made.
    if ((error as Error).name === 'KeyError') return allFacts(holdings);
    throw error;
  }
}

export async function stepNamesOf(holdings: Holdings): Promise<string[]> {
  return [...(await allFacts(holdings)).values()].flatMap(({ stepName }) => stepName ?? []);
}

/** The caller's own copy. Runs that inherit the same values share one object in it. */
export async function factsOf(holdings: Holdings, runs: readonly string[]): Promise<RunFacts[]> {
  const names = [...runs];
  const all = await allFacts(holdings);
  const facts = names.map((run) => {
    const found = all.get(run);
    if (!found) throw failure('KeyError', 'UNKNOWN_RUN', `there is no run "${run}"`);
    return found;
  });
  return structuredClone(facts);
}
