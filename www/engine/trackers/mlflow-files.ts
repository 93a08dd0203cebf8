/** MLflow's file store: `EXPERIMENT/RUN/`, with a `meta.yaml` in each, and a file for each metric, parameter and tag. */
import { inParallel } from '../../base/collections.js';
import { failure } from '../../base/errors.js';
import { dirName } from '../../base/paths.js';
import type { Entry } from '../../sources/origin.js';
import { MetricFiles } from './metric-files.js';
import { artifactImages, describeRun, isWantedTag, keyOf, OWN_TAGS, RunImages } from './mlflow-run.js';
import { below, filesIn, IMAGE_NAME, joined, lastPart, nearestAmong } from './paths.js';
import { SmallFiles } from './small-files.js';
import type { Claim, Follower, StoreFiles, StoreFormat, StoreReading } from './store-format.js';

const META = 'meta.yaml';
const ID = /^[\da-f]{32}$/;
/** Folders with an id and a `meta.yaml` that are no runs. */
const NO_RUN = /(^|\/)(datasets|inputs|outputs|models|traces)\/[^/]+$/;
/** In a run's folder or an experiment's. Artifacts may be logs of other formats. */
const OWN_FILE = /^(meta\.yaml$|(metrics|params|tags|inputs|outputs|datasets|models|traces)\/)/;

function claim(entries: readonly Entry[]): Claim {
  const metas = new Map(
    entries.filter(({ path }) => lastPart(path) === META).map((file) => [dirName(file.path), file]),
  );
  const paths = new Set(entries.map(({ path }) => path));
  // A run's folder has lost its name if it is the one that was opened.
  const isRun = (folder: string) =>
    !NO_RUN.test(folder) && (ID.test(lastPart(folder)) || paths.has(joined(folder, 'tags', OWN_TAGS.name)));
  const runs = filesIn([...metas.keys()].filter(isRun), entries);
  const images = artifactImages(entries);
  const stores = Array.from(runs, ([folder, files]) => {
    const meta = metas.get(folder) as Entry;
    const experiment = folder === '' ? undefined : metas.get(dirName(folder));
    const isRead = ({ path }: Entry) => /^(metrics|params|tags)\//.test(below(folder, path));
    const isImage = ({ path }: Entry) => IMAGE_NAME.test(path) && below(folder, path).startsWith('artifacts/');
    const media = images.get(lastPart(folder)) ?? files.filter(isImage);
    return { path: meta.path, parts: [meta, ...(experiment ? [experiment] : []), ...files.filter(isRead)], media };
  });
  const homes = new Set([...runs.keys()].map((folder) => dirName(dirName(folder))));
  const own = new Set([...metas.keys()].filter((folder) => runs.has(folder) || homes.has(dirName(folder))));
  function owns(path: string): boolean {
    const folder = nearestAmong(own, path);
    return folder !== undefined && OWN_FILE.test(below(folder, path));
  }
  return { stores, owns };
}

type Meta = Partial<Record<string, string>>;

/** Every value stays text, as the name `1e-3` has to. */
async function parseMeta(text: string): Promise<Meta> {
  const { load, FAILSAFE_SCHEMA, YAMLException } = await import('js-yaml');
  try {
    const meta = load(text, { schema: FAILSAFE_SCHEMA });
    if (!(meta instanceof Object)) throw failure('ValueError', 'BAD_YAML', 'it is empty, or not a map');
    return Object.fromEntries(Object.entries(meta).filter(([, value]) => typeof value === 'string'));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw failure('ValueError', 'BAD_YAML', `line ${error.mark.line + 1}: it is not valid YAML`, error);
  }
}

class MlflowFolder implements Follower {
  private readonly metas = new SmallFiles(parseMeta);
  private readonly texts = new SmallFiles(String);
  private shown: { key: string; metrics: MetricFiles; images: RunImages } | undefined;

  async read(files: StoreFiles, reading: StoreReading): Promise<void> {
    const folder = dirName(files.path);
    const outer = folder === '' ? undefined : files.parts.find(({ path }) => path === joined(dirName(folder), META));
    const meta = (await this.metas.read(files.parts[0], reading)) ?? {};
    const experiment = (outer && (await this.metas.read(outer, reading))) ?? {};
    const home = dirName(dirName(folder));
    const id = meta.run_id ?? meta.run_uuid ?? lastPart(folder);
    const key = keyOf(home, id);
    const isDeleted =
      [meta, experiment].some((one) => one.lifecycle_stage === 'deleted') || lastPart(home) === '.trash';
    if (isDeleted || this.shown?.key !== key) {
      this.shown = undefined;
      await reading.runs.dropAll();
    }
    if (isDeleted) return;

    const filesUnder = (name: string) => {
      const inner = joined(folder, name);
      const own = files.parts.filter(({ path }) => path.startsWith(`${inner}/`));
      return new Map(own.map((file) => [below(inner, file.path), file]));
    };
    const run = {
      home,
      id,
      experiment: experiment.name ?? lastPart(dirName(folder)),
      name: meta.run_name,
      startTime: Number(meta.start_time) || 0,
      params: await this.readTexts([...filesUnder('params')], reading),
      tags: await this.readTexts(
        [...filesUnder('tags')].filter(([name]) => isWantedTag(name)),
        reading,
      ),
    };
    await reading.runs.describe(describeRun(run));
    this.shown ??= { key, metrics: new MetricFiles('mlflow'), images: new RunImages(key) };
    await this.shown.metrics.read(key, filesUnder('metrics'), reading);
    await this.shown.images.show(files.media, files, reading);
  }

  private async readTexts(files: [string, Entry][], reading: StoreReading): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    await inParallel(files, 8, async ([name, file]) => {
      const text = await this.texts.read(file, reading);
      if (text !== undefined) texts.set(name, text);
    });
    return texts;
  }
}

export const store: StoreFormat = { claim, follow: () => new MlflowFolder() };
