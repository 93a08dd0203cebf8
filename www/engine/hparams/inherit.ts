/** Gives each run of one source its hyperparameters: its own, or those that the folders around it hold. */
import { groupBy } from '../../base/collections.js';
import { dirName, foldersAbove } from '../../base/paths.js';
import type { RunFacts } from '../../protocol/state.js';
import { baseName } from '../../sources/origin.js';
import type { StoredFacts } from '../workers/facts.js';
import {
  areAllSame,
  commonTo,
  contradicts,
  type FileSets,
  type Hparams,
  isEmpty,
  joinSets,
  setsOfRepeats,
  spread,
} from './sets.js';
import { tableHparams } from './text-table.js';

export interface RunInFolder {
  name: string;
  /** The folder of its files. Empty at the top. */
  folder: string;
  /** The run is the folder itself, and not one file in it. */
  isFolder: boolean;
  repeats: number;
  stored: StoredFacts;
}

/** The settings files that describe a folder. */
export interface FolderSettings {
  /** Those of the first file that has any. */
  hparams: Hparams;
  /** What the trainer's own logger wrote, which holds whatever else the folder's runs are given. */
  base?: Hparams;
}

export type Inherited = Pick<RunFacts, 'hparams' | 'repeatHparams' | 'partOf'>;

/** One set for each of so many repeats. */
type Source = (repeats: number) => Hparams[];

/** Seconds since 1970, which is what `add_hparams` uses, or a date and time, which is what people pass to it. */
const TIMESTAMP =
  /^(\d{9,10}(\.\d+)?$|\d{13}$|[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d|\d{4}[-_.]?\d\d[-_.]?\d\d[-_T ]?\d\d[-_:.]?\d\d[-_:.\d]*Z?$)/;

const always =
  (set: Hparams): Source =>
  (repeats) =>
    Array.from({ length: repeats }, () => set);

/** The run's own files place each set among its repeats. Another run can only pair them off with its own. */
function sourceOf(run: RunInFolder, logged: FileSets[]): Source | undefined {
  const files = joinSets(logged);
  if (files.length === 0) return undefined;
  const own = setsOfRepeats(files, run.repeats);
  const all = files.flatMap(({ sets }) => sets);
  return (repeats) => (repeats === run.repeats && repeats > 1 ? own : spread(all, repeats));
}

function loggedBy(run: RunInFolder): Source | undefined {
  const files = run.stored.hparams.map((file) => ({ ...file, sets: file.sets.map((set) => Object.fromEntries(set)) }));
  return sourceOf(run, files);
}

function tableOf(run: RunInFolder): Source | undefined {
  const files = run.stored.hparams.map((file) => ({ ...file, sets: file.texts.map(tableHparams) }));
  return sourceOf(run, files);
}

/** Children with different values are trials of their own, unless each belongs to one repeat of the curves. */
function givenBy(children: Hparams[]): Source {
  const common = commonTo(children);
  return (repeats) => (repeats === children.length ? children : always(common)(repeats));
}

/** What a folder holds. `logged` came through the hparams plugin, and so counts for more than what was only `noted`. */
interface Folder {
  logged?: Source;
  noted?: Source;
}

const heldBy = (run: RunInFolder): Folder => ({ logged: loggedBy(run), noted: tableOf(run) });

function timestampChildren(folderRuns: Map<string, RunInFolder>): Map<string, RunInFolder[]> {
  const hasRunsBelow = new Set([...folderRuns.keys()].flatMap(foldersAbove));
  const isChild = ({ folder, stored }: RunInFolder) =>
    stored.hasOnlyResults && TIMESTAMP.test(baseName(folder)) && !hasRunsBelow.has(folder);
  // Natural order would put a fraction of .5 before one of .25.
  const byTime = (a: RunInFolder, b: RunInFolder) => (a.folder < b.folder ? -1 : 1);
  return groupBy([...folderRuns.values()].filter(isChild).sort(byTime), ({ folder }) => dirName(folder));
}

/** By the name of each run. */
export function inherit(runs: readonly RunInFolder[], settings: Map<string, FolderSettings>): Map<string, Inherited> {
  const folderRuns = new Map(runs.filter((run) => run.isFolder).map((run) => [run.folder, run]));
  const folders = new Map<string, Folder>();
  for (const [path, run] of folderRuns) folders.set(path, heldBy(run));
  for (const [path, { hparams }] of settings) folders.set(path, { ...folders.get(path), noted: always(hparams) });

  const parents = new Map<string, string>();
  for (const [path, children] of timestampChildren(folderRuns)) {
    const parent = folderRuns.get(path);
    if (!parent) continue;
    const sets = children.map(({ folder }) => folders.get(folder)?.logged?.(1)[0] ?? {});
    const held = folders.get(path);
    const own = held?.logged?.(1)[0];
    // A trial below a run with other values is not that run's result.
    const isOneResult = areAllSame(sets) && !(own && contradicts(own, sets[0]));
    if (isOneResult) for (const child of children) parents.set(child.name, parent.name);
    if (!own && !sets.every(isEmpty)) folders.set(path, { ...held, logged: givenBy(sets) });
  }

  function setsOf(run: RunInFolder): Hparams[] {
    const own = folders.get(run.folder);
    const above = foldersAbove(run.folder)
      .map((path) => folders.get(path))
      .find((found) => found?.logged ?? found?.noted);
    const file = run.isFolder ? undefined : heldBy(run);
    for (const source of [file?.logged, own?.logged, above?.logged, own?.noted, file?.noted, above?.noted]) {
      const sets = source?.(run.repeats);
      if (sets?.some((set) => !isEmpty(set))) return sets;
    }
    return [{}];
  }

  const inherited = new Map<string, Inherited>();
  for (const run of runs) {
    const base = settings.get(run.folder)?.base;
    const sets = setsOf(run).map((set) => (base && base !== set ? { ...base, ...set } : set));
    const facts: Inherited = { hparams: sets[sets.length - 1] };
    if (!areAllSame(sets)) facts.repeatHparams = sets;
    if (parents.has(run.name)) facts.partOf = parents.get(run.name);
    inherited.set(run.name, facts);
  }
  return inherited;
}
