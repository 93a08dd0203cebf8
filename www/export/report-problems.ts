/** The problems that a report keeps. Their paths and messages must not tell of what it leaves out. */
import { dirName, foldersAbove } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import type { Holdings, RunChoice } from './report-runs.js';

const isLoss = ({ kind }: Problem) => kind === 'damage' || kind === 'error';

/** An event file is its folder's. Any other file is a run itself, or would have been one, or holds several. */
const runOf = ({ file }: Problem) => (/tfevents[^/]*$/.test(file) ? dirName(file) || '.' : file);

export function chooseProblems(
  { catalog, facts, problems }: Holdings,
  { kept, leftOut }: RunChoice,
  hiddenTags: readonly string[],
): Problem[] {
  // A run's problems may be those of any of its repeats.
  const unsplit = new Set(kept.filter(({ repeat }) => repeat === undefined).map(({ name }) => name));
  const liesInRun = ({ file }: Problem) => foldersAbove(file).some((folder) => unsplit.has(folder || '.'));
  const isOurs = (problem: Problem) => unsplit.has(runOf(problem)) || (leftOut.length === 0 && liesInRun(problem));
  const namesHiddenTag = ({ message }: Problem) => hiddenTags.some((tag) => message.includes(`"${tag}"`));
  const own = problems.filter((problem) => problem.kind !== 'skipped' && isOurs(problem) && !namesHiddenTag(problem));

  // A reader must still learn that a run lacks points.
  const explained = new Set(own.filter(isLoss).map(runOf));
  const damaged = new Set(catalog.runs.filter((_, i) => facts[i].damage !== undefined).map(({ name }) => name));
  const unexplained = kept.filter(({ name, entry }) => damaged.has(entry.name) && !explained.has(name));
  const message = 'part of its log could not be read, so points may be missing';
  return [...own, ...unexplained.map(({ name }): Problem => ({ kind: 'damage', file: name, message }))];
}
