/** What there is to choose from: each embedding with its steps, and each matrix among the arrays. */
import { groupBy } from '../../base/collections.js';
import { formatBytes } from '../../base/format.js';
import { dirName } from '../../base/paths.js';
import { type Embedding, type Part, pathFrom } from '../../protocol/embeddings.js';
import type { Attachment } from '../../protocol/state.js';
import { LABEL_NAME } from '../shared/array-names.js';

const MAX_FILE_BYTES = 1 << 30;
/** Of the matrices, and of the lists, in one folder, how many are matched with each other. */
const MAX_BESIDE = 20;

/** A list's embeddings, or why it could not be read. */
export interface List {
  path: string;
  embeddings: Embedding[];
  error?: string;
}

export interface Series {
  /** With `name`, what the view knows it by: its list, or the matrix itself. */
  file: string;
  name: string;
  title: string;
  /** In order. */
  steps: Embedding[];
  /** For a matrix: the arrays beside it that have a value for each row. */
  labels: Attachment[];
}

/** A part's attachment, or why it cannot be read. */
export type Located = { file: Attachment; fault?: undefined } | { file?: undefined; fault: string };

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function seriesIn({ path, embeddings }: List): Series[] {
  return Array.from(
    groupBy(embeddings, ({ name }) => name),
    ([name, all]) => {
      // Of two at one step, the later has overwritten the other's files.
      const steps = [...new Map(all.map((one) => [one.step, one])).values()].sort(
        (a, b) => (a.step ?? -1) - (b.step ?? -1),
      );
      return { file: path, name, title: [dirName(path), name].filter(Boolean).join(' · '), steps, labels: [] };
    },
  );
}

const wordsOf = (path: string) =>
  nameOf(path)
    .toLowerCase()
    .split(/[^a-z\d]+/);
const sharedWords = (a: string, b: string) => wordsOf(a).filter((word) => wordsOf(b).includes(word)).length;

/** `beside` has the arrays of its folder that have as many rows. */
function matrixSeries({ path }: Attachment, beside: readonly Attachment[]): Series {
  const matrices = beside.filter(({ shape }) => shape?.length === 2).slice(0, MAX_BESIDE);
  // `test_y` is not of `train_x` if there is a `test_x`.
  const isOwn = (list: Attachment) =>
    matrices.every((other) => sharedWords(list.path, other.path) <= sharedWords(list.path, path));
  const labels = beside
    .filter(({ shape }) => shape?.length === 1)
    .slice(0, MAX_BESIDE)
    .filter(isOwn);
  const rank = (file: Attachment) => Number(!LABEL_NAME.test(nameOf(file.path)));
  return {
    file: path,
    name: '',
    title: path,
    steps: [{ name: '', vectors: { path: nameOf(path) }, shape: [], cell: [] }],
    labels: labels.sort((a, b) => rank(a) - rank(b)),
  };
}

export function allSeries(lists: readonly List[], files: readonly Attachment[]): Series[] {
  const placeOf = ({ path, shape }: Attachment) => `${dirName(path)}/${shape?.[0]}`;
  const byPlace = groupBy(files, placeOf);
  const matrices = files
    .filter(({ shape }) => shape?.length === 2)
    .map((file) => matrixSeries(file, byPlace.get(placeOf(file)) ?? []));
  return [...lists.flatMap(seriesIn), ...matrices];
}

export function locate(series: Series, { path: written, refusal }: Part, files: readonly Attachment[]): Located {
  if (refusal) return { fault: `${written}: ${refusal}.` };
  const path = pathFrom(dirName(series.file), written) ?? written;
  const file = files.find((one) => one.path === path);
  if (!file) return { fault: `${path} is missing, or was left out.` };
  return file.size > MAX_FILE_BYTES
    ? { fault: `${path}: its ${formatBytes(file.size)} are over the limit of 1 GiB.` }
    : { file };
}
