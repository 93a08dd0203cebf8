/** Puts together the facts of runs. */
import { failure } from '../base/errors.js';
import type { PackNote } from '../protocol/pack.js';
import type { Catalog, RunFacts } from '../protocol/state.js';
import { fileFacts } from './facts.js';
import type { Holdings } from './holdings.js';
import type { Inherited, RunInFolder } from './hparams/inherit.js';
import type { Hparams } from './hparams/sets.js';
import { lossesByRun } from './losses.js';
import type { StoredFacts } from './workers/facts.js';

type SavedRun = Partial<PackNote['runs'][number]>;

interface Gathered {
  catalog: Catalog;
  /** Of `Changes`: the count for facts, and the latest revision of a series. */
  count: number;
  revision: number;
  stored: Map<string, StoredFacts>;
  facts: Map<string, RunFacts>;
}

/**
 * A run's facts depend on the runs around it, so all are worked out together. New points seldom change what the store
 * says of their run, and then the facts stand.
 */
const gathered = new WeakMap<Holdings, Promise<Gathered | undefined>>();

const areSame = (a: StoredFacts, b: StoredFacts | undefined) => JSON.stringify(a) === JSON.stringify(b);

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

async function combine(
  holdings: Holdings,
  catalog: Catalog,
  stored: Map<string, StoredFacts>,
): Promise<Map<string, RunFacts>> {
  const runs = new Map(
    catalog.runs.map(({ name, repeats }) => [name, { name, repeats, stored: stored.get(name) as StoredFacts }]),
  );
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
    for (const run of ofFiles.saved) saved.set(run.name, run);
    if (ofFiles.settings.size === 0 && inFolders.every((run) => run.stored.hparams.length === 0)) continue;
    const { inherit } = await import('./hparams/inherit.js');
    for (const [name, facts] of inherit(inFolders, ofFiles.settings)) inherited.set(name, facts);
  }

  const losses = lossesByRun(holdings.loader.mounts);
  const all = new Map<string, RunFacts>();
  for (const { name, repeats, stored } of runs.values()) {
    const other = saved.get(name);
    const own = inherited.get(name) ?? { hparams: {} };
    all.set(name, {
      ...(other ? savedHparams(other, own.hparams, repeats, runs) : own),
      layout: stored.layout.length > 0 || !Array.isArray(other?.layout) ? stored.layout : other.layout,
      secondary: other?.secondary === true || secondary.has(name),
      stepName: stored.stepName ?? (typeof other?.stepName === 'string' ? other.stepName : undefined),
      tracker: other?.tracker,
      damage: losses.get(name)?.[0].message,
    });
  }
  return all;
}

async function gather(holdings: Holdings, known: Gathered | undefined): Promise<Gathered> {
  const { facts: count, series } = holdings.changes;
  const revision = series.latest;
  const touched = new Set(series.since(known?.revision ?? Infinity).map(({ run }) => run));
  const catalog = await holdings.catalog();
  const isCurrent = known?.catalog === catalog;
  const names = catalog.runs.map(({ name }) => name);
  // New hyperparameters and layouts come with a new catalog, which does not say whose they are.
  const stale = isCurrent && !touched.has(undefined) ? names.filter((name) => touched.has(name)) : names;
  const fresh = stale.length > 0 ? await holdings.store().call('facts', stale) : [];
  const isKnown = (facts: StoredFacts, i: number) => areSame(facts, known?.stored.get(stale[i]));
  if (isCurrent && known.count === count && fresh.every(isKnown)) return { ...known, revision };
  const stored = new Map(isCurrent ? known.stored : []);
  stale.forEach((name, i) => stored.set(name, fresh[i]));
  return { catalog, count, revision, stored, facts: await combine(holdings, catalog, stored) };
}

/** By run, in the order of their catalog. The same map until they change; nobody may change it. */
export async function allFacts(holdings: Holdings): Promise<Pick<Gathered, 'catalog' | 'facts'>> {
  const next = Promise.resolve(gathered.get(holdings)).then((known) => gather(holdings, known));
  // A failure goes to this caller, and the next starts afresh.
  gathered.set(
    holdings,
    Promise.allSettled([next]).then(([one]) => (one.status === 'fulfilled' ? one.value : undefined)),
  );
  try {
    return await next;
  } catch (error) {
    // A run has gone since the catalog was made.
    if ((error as Error).name === 'KeyError') return allFacts(holdings);
    throw error;
  }
}

export async function stepNamesOf(holdings: Holdings): Promise<string[]> {
  return [...(await allFacts(holdings)).facts.values()].flatMap(({ stepName }) => stepName ?? []);
}

/** The caller's own copy. Runs that inherit the same values share one object in it. */
export async function factsOf(holdings: Holdings, runs: readonly string[]): Promise<RunFacts[]> {
  const names = [...runs];
  const { facts: all } = await allFacts(holdings);
  const facts = names.map((run) => {
    const found = all.get(run);
    if (!found) throw failure('KeyError', 'UNKNOWN_RUN', `there is no run "${run}"`);
    return found;
  });
  return structuredClone(facts);
}
