/** What a read of one file changes: which series, and whether facts or problems. */
import type { Changes } from './changes.js';
import type { LogFile, ReadContext } from './file.js';
import { runOf } from './found.js';
import { isLoss } from './losses.js';

/** After more than this, as after a cancelled load, a file is shown while it is read. */
const SMALL_ADDITION = 1 << 20;

/** Whether a read will take no time worth showing, unless the file turns out to have been replaced. */
export const hasGrownALittle = (file: LogFile): boolean =>
  (file.isFollowed || file.couldGrowTo(file.found.size)) && file.unreadBytes <= SMALL_ADDITION;

/** Notes that any series which the file has points of may have changed. */
export function touchRunsOf(file: LogFile, { series }: Changes): void {
  if (file.found.format.role !== 'log') return;
  if (file.found.format.runs === 'own') return series.touch();
  for (const run of [runOf(file.found), ...file.namedRuns]) series.touch(run);
}

function describe(file: LogFile): { facts: string; problems: string } {
  const { problems, hparams, notes, namedRuns } = file;
  return {
    facts: JSON.stringify([problems.filter(isLoss), hparams, notes, namedRuns.size]),
    problems: JSON.stringify(problems),
  };
}

/** Reads the file, and notes what that changed. */
export async function readNotingChanges(file: LogFile, context: ReadContext, changes: Changes): Promise<void> {
  // A tracker's reader knows best what it has changed.
  if (file.found.format.store) return file.read(context);
  const run = runOf(file.found);
  const { starts } = file;
  const named = [...file.namedRuns];
  let described = describe(file);
  // A table's last row may be taken back, so only in other files do the lengths of series tell all.
  const isTallied = hasGrownALittle(file) && file.found.format.runs === 'folder';
  const tally = isTallied ? await context.store.call('tally', run) : undefined;
  let isExact = tally !== undefined;

  function note(): void {
    isExact &&= file.starts === starts;
    if (!isExact) touchRunsOf(file, changes);
    // A file that was read from its start may no longer name these.
    if (file.starts !== starts) for (const earlier of named) changes.series.touch(earlier);
    const now = describe(file);
    if (now.facts !== described.facts || file.starts !== starts) changes.ofFacts();
    else if (now.problems !== described.problems) changes.ofProblems();
    described = now;
  }

  const onData = (offset: number) => {
    note();
    context.onData(offset);
  };
  try {
    await file.read({ ...context, onData });
    if (tally && isExact) changes.series.touch(run, await context.store.call('tagsChangedSince', run, tally));
  } catch (error) {
    isExact = false;
    throw error;
  } finally {
    note();
  }
}
