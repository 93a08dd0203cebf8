/** Every problem of what is open: those of its files, and those that only all files together show. */
import { type Problem, STEP_COLUMN } from '../base/problem.js';
import type { Holdings } from './holdings.js';
import { stepNamesOf } from './run-facts.js';

/** A table that lacks the column keeps its usual one, so a misspelt name would otherwise go unnoticed. */
export async function unknownStepColumns(holdings: Holdings): Promise<Problem[]> {
  const { mounts, progress } = holdings.loader;
  const asked = new Set(mounts.flatMap(({ stepColumnInUse }) => stepColumnInUse || []));
  if (asked.size === 0 || progress) return [];
  const used = new Set((await stepNamesOf(holdings)).map((name) => name.toLowerCase()));
  const unknown = [...asked].filter((name) => !used.has(name.trim().toLowerCase()));
  return unknown.map((name) => ({
    kind: 'skipped',
    file: STEP_COLUMN,
    message: `no table has a column "${name}" with numbers, so each keeps its usual step column`,
  }));
}

export async function problemsOf(holdings: Holdings): Promise<Problem[]> {
  const ofFiles = holdings.problems();
  return [...(await unknownStepColumns(holdings)), ...ofFiles];
}
