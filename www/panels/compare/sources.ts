/** Which files and folders can be compared, and which of them the user most likely means. */
import type { Attachment } from '../../protocol/state.js';
import { isComparable, LABEL_NAME } from '../shared/array-names.js';
import type { ArrayFiles } from './load.js';

/** The samples of a folder with more than this many are not offered one by one. */
const MAX_LISTED_SAMPLES = 50;
/** Guessing weighs every pair of sources, so it looks at no more than this many. */
const MAX_GUESSED = 200;

const REFERENCE_NAME = /float(?!16)|fp?(32|64)|(^|[^a-z])ref|orig|base|expect|gold|teacher|before/i;
const CANDIDATE_NAME = /quant|int[48]|(fp?|float)(16|8)|(^|[^a-z])port|cand|actual|student|after|onnx|tflite|trt/i;

export interface Choice extends ArrayFiles {
  isFolder: boolean;
  /** Of its file, or of a folder's first file. */
  file: Attachment;
}

const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1) || './';
const nameOf = (id: string) => id.replace(/\/$|\.np[yz]$/i, '').replace(/^.*\//, '');
const contentsOf = (file: Attachment) => JSON.stringify([file.kind, file.arrays.toSorted()]);

export const isLabels = (choice: Choice): boolean => LABEL_NAME.test(nameOf(choice.id));

/** Whether several names differ only in their digits. */
const areNumbered = (paths: readonly string[]) =>
  paths.length > 2 && new Set(paths.map((path) => nameOf(path).replace(/\d+/g, ''))).size === 1;

/** Folders first. A folder counts if its files, labels aside, all hold the same arrays or are numbered. */
export function listChoices(files: readonly Attachment[]): Choice[] {
  const comparable = files.filter(isComparable);
  const groups = new Map<string, Attachment[]>();
  for (const file of comparable) {
    const folder = folderOf(file.path);
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)!.push(file);
  }
  const folders: Choice[] = [];
  const unlisted = new Set<Attachment>();
  for (const [id, group] of groups) {
    const others = group.filter((file) => !LABEL_NAME.test(nameOf(file.path)));
    const samples = others.length ? others : group;
    const paths = samples.map((file) => file.path);
    if (paths.length < 2 || (new Set(samples.map(contentsOf)).size > 1 && !areNumbered(paths))) continue;
    folders.push({ id, paths, isFolder: true, file: samples[0] });
    if (samples.length > MAX_LISTED_SAMPLES) for (const file of samples) unlisted.add(file);
  }
  const singles = comparable.filter((file) => !unlisted.has(file));
  return [...folders, ...singles.map((file) => ({ id: file.path, paths: [file.path], isFolder: false, file }))];
}

/** Above 0 for a name that sounds like a candidate's, and below for a reference's. */
const leaning = ({ id }: Choice) => Number(CANDIDATE_NAME.test(id)) - Number(REFERENCE_NAME.test(id));

/** How well two sources suit each other, in these roles. */
function affinity(candidate: Choice, reference: Choice): number {
  const ours = candidate.file;
  const theirs = reference.file;
  const shared = ours.arrays.filter((name) => theirs.arrays.includes(name)).length;
  const contents = shared ? 4 + (2 * shared) / Math.max(ours.arrays.length, theirs.arrays.length) : 0;
  const form = candidate.isFolder !== reference.isFolder ? -8 : candidate.isFolder ? 3 : 0;
  const nearby = Number(folderOf(candidate.id.replace(/\/$/, '')) === folderOf(reference.id.replace(/\/$/, '')));
  const alike = 2 * Number(ours.kind === 'npy' && theirs.kind === 'npy') + Number(ours.size === theirs.size);
  return contents + form + nearby + alike + leaning(candidate) - leaning(reference);
}

/** Whether a file is named and placed as one sample among others, such as "float/0007.npy". */
function isSample(choice: Choice, folders: ReadonlyMap<string, Choice>): boolean {
  return !choice.isFolder && areNumbered(folders.get(folderOf(choice.id))?.paths ?? []);
}

export interface Roles {
  candidate?: Choice;
  reference?: Choice;
}

/** Fills the roles that the user has not. Of two sources that say nothing, the first is the reference. */
export function guessRoles(choices: readonly Choice[], chosen: Roles): Roles {
  const folders = new Map(choices.filter((choice) => choice.isFolder).map((folder) => [folder.id, folder]));
  const pool = choices.slice(0, MAX_GUESSED).filter((choice) => !isLabels(choice) && !isSample(choice, folders));
  let best: Roles | undefined;
  let bestAffinity = -Infinity;
  for (const reference of chosen.reference ? [chosen.reference] : pool) {
    for (const candidate of chosen.candidate ? [chosen.candidate] : pool) {
      const overlap =
        candidate.paths[0] === reference.paths[0] || contains(candidate, reference) || contains(reference, candidate);
      const value = overlap ? -Infinity : affinity(candidate, reference);
      if (value > bestAffinity) {
        best = { candidate, reference };
        bestAffinity = value;
      }
    }
  }
  const lone = pool.at(0);
  if (best || chosen.candidate || chosen.reference || !lone) return best ?? chosen;
  return leaning(lone) > 0 ? { candidate: lone } : { reference: lone };
}

const contains = (folder: Choice, file: Choice) => !file.isFolder && folder.id === folderOf(file.id);

/** A source named like labels, the nearer to the reference the better; or the reference, if it carries its own. */
export function guessLabels(choices: readonly Choice[], { candidate, reference }: Roles): Choice | undefined {
  const carrier = [reference, candidate].find((side) => side?.file.arrays.some((name) => LABEL_NAME.test(name)));
  const nearness = ({ id }: Choice) => [...id, ''].findIndex((letter, i) => letter !== reference?.id[i]);
  const named = choices.filter((choice) => isLabels(choice) && choice !== candidate && choice !== reference);
  const folders = named.filter((choice) => choice.isFolder);
  const whole = named.filter((choice) => !folders.some((folder) => contains(folder, choice)));
  return whole.toSorted((a, b) => nearness(b) - nearness(a)).at(0) ?? carrier;
}
