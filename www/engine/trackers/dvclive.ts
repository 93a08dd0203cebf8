/** DVCLive's folder: a table for each metric under `plots/metrics`, images under `plots/images`, and `params.yaml`. */
import { groupBy, inParallel } from '../../base/collections.js';
import { dirName } from '../../base/paths.js';
import type { Entry } from '../../sources/origin.js';
import { parseJson } from '../hparams/json.js';
import type { Tools } from '../paging/tools.js';
import { MetricFiles } from './metric-files.js';
import { NamedImages, Objects } from './objects.js';
import { below, byName, filesIn, IMAGE_NAME, joined, lastPart } from './paths.js';
import { SYSTEM_AXIS } from './run-settings.js';
import { SmallFiles } from './small-files.js';
import type {
  Claim,
  Follower,
  FormerRun,
  StoredRecord,
  StoreFiles,
  StoreFormat,
  StoreReading,
} from './store-format.js';

const METRICS = 'plots/metrics';
const METRIC = /^(?:(.*?)\/)?plots\/metrics\/(.+)\.tsv$/s;
const IMAGE = /^plots\/images\/(?:(.+)\/(\d{1,15})\.\w+|(.+))$/s;
/** The latest value of each metric, and those that were logged with no plot. */
const SUMMARY = 'metrics.json';
const MAX_DEPTH = 64;

/** Anyone's tables may lie in such a folder, but DVCLive's have one column that is named as the file is. */
async function isMetric({ path, location, size }: Entry, { readRange, core }: Tools): Promise<boolean> {
  const [read] = await Promise.allSettled([readRange(location, 0, Math.min(size, 1024))]);
  // The reader of tables meets a file that cannot be read again, and reports it.
  if (read.status === 'rejected') return false;
  const [header] = core.textOfFile(read.value).split(/\r?\n/, 1);
  return header.replace(/^timestamp\t/, '') === `step\t${lastPart(path).replace(/\.tsv$/, '')}`;
}

async function claim(entries: readonly Entry[], tools: Tools): Promise<Claim> {
  const candidates = entries.filter(({ path }) => METRIC.test(path));
  const metrics = new Set<Entry>();
  await inParallel(candidates, 8, async (file) => {
    if (await isMetric(file, tools)) metrics.add(file);
  });
  const byRun = groupBy(
    candidates.filter((file) => metrics.has(file)),
    ({ path }) => METRIC.exec(path)?.[1] ?? '',
  );
  const inFolder = filesIn(byRun.keys(), entries);
  const inRun = (folder: string, test: (path: string) => boolean) =>
    inFolder.get(folder)?.filter(({ path }) => test(below(folder, path))) ?? [];
  const stores = Array.from(byRun, ([folder, tables]) => ({
    path: joined(folder, 'plots'),
    parts: [...tables, ...inRun(folder, (path) => path === SUMMARY)],
    media: inRun(folder, (path) => IMAGE.test(path) && IMAGE_NAME.test(path)),
  }));
  return { stores, settings: [...byRun.keys()].flatMap((folder) => inRun(folder, (path) => path === 'params.yaml')) };
}

/** Its numbers, with nested keys joined by "/". */
function numbersIn(value: unknown, tag = '', depth = 0): [string, number][] {
  if (typeof value === 'number') return [[tag, value]];
  if (typeof value === 'string')
    return /^(nan|-?inf)$/.test(value) ? [[tag, Number(value.replace('inf', 'Infinity'))]] : [];
  if (!(value instanceof Object) || Array.isArray(value) || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([key, inner]) => numbersIn(inner, joined(tag, key), depth + 1));
}

function parseSummary(text: string): StoredRecord[] {
  const numbers = numbersIn(parseJson(text)).filter(([tag]) => tag.length <= 1000);
  const step = numbers.find(([tag, value]) => tag === 'step' && Number.isFinite(value))?.[1] ?? 0;
  const point = { kind: 'scalar' as const, plugin: 'scalars', step, time: NaN, shape: [], strings: [] };
  const metrics = numbers.filter(([tag]) => tag !== 'step').sort(([a], [b]) => byName(a, b));
  return metrics.map(([tag, value]) => ({ ...point, tag, value }));
}

const RUN = 'run';
/** The summary as the run that it once was. */
const FORMER_SUMMARY = 'summary';

class DvcliveFolder implements Follower {
  private readonly metrics = new MetricFiles('dvclive');
  private readonly summaries = new SmallFiles(parseSummary);
  private readonly named = new NamedImages();
  private images: Objects | undefined;

  async read(files: StoreFiles, reading: StoreReading): Promise<void> {
    const { runs } = reading;
    const folder = dirName(files.path);
    const [key, summaryKey] = [RUN, FORMER_SUMMARY].map((name) => `${name} ${files.path}`);
    const summaryFile = files.parts.find(({ path }) => path === joined(folder, SUMMARY));
    const summary = (summaryFile && (await this.summaries.read(summaryFile, reading))) ?? [];
    const tableFiles = files.parts.filter((file) => file !== summaryFile);
    const tables = new Map(tableFiles.map((file) => [below(joined(folder, METRICS), file.path).slice(0, -4), file]));

    const formerRuns = Array.from(tables, ([tag, { path }]): [string, FormerRun] => [
      path,
      { tags: [[lastPart(tag), tag]] },
    ]);
    if (summaryFile)
      formerRuns.push([summaryFile.path, { key: summaryKey, tags: summary.map(({ tag }) => [tag, tag]) }]);
    await runs.describe({ key, folder, name: '', formerRuns, facts: { axes: [SYSTEM_AXIS], formerRuns: METRICS } });
    await this.metrics.read(key, tables, reading);

    await runs.describe({ key: summaryKey, folder, name: SUMMARY, isUnlisted: true });
    await replace(summaryKey, summary, reading);
    await replace(
      key,
      summary.filter(({ tag }) => !tables.has(tag)),
      reading,
    );

    const images = this.named.among(files.media, ({ path }) => {
      const [, tag, step = 0, name] = IMAGE.exec(below(folder, path)) ?? [];
      return { tag: tag ?? name, step: Number(step), time: NaN };
    });
    this.images ??= new Objects(key, '3');
    await this.images.show(images, files, reading);
  }
}

async function replace(key: string, summary: StoredRecord[], { runs }: StoreReading): Promise<void> {
  await runs.drop(key, '2');
  await runs.addRecords(key, '2', summary);
}

export const store: StoreFormat = { claim, follow: () => new DvcliveFolder() };
