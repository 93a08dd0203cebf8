/** Goes through logs some runs at a time, so that memory does not grow with their number. */
import { groupBy } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { logsCore } from '../core/logs.js';
import { LocalBackend } from '../engine/backend.js';
import { type Found, isFolderRun, runOf } from '../engine/found.js';
import { nodeEnvironment } from '../engine/node.js';
import type { Origin } from '../sources/origin.js';
import { sayProblems } from './incomplete.js';
import { contentsOf, matches, type Opened, selectProblems } from './open.js';
import type { Options } from './options.js';
import { showProgress, status } from './terminal.js';

/** Of logs. Their points take a fifth of that or less. A run is never cut, since its tags are judged together. */
const SHARE_BYTES = Number(process.env.TENSORPANE_EXPORT_BYTES ?? 2 ** 30);

/** Its `problems` are those that no earlier share had. */
export interface Share extends Opened {
  isOnly: boolean;
  isLast: boolean;
  /** How many runs `--run` left unread. */
  skippedRuns: number;
  /** Its problems by now, less those of files that hold only other runs. It says those that are new. */
  problemsOfRuns(runs: readonly string[]): Promise<Problem[]>;
}

/** Only a folder's run has a name before its files are read. */
function withoutOtherRuns(logs: readonly Found[], { run }: Options): Found[] {
  const kept = new Set(matches('run', run, [...new Set(logs.filter(isFolderRun).map(runOf))]));
  return logs.filter((log) => !isFolderRun(log) || kept.has(runOf(log)));
}

/**
 * The paths of each share's logs. Paged files take no memory and may be parts of one table, and the name of a tracker's
 * run depends on the others, so all of those go in the first.
 */
function planShares(logs: readonly Found[]): Set<string>[] {
  const goesFirst = ({ format }: Found) => format.columns !== undefined || format.hasOwnSettings === true;
  const whole = logs.filter((log) => !goesFirst(log));
  const runs = [...groupBy(whole, runOf)];
  const shares = [new Set(logs.filter(goesFirst).map(({ path }) => path))];
  let bytes = 0;
  for (const index of logsCore().naturalOrder(runs.map(([run]) => run)) as number[]) {
    const [, files] = runs[index];
    const size = files.reduce((sum, { size, packedSize }) => sum + (packedSize ?? size), 0);
    if (bytes > 0 && bytes + size > SHARE_BYTES) {
      shares.push(new Set());
      bytes = 0;
    }
    for (const { path } of files) shares[shares.length - 1].add(path);
    bytes += size;
  }
  return shares;
}

/** There is at least one. Each can be queried until the next is asked for. */
export async function* inShares(origin: Origin, options: Options): AsyncGenerator<Share> {
  const backend = new LocalBackend(nodeEnvironment());
  const told = new Set<string>();
  const newAmong = (problems: Problem[]) => {
    const fresh = problems.filter((problem) => !told.has(JSON.stringify(problem)));
    for (const problem of fresh) told.add(JSON.stringify(problem));
    return fresh;
  };
  try {
    const logs: Found[] = [];
    await backend.focus((log) => {
      logs.push(log);
      return false;
    });
    await backend.addOrigin(origin, { stepColumn: options.step_column });
    const chosen = withoutOtherRuns(logs, options);
    const skippedRuns = new Set(logs.map(runOf)).size - new Set(chosen.map(runOf)).size;
    const shares = planShares(chosen);
    for (const paths of shares) {
      await backend.focus(({ path }) => paths.has(path), { onProgress: showProgress }).finally(() => status(''));
      const opened = await contentsOf(backend);
      const problemsOfRuns = async (runs: readonly string[]) => {
        const problems = await backend.query({ type: 'problems' }, neverAborted());
        sayProblems(newAmong(problems));
        const allRuns = [...opened.catalog.runs.map(({ name }) => name), ...logs.filter(isFolderRun).map(runOf)];
        return selectProblems(problems, allRuns, runs);
      };
      const place = { isOnly: shares.length === 1 && skippedRuns === 0, isLast: paths === shares.at(-1) };
      yield { ...opened, ...place, problems: newAmong(opened.problems), skippedRuns, problemsOfRuns };
    }
  } finally {
    backend.close();
  }
}
