/** Settings files are known by their names. This is what a survey does where the name is not enough. */
import { messageOf } from '../base/errors.js';
import { foldersAbove } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { baseName } from '../sources/origin.js';
import type { ExamineOptions } from './examine.js';
import { describedFolder, type Found, runOf, type Survey } from './found.js';
import { readSettingsText } from './hparams/text.js';
import { sniff } from './sniff.js';

const SECRET_TABLE = 'not a log: it looks like settings, and mentions a secret';

/** An error would fail a whole export, and a file that merely has a common name is not worth that. */
export function softened({ format }: Found, problem: Problem): Problem {
  return format.isPrivate && problem.kind === 'error' ? { ...problem, kind: 'damage' } : problem;
}

/** Such as `config.json.bak` and `training_args.json`. They give no hyperparameters, but may hold the same secrets. */
export const resemblesSettings = (path: string): boolean =>
  /(config|params|args|settings).*\.(json(?!l)|ya?ml)/i.test(baseName(path));

/** A larger file is no log of one row. */
const MAX_UNNAMED_BYTES = 64 << 10;

/** A table is served as it is, and settings with a schedule in them can pass for one. */
async function isSecretTable(file: Found): Promise<boolean> {
  const isNamed = resemblesSettings(file.path);
  const isSmallJson = /\.json$/i.test(file.path) && file.size <= MAX_UNNAMED_BYTES && !file.direct;
  if (!file.format.usesStepColumn || !(isNamed || isSmallJson)) return false;
  const { looksLikeSecrets } = await import('./hparams/json.js');
  return looksLikeSecrets((await readSettingsText(file)).text, isNamed);
}

async function unmask(file: Found, { stepColumn, alone }: ExamineOptions): Promise<Found> {
  if (!(await file.format.mayBeLog?.(file))) return file;
  // Among other files, being named is no reason to take a grid of settings for a table.
  const verdict = await sniff({ ...file, direct: alone && file.direct }, stepColumn);
  return verdict.type === 'file' && verdict.format.role === 'log' ? { ...file, format: verdict.format } : file;
}

/** A log that merely has the name of a settings file gets its true format, and settings do not pass for a log. */
export async function withLogsUnmasked(survey: Survey, options: ExamineOptions): Promise<Survey> {
  const checked: Survey = { ...survey, found: [], problems: [...survey.problems] };
  for (const file of survey.found) {
    try {
      if (await isSecretTable(file)) checked.problems.push({ kind: 'skipped', file: file.path, message: SECRET_TABLE });
      else checked.found.push(await unmask(file, options));
    } catch (error) {
      checked.problems.push(softened(file, { kind: 'error', file: file.path, message: messageOf(error) }));
      checked.failed = true;
    }
  }
  return checked;
}

/** Every run gets its own copy of the values in a report, and in the viewer's table. */
const MAX_SHARED_BYTES = 64 << 20;

/** By folder, how many runs are in it or below it. */
function countRuns(found: readonly Found[]): Map<string, number> {
  const logs = found.filter(({ format }) => format.role === 'log' && !format.hasOwnSettings);
  const counts = new Map<string, number>();
  for (const { path } of new Map(logs.map((log) => [runOf(log), log])).values()) {
    for (const folder of foldersAbove(path)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  return counts;
}

function objectionTo({ direct, size, packedSize }: Found, runs: number): string | undefined {
  if (runs === 0 && direct) return 'not a log: it holds settings, so open it together with its logs';
  if (runs === 0) return 'it holds settings, but no log is in its folder or below';
  const isTooLarge = runs > 1 && runs * (packedSize ?? size) > MAX_SHARED_BYTES;
  return isTooLarge ? `a copy of these settings for each of ${runs} runs is over the limit of 64 MiB` : undefined;
}

/** Drops the private settings files that no run can use, such as a checkpoint's or a data set's. */
export function withoutIdleSettings({ found, problems }: Survey): Survey {
  if (!found.some(({ format }) => format.isPrivate)) return { found, problems };
  const runs = countRuns(found);
  const kept: Survey = { found: [], problems: [...problems] };
  for (const file of found) {
    const message = file.format.isPrivate ? objectionTo(file, runs.get(describedFolder(file)) ?? 0) : undefined;
    if (message === undefined) kept.found.push(file);
    else kept.problems.push({ kind: file.direct && runs.size === 0 ? 'error' : 'skipped', file: file.path, message });
  }
  return kept;
}
