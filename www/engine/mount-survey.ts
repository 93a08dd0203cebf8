/** Brings a mount's files up to date with the listings of its sources. */
import type { Problem } from '../base/problem.js';
import { type Entry, isSameFile, isSamePlace, type Listing, withPrefix } from '../sources/origin.js';
import type { Changes } from './changes.js';
import { LogFile } from './file.js';
import { type Found, isPrivateStore } from './found.js';
import { isLoss } from './losses.js';
import { freePrefix, listingOf, type Mount } from './mount.js';
import { Surveyor } from './survey.js';

export interface SurveyContext {
  changes: Changes;
  signal: AbortSignal;
  /** Overrides the mount's own. */
  stepColumn: string | undefined;
  /** The mounts whose runs keep their names. */
  earlier: readonly Mount[];
  isWanted: (log: Found) => boolean;
  newFileId(): number;
  remove(file: LogFile): Promise<void>;
}

const isAttachment = ({ format }: Found) => format.role === 'attachment';
const isLog = ({ format }: Found) => format.role === 'log';
const areEqual = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

const isReadAlike = ({ format: a }: Found, { format: b }: Found) =>
  a.role === b.role && !a.columns === !b.columns && a.store === b.store;

function prefixed(file: Found, prefix: string): Found {
  return prefix ? { ...file, path: prefix + file.path, container: prefix + file.container } : file;
}

/** Vouches for a known log that has merely become longer. */
function growingIn(mount: Mount): (entry: Entry) => Found | undefined {
  return (entry) => {
    const file = mount.files.get(mount.prefix + entry.path);
    const isGrowing = file?.couldGrowTo(entry.size) && isSamePlace(file.found, entry);
    return file && isGrowing ? { ...file.found, container: entry.path } : undefined;
  };
}

/** The entries of another size or time, if that is all that differs. */
function changedEntries(before: Listing | undefined, now: Listing | undefined): Entry[] | undefined {
  if (!before || !now) return before === now ? [] : undefined;
  const isAlike = before.stepColumn === now.stepColumn && areEqual(before.problems, now.problems);
  if (!isAlike || before.entries.length !== now.entries.length) return undefined;
  const changed: Entry[] = [];
  if (before.entries === now.entries) return changed;
  for (let i = 0; i < now.entries.length; i++) {
    const old = before.entries[i];
    const entry = now.entries[i];
    // Whether a file is a side file depends on whether its neighbours are empty.
    if (old.path !== entry.path || (old.size === 0) !== (entry.size === 0)) return undefined;
    if (!isSameFile(old, entry)) changed.push(entry);
  }
  return changed;
}

/** Looks only at the files that changed. Resolves to false if that is not enough, as when one came or went. */
export async function surveyChanges(mount: Mount, { signal, stepColumn }: SurveyContext): Promise<boolean> {
  const { surveyor, surveyed, sources } = mount;
  if (!surveyor || surveyed?.stepColumn !== (stepColumn ?? mount.stepColumn)) return false;
  if (surveyed?.listings.length !== sources.length) return false;
  const ofSources = sources.map(({ listing, nested, name }, i) =>
    changedEntries(surveyed.listings[i], listing)?.map((entry) =>
      nested ? { ...entry, path: `${name}/${entry.path}` } : entry,
    ),
  );
  if (ofSources.includes(undefined)) return false;
  mount.surveyed = undefined;
  const changed = ofSources.flatMap((entries) => entries ?? []);
  const found = await surveyor.revise(changed, signal, growingIn(mount));
  if (!found) return false;
  for (const log of found) {
    const file = mount.files.get(mount.prefix + log.path);
    if (file) file.found = prefixed(log, mount.prefix);
  }
  mount.interval = sources.find(({ listing }) => listing?.interval)?.listing?.interval;
  mount.surveyed = { ...surveyed, listings: sources.map(({ listing }) => listing) };
  return true;
}

function setProblems(mount: Mount, problems: Problem[], changes: Changes): void {
  if (areEqual(problems, mount.problems)) return;
  const hasSameLosses = areEqual(problems.filter(isLoss), mount.problems.filter(isLoss));
  mount.problems = problems;
  if (hasSameLosses) changes.ofProblems();
  else changes.ofFacts();
}

function setAttachments(mount: Mount, attachments: Found[], changes: Changes): void {
  const before = mount.attachments;
  const isKnown = (file: Found, i: number) => file.path === before[i].path && isSameFile(file, before[i]);
  if (attachments.length === before.length && attachments.every(isKnown)) return;
  mount.attachments = attachments;
  changes.notify();
}

async function setFiles(mount: Mount, logs: Found[], context: SurveyContext): Promise<void> {
  const before = mount.files;
  mount.files = new Map();
  let hasNew = false;
  for (const log of logs) {
    const known = before.get(log.path);
    // A log that has been replaced by settings is gone, and so are its points.
    const file = known && isReadAlike(known.found, log) ? known : new LogFile(context.newFileId(), log);
    if (file === known) before.delete(log.path);
    else hasNew = true;
    file.found = log;
    mount.files.set(log.path, file);
  }
  for (const gone of before.values()) await context.remove(gone);
  if (hasNew || before.size > 0) context.changes.ofFacts();
}

export async function surveyMount(mount: Mount, context: SurveyContext): Promise<void> {
  const surveyed = {
    listings: mount.sources.map(({ listing }) => listing),
    stepColumn: context.stepColumn ?? mount.stepColumn,
  };
  mount.surveyed = undefined;
  const listing = listingOf(mount.sources);
  const stepColumn = surveyed.stepColumn ?? listing.stepColumn;
  if (!mount.surveyor || stepColumn !== mount.stepColumnInUse) mount.surveyor = new Surveyor(stepColumn, mount.alone);
  if (stepColumn !== mount.stepColumnInUse) {
    for (const file of mount.files.values()) if (file.found.format.usesStepColumn) file.forget();
  }
  mount.stepColumnInUse = stepColumn;
  mount.interval = listing.interval;

  const survey = await mount.surveyor.survey(listing.entries, context.signal, growingIn(mount));
  mount.prefix = freePrefix(mount, survey.found, context.earlier);
  const found = survey.found.map((file) => prefixed(file, mount.prefix));
  const { problems } = withPrefix({ entries: [], problems: [...listing.problems, ...survey.problems] }, mount.prefix);
  setProblems(mount, problems, context.changes);
  setAttachments(mount, found.filter(isAttachment), context.changes);
  // A console log or a database beside a long table does not change the names of that table's runs.
  mount.logCount = found.filter((file) => isLog(file) && !isPrivateStore(file)).length;
  const logs = found.filter((file) => !isAttachment(file) && (!isLog(file) || context.isWanted(file)));
  await setFiles(mount, logs, context);
  mount.surveyed = surveyed;
}
