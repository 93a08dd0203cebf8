/** Which of a model's files are its outputs, and which its samples. Only names are known here. */
import { groupBy } from '../../base/collections.js';
import type { Attachment } from '../../protocol/state.js';
import { NOT_SCORES_NAME, parameterOf, SCORES_NAME, templateOf } from './names.js';

/** Beyond this many, files whose names say nothing are more likely samples than outputs. */
const MAX_GUESSED_OUTPUTS = 8;

const SAMPLE_PART =
  /(?:^|[_\-. ])((?:sample|example|batch|image|img|input|item|case|frame|result|test_data_set)[_-]?\d+)/i;
const LAST_NUMBER = /[_\-. ]?(\d+)$/;
const LAYER_NAME = /layer|block|conv|stage|head|hidden|dense|(^|[^a-z])fc/i;
const OUTPUT_NAME = /^(out|output|identity|stateful)/i;
const PARAMETERS_FILE = /^(q|quant\w*?)?_?(param(eter)?s|encodings)$/i;

/** What each file of a folder is. */
export type Reading = 'outputs' | 'samples';

export interface Member {
  path: string;
  /** Absent if its arrays have names of their own, or it has the only output. */
  output?: string;
  /** Absent if it has every sample. */
  sample?: string;
}

export interface NamedFile {
  file: Attachment;
  /** Without its folder, extension and model. */
  name: string;
  /** What a folder on the way to it names. */
  sample?: string;
  output?: string;
}

/** Whether it holds only scales and the like, which belong to the files beside it. */
export function holdsParameters({ file, name }: NamedFile): boolean {
  if (file.kind === 'npy') return parameterOf(name) !== undefined;
  return PARAMETERS_FILE.test(name) || (file.arrays.length > 0 && file.arrays.every(parameterOf));
}

export const isSampleName = (name: string): boolean => /^\d+$/.test(name) || SAMPLE_PART.exec(name)?.[1] === name;

export const areNumbered = (names: readonly string[]): boolean =>
  new Set(names.map(templateOf)).size === 1 && /\d/.test(names[0]);

export const soundsLikeOutput = (name: string) =>
  [SCORES_NAME, NOT_SCORES_NAME, OUTPUT_NAME].some((word) => word.test(name));

/** Takes "logits_0007" apart. */
function splitBy(pattern: RegExp, { file, name }: NamedFile): Member {
  const output = name.replace(pattern, '').replace(/^[_\-. ]/, '');
  return { path: file.path, output: output || undefined, sample: pattern.exec(name)?.[1] };
}

/** Files such as "logits_0" and "boxes_0", which each have one output of one sample. */
function asGrid(files: readonly NamedFile[]): Member[] | undefined {
  const main = files.filter((file) => !holdsParameters(file));
  for (const pattern of [SAMPLE_PART, LAST_NUMBER]) {
    if (!main.every(({ name }) => pattern.test(name))) continue;
    const members = files.map((file) => splitBy(pattern, file));
    const outputs = [...groupBy(members, ({ output }) => output ?? '').keys()];
    const samples = new Set(members.map(({ sample }) => sample));
    const isPlausible = pattern === SAMPLE_PART || (outputs.some(soundsLikeOutput) && !outputs.some(isLayer));
    const repeats = members.filter(({ sample }) => sample !== undefined).length > samples.size;
    if (outputs.length > 1 && samples.size > 1 && repeats && isPlausible) return members;
  }
  return undefined;
}

const isLayer = (name: string) => LAYER_NAME.test(name);

function guessReading(files: readonly NamedFile[]): Reading {
  const names = files.map(({ name }) => name);
  const isFew = names.length <= MAX_GUESSED_OUTPUTS;
  if (names.every((name) => SAMPLE_PART.test(name))) return 'samples';
  if (names.every(isLayer)) return 'outputs';
  if (areNumbered(names))
    return isFew && files[0].file.kind === 'npy' && OUTPUT_NAME.test(names[0]) ? 'outputs' : 'samples';
  if (names.filter((name) => soundsLikeOutput(name) || isLayer(name)).length > names.length / 2) return 'outputs';
  const contents = new Set(files.map(({ file }) => file.arrays.toSorted().join('\n')));
  if (files.every(({ file }) => file.kind === 'npz') && contents.size === 1) return 'samples';
  return isFew ? 'outputs' : 'samples';
}

export interface Layout {
  members: Member[];
  /** Absent if the files can be read in only one way. */
  reading?: Reading;
}

export function layOut(files: readonly NamedFile[], chosen?: Reading): Layout {
  const asOutput = ({ file, name, sample }: NamedFile): Member => {
    const isBare = file.kind === 'npz' && (name === '' || holdsParameters({ file, name }));
    return { path: file.path, output: isBare ? undefined : name || undefined, sample };
  };
  if (files.some(({ output }) => output !== undefined)) {
    return { members: files.map(({ file, name, output }) => ({ path: file.path, output, sample: name })) };
  }
  const main = files.filter((file) => !holdsParameters(file));
  if (files.some(({ sample }) => sample !== undefined)) {
    const isAlone = new Set(main.map(({ name }) => name)).size === 1 && main[0].file.kind === 'npz';
    return { members: files.map((file) => asOutput(isAlone && !holdsParameters(file) ? { ...file, name: '' } : file)) };
  }
  const grid = asGrid(files);
  if (grid) return { members: grid };
  const reading = chosen ?? guessReading(main);
  const asSample = (file: NamedFile) =>
    holdsParameters(file) ? asOutput(file) : { path: file.file.path, sample: file.name };
  return { members: files.map(reading === 'samples' ? asSample : asOutput), reading };
}
