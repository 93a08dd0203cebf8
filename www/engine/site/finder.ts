/** Finds the sites among listed files. A site's files mean nothing by themselves, so they are surveyed as one. */
import { messageOf } from '../../base/errors.js';
import { dirName } from '../../base/paths.js';
import {
  isManifest,
  isSiteFile,
  type Listed,
  MANIFEST_FILE,
  MAX_MANIFEST_BYTES,
  parseManifest,
  resemblesManifest,
} from '../../sources/manifest.js';
import { baseName, type Entry, isSameFile, withPrefix } from '../../sources/origin.js';
import type { Found, Survey } from '../found.js';
import type { Tools } from '../paging/tools.js';
import { Site } from './site.js';

const HEAD = 64 << 10;

/** Surveys the logs of a site of version 1. */
export type SurveyLogs = (entries: Entry[], stepColumn: string | undefined) => Promise<Survey>;

interface Known {
  entry: Entry;
  /** Missing if it is another program's, or one that was written by hand for the logs beside it. */
  manifest?: Listed;
  site?: Site;
  survey?: Survey;
}

async function manifestIn({ location, size }: Entry, { readRange }: Tools): Promise<Listed | undefined> {
  const textTo = async (end: number) => new TextDecoder().decode(await readRange(location, 0, Math.min(size, end)));
  if (size > MAX_MANIFEST_BYTES || !resemblesManifest(await textTo(HEAD))) return undefined;
  const text = await textTo(size);
  if (!isManifest(text)) return undefined;
  const manifest = parseManifest(text, 'file:///');
  return manifest.index || manifest.files.every(({ url }) => isSiteFile(url)) ? manifest : undefined;
}

/** `files` are by their paths within the site, and so is the result. */
async function surveyCopies(
  { files: listed, problems, stepColumn }: Listed,
  files: Map<string, Entry>,
  survey: SurveyLogs,
) {
  const entries = listed.flatMap(({ path, url, direct, loose }) => {
    const copy = files.get(url);
    return copy ? { ...copy, path, direct, loose } : [];
  });
  const missing = listed.filter(({ url }) => !files.has(url));
  const ofLogs = await survey(entries, stepColumn);
  return {
    found: ofLogs.found.map((file): Found => ({ ...file, stepColumn })),
    problems: [
      ...problems,
      ...missing.map(({ path, url }) => ({
        kind: 'error' as const,
        file: path,
        message: `its copy, ${url}, is missing`,
      })),
      ...ofLogs.problems,
    ],
  };
}

async function surveyPaged(known: Known, manifest: Listed, files: Map<string, Entry>, tools: Tools): Promise<Survey> {
  const listed = manifest.files.map(({ path }) => ({ path, entry: files.get(path) }));
  const { index = [] } = manifest;
  if (known.site?.version === index[0]) known.site.files.files = listed;
  else known.site = await Site.open(listed, index, tools);
  return { found: known.site.found({ ...known.entry, path: MANIFEST_FILE, container: MANIFEST_FILE }), problems: [] };
}

export class SiteFinder {
  private known = new Map<string, Known>();

  constructor(
    private readonly surveyLogs: SurveyLogs,
    private readonly tools: Tools,
  ) {}

  /** Gives a survey of each site, and the entries that belong to none. */
  async take(entries: readonly Entry[]): Promise<{ surveys: Survey[]; others: Entry[] }> {
    const before = this.known;
    this.known = new Map();
    const surveys: Survey[] = [];
    const taken = new Set<Entry>();
    for (const entry of entries.filter(({ path }) => baseName(path) === MANIFEST_FILE)) {
      const earlier = before.get(entry.path);
      const known: Known = { ...earlier, entry };
      const folder = dirName(entry.path) && `${dirName(entry.path)}/`;
      const claim = () => {
        const own = entries.filter(({ path }) => path.startsWith(folder) && isSiteFile(path.slice(folder.length)));
        for (const file of own) taken.add(file);
        return own;
      };
      try {
        if (!earlier || !isSameFile(earlier.entry, entry)) known.manifest = await manifestIn(entry, this.tools);
        if (known.manifest) surveys.push((known.survey = await this.survey(known, known.manifest, folder, claim())));
        this.known.set(entry.path, known);
      } catch (error) {
        claim();
        taken.add(entry);
        // What was loaded stays, as while a new version is half uploaded.
        const { found = [], problems = [] } = earlier?.survey ?? {};
        const problem = { kind: 'error', file: entry.path, message: messageOf(error) } as const;
        surveys.push({ found, problems: [...problems, problem], failed: true });
        if (earlier) this.known.set(entry.path, earlier);
      }
    }
    return { surveys, others: entries.filter((entry) => !taken.has(entry)) };
  }

  private async survey(known: Known, manifest: Listed, folder: string, siteFiles: Entry[]): Promise<Survey> {
    const files = new Map(siteFiles.map((file) => [file.path.slice(folder.length), file]));
    const { found, problems } = manifest.index
      ? await surveyPaged(known, manifest, files, this.tools)
      : await surveyCopies(manifest, files, this.surveyLogs);
    const container = known.entry.path;
    return {
      found: found.map((file) => ({ ...file, path: folder + file.path, container, siteFiles })),
      problems: withPrefix({ entries: [], problems }, folder).problems,
    };
  }
}
