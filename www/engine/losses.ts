/** Which runs lack points that were logged. */
import { dirName } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { baseName } from '../sources/origin.js';
import { notedPrefix, packNotes } from './facts.js';
import type { LogFile } from './file.js';
import { isMarked } from './formats/registry.js';
import { runOf } from './found.js';
import type { Mount } from './mount.js';

export const isLoss = ({ kind }: Problem): boolean => kind === 'damage' || kind === 'error';

/** The run that a file gives its points to, as far as its path tells. */
export const runOfPath = (path: string): string => (isMarked(baseName(path)) ? dirName(path) || '.' : path);

/** Of a problem that a report kept, only the path is known. A file that named runs had its path put before them. */
function runsOfStored({ file }: Problem, runs: readonly string[]): string[] {
  return runs.filter((run) => run === file || run === runOfPath(file) || run.startsWith(`${file}/`));
}

/** Damage to a file that names several runs may have hit any of them. */
function* lossesOfFile(file: LogFile, prefix: string): Generator<[string, Problem[]]> {
  const own = file.problems.filter(isLoss);
  const notes = packNotes(file);
  const reported = notes.flatMap((note) => note.runs.map(({ name }) => String(name)));
  if (own.length > 0 && file.found.format.role === 'log') {
    const runs = new Set([runOf(file.found), ...file.namedRuns, ...reported.map((run) => prefix + run)]);
    for (const run of runs) yield [run, own];
  }
  const stored = notes.flatMap((note) => note.problems);
  for (const problem of stored.filter((problem) => isLoss(problem) && typeof problem.file === 'string')) {
    const runs = file.found.format.store ? reported : runsOfStored(problem, reported);
    for (const run of runs) yield [prefix + run, [problem]];
  }
}

/** The problems that mean loss, by run. Some of its keys may name no run, and runs of one file share their problems. */
export function lossesByRun(mounts: readonly Mount[]): Map<string, readonly Problem[]> {
  const losses = new Map<string, readonly Problem[]>();
  const add = (run: string, problems: Problem[]) => {
    const earlier = losses.get(run);
    losses.set(run, earlier ? [...earlier, ...problems] : problems);
  };
  for (const { files, problems, prefix } of mounts) {
    for (const file of files.values()) {
      for (const [run, ofFile] of lossesOfFile(file, notedPrefix(file, prefix))) add(run, ofFile);
    }
    // These files could not even be examined, but others of their run may have been read.
    for (const problem of problems.filter(isLoss)) add(runOfPath(problem.file), [problem]);
  }
  return losses;
}
