/** Decides which of the listed files are logs. The command's server serves only what this accepts. */
import { inParallel } from '../base/collections.js';
import { dirName } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { read } from '../sources/bytes.js';
import { baseName, type Entry, isSameFile, MANIFEST_FILE } from '../sources/origin.js';
import type { EmbeddingFinder } from './embeddings/finder.js';
import { EMBEDDING_MARK } from './embeddings/mark.js';
import { examine } from './examine.js';
import { byPath, type Found, isPrivateStore, type Survey } from './found.js';
import { pagingTools } from './paging/tools.js';
import { resemblesSettings, withLogsUnmasked, withoutIdleSettings } from './settings-files.js';
import type { SiteFinder } from './site/finder.js';
import { findStores } from './stores.js';
import type { Stores } from './trackers/stores.js';

const MAX_LISTED_SKIPS = 1000;

/** Vouches for a known log that has merely become longer. */
type IsGrowing = (entry: Entry) => Found | undefined;

interface Verdict {
  entry: Entry;
  survey: Survey;
}

const isNamedAsManifest = ({ path }: Entry) => baseName(path) === MANIFEST_FILE;

/** Whether the rules that concern several files would treat both alike, so that only its own logs are affected. */
function isAlike(before: Survey, now: Survey): boolean {
  const outline = ({ found, problems }: Survey) =>
    JSON.stringify([found.map(({ path, format, isExport }) => [path, format.name, isExport]), problems]);
  return now.found.every(({ format }) => format.role === 'log') && outline(before) === outline(now);
}

/** Remembers its verdicts, so that a refresh looks only at files that changed. */
export class Surveyor {
  private verdicts = new Map<string, Verdict>();
  /** Those whose verdicts are not final. */
  private failed: Entry[] = [];
  private finder: SiteFinder | undefined;
  private hasSites = false;
  private stores: Stores | undefined;
  private embeddings: EmbeddingFinder | undefined;

  /** `alone` settles whether a file counts as the only one, so that its runs keep their names as others come and go. */
  constructor(
    private readonly stepColumn?: string,
    private readonly alone?: boolean,
  ) {}

  async survey(entries: readonly Entry[], signal?: AbortSignal, isGrowing?: IsGrowing): Promise<Survey> {
    const verdicts: typeof this.verdicts = new Map();
    const sites = await this.findSites(entries);
    this.hasSites = sites.surveys.length > 0;
    this.stores = await findStores(sites.others);
    const sorted = (this.stores ?? sites).others.toSorted(byPath);
    await inParallel(sorted, 8, async (entry) => {
      signal?.throwIfAborted();
      verdicts.set(entry.path, { entry, survey: await this.verdictOn(entry, entries.length, isGrowing) });
    });
    this.verdicts = verdicts;
    this.failed = sorted.filter(({ path }) => verdicts.get(path)?.survey.failed);
    const surveys = sorted.flatMap(({ path }) => verdicts.get(path)?.survey ?? []);
    const all = {
      found: surveys.flatMap(({ found }) => found).concat(this.stores?.found ?? []),
      problems: surveys.flatMap(({ problems }) => problems),
      members: surveys.flatMap(({ members = [] }) => members),
    };
    const { found, problems } = withoutIdleSettings(withoutCopies(await this.withEmbeddings(all, sorted)));
    return {
      found: found.concat(sites.surveys.flatMap((site) => site.found)),
      problems: withFewerSkips(problems.concat(sites.surveys.flatMap((site) => site.problems))),
    };
  }

  private async findSites(entries: readonly Entry[]): Promise<{ surveys: Survey[]; others: readonly Entry[] }> {
    if (!entries.some(isNamedAsManifest)) return { surveys: [], others: entries };
    const { SiteFinder } = await import('./site/finder.js');
    this.finder ??= new SiteFinder((logs, stepColumn) => new Surveyor(stepColumn).survey(logs), pagingTools());
    return this.finder.take(entries);
  }

  private async withEmbeddings(survey: Survey, entries: Entry[]): Promise<Survey> {
    if (!entries.concat(survey.found).some(({ path }) => EMBEDDING_MARK.test(path))) return survey;
    const { EmbeddingFinder } = await import('./embeddings/finder.js');
    this.embeddings ??= new EmbeddingFinder(read);
    return this.embeddings.add(survey, entries);
  }

  /**
   * Given the files of the last survey that have changed, the logs among them as they are now. Nothing if the result of
   * a survey could differ in more than that.
   */
  async revise(changed: readonly Entry[], signal: AbortSignal, isGrowing: IsGrowing): Promise<Found[] | undefined> {
    if (this.hasSites || changed.some(isNamedAsManifest) || this.embeddings?.isOutdatedBy(changed)) return undefined;
    const entries = new Map([...this.failed, ...changed].map((entry) => [entry.path, entry]));
    const found = [this.stores?.revise(changed) ?? []];
    let isEnough = true;
    await inParallel([...entries.values()], 8, async (entry) => {
      signal.throwIfAborted();
      const before = this.verdicts.get(entry.path);
      // A side file was never surveyed, and nor was one of a store.
      if (!before) return;
      const survey = await this.verdictOn(entry, this.verdicts.size, isGrowing);
      this.verdicts.set(entry.path, { entry, survey });
      isEnough &&= isAlike(before.survey, survey);
      found.push(survey.found);
    });
    this.failed = [...entries.values()].filter(({ path }) => this.verdicts.get(path)?.survey.failed);
    return isEnough ? found.flat() : undefined;
  }

  private async verdictOn(entry: Entry, listed: number, isGrowing?: IsGrowing): Promise<Survey> {
    const known = this.verdicts.get(entry.path);
    if (known && isSameFile(known.entry, entry) && !known.survey.failed) return known.survey;
    // A log that has the name of a settings file may have been replaced by one.
    const growing = resemblesSettings(entry.path) ? undefined : isGrowing?.(entry);
    if (growing) return { found: [{ ...growing, ...entry }], problems: [] };
    const options = { stepColumn: this.stepColumn, alone: this.alone ?? listed === 1 };
    const survey = await withLogsUnmasked(await examine(entry, options), options);
    if (survey.failed && known) {
      // A file that cannot be reached for now keeps what was loaded from it.
      const paths = new Set(survey.found.map(({ path }) => path));
      survey.found = survey.found.concat(known.survey.found.filter(({ path }) => !paths.has(path)));
    }
    return survey;
  }
}

function whyCopy({ format, path, isExport }: Found): string | undefined {
  if (isExport) return 'an export, which may repeat the logs beside it; open it by itself to read it';
  const isInCheckpoint = /(^|\/)checkpoint-[^/]*(\/|$)/.test(dirName(path));
  return format.oftenCopies && isInCheckpoint ? 'a copy saved with a checkpoint' : undefined;
}

/** Drops exports, and the copies of a log that trainers save with each checkpoint, unless they are all that there is. */
function withoutCopies({ found, problems }: Survey): Survey {
  const isOriginal = (file: Found) => file.format.role === 'log' && file.format.runs !== 'own' && !whyCopy(file);
  const originals = found.filter(isOriginal);
  // What was exported from a tracker's store repeats it. Any other copy may have more than a console log has.
  const hasOwnLog = !originals.every(isPrivateStore);
  const hasTracker = originals.some(({ format }) => format.hasOwnSettings);
  const whySkipped = (file: Found) => (hasOwnLog || (hasTracker && file.isExport) ? whyCopy(file) : undefined);
  const skips = found.flatMap((file): Problem[] => {
    const message = whySkipped(file);
    return message ? [{ kind: 'skipped', file: file.path, message }] : [];
  });
  return { found: found.filter((file) => !whySkipped(file)), problems: [...problems, ...skips] };
}

function withFewerSkips(problems: Problem[]): Problem[] {
  const skipped = problems.filter(({ kind }) => kind === 'skipped');
  if (skipped.length <= MAX_LISTED_SKIPS + 1) return problems;
  const message = `this and ${skipped.length - MAX_LISTED_SKIPS - 1} more files are skipped too`;
  const listed = [...skipped.slice(0, MAX_LISTED_SKIPS), { ...skipped[MAX_LISTED_SKIPS], message }];
  return [...problems.filter(({ kind }) => kind !== 'skipped'), ...listed];
}
