/** Decides which of the listed files are logs. The command's server serves only what this accepts. */
import { inParallel } from '../base/collections.js';
import { dirName } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import type { Entry } from '../sources/origin.js';
import { withEmbeddingFiles, withoutEmbeddingFiles } from './embedding-files.js';
import { examine } from './examine.js';
import { byPath, type Found, type Survey } from './found.js';
import { resemblesSettings, withLogsUnmasked, withoutIdleSettings } from './settings-files.js';

const MAX_LISTED_SKIPS = 1000;

const stampOf = ({ size, modified }: Entry) => `${size} ${modified}`;

/** Remembers its verdicts, so that a refresh looks only at files that changed. */
export class Surveyor {
  private verdicts = new Map<string, { stamp: string; survey: Survey }>();

  /** `alone` settles whether a file counts as the only one, so that its runs keep their names as others come and go. */
  constructor(
    private readonly stepColumn?: string,
    private readonly alone?: boolean,
  ) {}

  /** `isGrowing` vouches for a known log that has merely become longer. */
  async survey(
    entries: readonly Entry[],
    signal?: AbortSignal,
    isGrowing?: (entry: Entry) => Found | undefined,
  ): Promise<Survey> {
    const verdicts: typeof this.verdicts = new Map();
    const sorted = entries.toSorted(byPath);
    await inParallel(sorted, 8, async (entry) => {
      signal?.throwIfAborted();
      // A log that has the name of a settings file may have been replaced by one.
      const growing = resemblesSettings(entry.path) ? undefined : isGrowing?.(entry);
      const survey = growing
        ? { found: [{ ...growing, ...entry }], problems: [] }
        : await this.verdictOn(entry, this.alone ?? entries.length === 1);
      verdicts.set(entry.path, { stamp: stampOf(entry), survey });
    });
    this.verdicts = verdicts;
    const surveys = sorted.flatMap(({ path }) => verdicts.get(path)?.survey ?? []);
    const all = {
      found: surveys.flatMap(({ found }) => found),
      problems: surveys.flatMap(({ problems }) => problems),
      embeddingFiles: surveys.flatMap(({ embeddingFiles = [] }) => embeddingFiles),
    };
    const { found, problems } = withoutIdleSettings(withoutCopies(withoutEmbeddingFiles(all)));
    return { found, problems: withFewerSkips(problems) };
  }

  private async verdictOn(entry: Entry, alone: boolean): Promise<Survey> {
    const known = this.verdicts.get(entry.path);
    if (known?.stamp === stampOf(entry) && !known.survey.failed) return known.survey;
    const options = { stepColumn: this.stepColumn, alone };
    const survey = await withEmbeddingFiles(await withLogsUnmasked(await examine(entry, options), options));
    if (survey.failed && known) {
      // A file that cannot be reached for now keeps what was loaded from it.
      const paths = new Set(survey.found.map(({ path }) => path));
      survey.found.push(...known.survey.found.filter(({ path }) => !paths.has(path)));
    }
    return survey;
  }
}

/** Drops the copies of a log that trainers save with each checkpoint, unless they are all that training left. */
function withoutCopies({ found, problems }: Survey): Survey {
  const isCopy = ({ format, path }: Found) => format.oftenCopies && /(^|\/)checkpoint-[^/]*(\/|$)/.test(dirName(path));
  const isOriginal = (file: Found) => file.format.role === 'log' && file.format.runs !== 'own' && !isCopy(file);
  if (!found.some(isOriginal)) return { found, problems };
  const skip = ({ path }: Found): Problem => ({
    kind: 'skipped',
    file: path,
    message: 'a copy saved with a checkpoint',
  });
  return { found: found.filter((file) => !isCopy(file)), problems: [...problems, ...found.filter(isCopy).map(skip)] };
}

function withFewerSkips(problems: Problem[]): Problem[] {
  const skipped = problems.filter(({ kind }) => kind === 'skipped');
  if (skipped.length <= MAX_LISTED_SKIPS + 1) return problems;
  const message = `this and ${skipped.length - MAX_LISTED_SKIPS - 1} more files are skipped too`;
  const listed = [...skipped.slice(0, MAX_LISTED_SKIPS), { ...skipped[MAX_LISTED_SKIPS], message }];
  return [...problems.filter(({ kind }) => kind !== 'skipped'), ...listed];
}
