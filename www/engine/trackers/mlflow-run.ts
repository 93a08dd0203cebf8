/** What MLflow says of a run, in either kind of store, and the images among its artifacts. */
import { groupBy } from '../../base/collections.js';
import { count } from '../../base/format.js';
import type { JsonValue } from '../../protocol/data.js';
import type { Entry } from '../../sources/origin.js';
import { withoutSecrets } from '../hparams/secrets.js';
import { notesWith } from './notes.js';
import { NamedImages, Objects } from './objects.js';
import { IMAGE_NAME, joined } from './paths.js';
import { SYSTEM_AXIS } from './run-settings.js';
import type { RunDescription, StoreFiles, StoreReading } from './store-format.js';

export interface MlflowRun {
  /** The path of its store. */
  home: string;
  id: string;
  experiment: string;
  name?: string;
  /** In milliseconds. */
  startTime: number;
  params: ReadonlyMap<string, string>;
  tags: ReadonlyMap<string, string>;
}

/** Of MLflow's own tags, the others tell of the user, the code and the machine. */
export const OWN_TAGS = { name: 'mlflow.runName', parent: 'mlflow.parentRunId', notes: 'mlflow.note.content' };

export const isWantedTag = (key: string): boolean =>
  !key.startsWith('mlflow.') || Object.values(OWN_TAGS).includes(key);

/** As Python prints one. With a zero before it, a number is rather a name, and so is a hash such as 12e34567. */
const NUMBER = /^-?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/i;
const WORDS = new Map<string, JsonValue>([
  ['True', true],
  ['False', false],
  ['None', null],
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

/** MLflow keeps each parameter as text. */
function parameterOf(text: string): JsonValue {
  if (WORDS.has(text)) return WORDS.get(text) ?? null;
  const number = Number(text);
  const losesDigits = /^-?\d+$/.test(text) && !Number.isSafeInteger(number);
  return NUMBER.test(text) && Number.isFinite(number) && !losesDigits ? number : text;
}

export const keyOf = (home: string, id: string): string => `mlflow ${joined(home, id)}`;

export function describeRun({ home, id, experiment, name, startTime, params, tags }: MlflowRun): RunDescription {
  const parent = tags.get(OWN_TAGS.parent);
  const labels = withoutSecrets(Object.fromEntries([...tags].filter(([key]) => !key.startsWith('mlflow.'))));
  return {
    key: keyOf(home, id),
    folder: joined(home, experiment),
    parent: parent && keyOf(home, parent),
    name: tags.get(OWN_TAGS.name) || name || id,
    id,
    began: String(startTime).padStart(16, '0'),
    hparams: Object.fromEntries([...params].sort().map(([key, text]) => [key, parameterOf(text)])),
    notes: notesWith(tags.get(OWN_TAGS.notes), {
      Tags: Object.entries(labels)
        .map(([key, value]) => `${key} = ${value as string}`)
        .sort(),
    }),
    facts: { axes: [SYSTEM_AXIS] },
  };
}

const ARTIFACT = /(?:^|\/)([\da-f]{32})\/artifacts\/(.+)$/s;
/** What `log_image` writes for a key and a step. Older clients separate the parts by `%`, and write a slash as `#`. */
const LOGGED = /^images\/(.+?)[+%]step[+%](-?\d{1,16})[+%]timestamp[+%](\d{1,16})[+%][^+%]+([+%]compressed)?\.\w+$/s;
/** More images than this with no step are rather a data set. */
const MAX_PLAIN_IMAGES = 100;

const imagesOfRuns = new WeakMap<readonly Entry[], Map<string | undefined, Entry[]>>();

/** By run. They are found by the run's id, since the paths that a store records lead nowhere once it has been moved. */
export function artifactImages(entries: readonly Entry[]): Map<string | undefined, Entry[]> {
  const isImage = ({ path }: Entry) => IMAGE_NAME.test(path) && ARTIFACT.test(path);
  const images = imagesOfRuns.get(entries) ?? groupBy(entries.filter(isImage), ({ path }) => ARTIFACT.exec(path)?.[1]);
  imagesOfRuns.set(entries, images);
  return images;
}

export class RunImages {
  private readonly named = new NamedImages();
  private readonly objects: Objects;

  constructor(key: string) {
    this.objects = new Objects(key, '2');
  }

  async show(images: readonly Entry[], store: StoreFiles, reading: StoreReading): Promise<void> {
    const nameOf = ({ path }: Entry) => /(?:^|\/)artifacts\/(.+)$/s.exec(ARTIFACT.exec(path)?.[0] ?? path)?.[1] ?? path;
    const plain = images.filter((file) => !LOGGED.test(nameOf(file)));
    const showsPlain = plain.length <= MAX_PLAIN_IMAGES;
    const objects = this.named.among(images, (file) => {
      const [, key, step, time, isThumbnail] = LOGGED.exec(nameOf(file)) ?? [];
      if (key === undefined) return showsPlain ? { tag: nameOf(file), step: 0, time: NaN } : undefined;
      return isThumbnail
        ? undefined
        : { tag: key.replace(/[~#]/g, '/'), step: Number(step), time: Number(time) / 1000 };
    });
    await this.objects.show(objects, store, reading);
    if (showsPlain) return;
    const message = `its run has ${count(plain.length, 'image')} with no step, which is over the limit of 100`;
    reading.report({ kind: 'skipped', file: plain[0].path, message });
  }
}
