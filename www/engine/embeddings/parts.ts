/** Which file a configuration means by a path. Only one that was listed can be, so no path is ever opened as written. */
import { dirName } from '../../base/paths.js';
import { type Part, pathFrom } from '../../protocol/embeddings.js';
import type { Entry } from '../../sources/origin.js';
import type { Found } from '../found.js';

/** A listed file, with a format if the survey has taken it for something. */
export type Candidate = Omit<Found, 'format'> & Partial<Found>;

/** Where PyTorch and tensorboardX put an embedding's files, from its configuration's folder: by step, and by tag. */
export const USUAL_PATH = /^(\d{5,})\/(.+)\/(?:tensors\.tsv|metadata\.tsv|sprite\.png)$/;

/** What is named here goes into sites and reports, so it cannot be just any file. */
const PART_NAME = /^(?!\.)(.*\.(tsv|txt|csv|bytes|bin|raw|npy|png|jpe?g)|(vocab|metadata|labels)[^]*)$/i;

export const OUTSIDE = 'it is outside the opened folder, and so is not read';
const LINKED = "a link leads to it from the configuration's folder, and so it is not read; put the file itself there";
const MISNAMED =
  "it is not named as an embedding's files are (.tsv, .txt, .bytes, .npy, .png or .jpg), and so is not read";

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const realPathOf = ({ location }: Entry) =>
  location.type === 'disk' ? location.path.replaceAll('\\', '/') : undefined;

function leavesByLink(config: Entry, file: Entry, path: string): boolean {
  const [from, to] = [realPathOf(config), realPathOf(file)];
  if (from === undefined || to === undefined) return false;
  return !to.startsWith(`${dirName(from)}/`) && to !== pathFrom(dirName(from), path);
}

/** TensorFlow's guides join the log folder's own path to a name, and the folder may have moved since. */
function readingsOf(written: string): string[] {
  const names = written.split('/');
  if (names.includes('..') || USUAL_PATH.test(written)) return [written];
  return names.map((_, i) => names.slice(i).join('/')).filter((path) => !/^(\/|[a-z]:)/i.test(path));
}

export function partAt(written: string, config: Entry, files: ReadonlyMap<string, Candidate>): Part {
  const plain = written.replaceAll('\\', '/');
  const fileAt = (path: string) => files.get(pathFrom(dirName(config.path), path) ?? '');
  const path = readingsOf(plain).find(fileAt);
  const file = path === undefined ? undefined : fileAt(path);
  if (path === undefined || !file) {
    const isOutside = /^(\/|\w+:)/.test(plain) || pathFrom(dirName(config.path), plain) === undefined;
    return isOutside ? { path: nameOf(plain), refusal: OUTSIDE } : { path: plain };
  }
  if (leavesByLink(config, file, path)) return { path, refusal: LINKED };
  const isSomethingElse = file.format && !file.format.usesStepColumn && file.format.name !== 'npy';
  const isWellNamed = PART_NAME.test(nameOf(path)) && PART_NAME.test(file.linkedTo ?? nameOf(path));
  return isWellNamed && !isSomethingElse ? { path } : { path, refusal: MISNAMED };
}
