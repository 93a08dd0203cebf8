/** Gathers files into sources: the outputs of one model, or labels. */
import { groupBy } from '../../base/collections.js';
import { dirName } from '../../base/paths.js';
import type { Attachment } from '../../protocol/state.js';
import { isComparable } from '../shared/array-names.js';
import {
  areNumbered,
  holdsParameters,
  isSampleName,
  type Layout,
  layOut,
  type NamedFile,
  type Reading,
  soundsLikeOutput,
} from './layout.js';
import { isLabelName, leaning, plainName, splitModel, stem, templateOf } from './names.js';

/** The files of a source with more than this many are not offered one by one. */
const MAX_LISTED_FILES = 50;

const LABELS_FOLDER = /^((test|val|true)[_-]?)?(labels?|targets?|(ground)?.?truths?|gt)$/i;

export interface Source extends Layout {
  /** What views store: a file's path, a folder's with "/" at the end, or else its first file's without the extension. */
  id: string;
  title: string;
  /** Its first file. */
  file: Attachment;
  /** A `part` can be picked, but is never guessed. */
  role: 'model' | 'labels' | 'part';
  /** The plain names of its outputs, as far as they are known. */
  outputs: string[];
  /** Of its title. */
  leaning: number;
  /** The last part of its title, less the words that name a model. */
  bareName: string;
}

interface Placed extends NamedFile {
  folder: string;
  model: string;
}

const folderId = (folder: string) => `${folder || '.'}/`;
const withoutExtension = (path: string) => path.replace(/\.np[yz]$/i, '');
const mainOf = (files: readonly Placed[]) => files.filter((file) => !holdsParameters(file));

export function findSource(sources: readonly Source[], id: unknown): Source | undefined {
  const has = ({ members }: Source) => members.some(({ path }) => withoutExtension(path) === id);
  return (
    sources.find((source) => source.id === id) ?? sources.find((source) => source.title.includes('*') && has(source))
  );
}

/** Looks through one level of folders that name a sample, as in "float/0007/logits.npy", or an output. */
function place(files: readonly Attachment[]): Placed[] {
  const folders = [...new Set(files.map(({ path }) => dirName(path)))];
  const siblings = groupBy(folders, dirName);
  const namesakes = groupBy(folders, stem);
  const leanings = new Map(folders.map((folder) => [folder, leaning(stem(dirName(folder)))]));
  // Another model has a folder of the same name, as with "float/logits/" and "int8/logits/".
  const isMirrored = (folder: string) =>
    leaning(stem(folder)) === 0 &&
    !LABELS_FOLDER.test(stem(folder)) &&
    siblings.get(dirName(folder))!.length > 1 &&
    namesakes.get(stem(folder))!.some((other) => leanings.get(other) !== leanings.get(folder));
  const mirrored = new Set(folders.filter((folder) => !isSampleName(stem(folder)) && isMirrored(folder)));
  return files.map((file) => {
    const folder = dirName(file.path);
    const { model, rest: name } = splitModel(stem(file.path));
    const above = dirName(folder);
    if (isSampleName(stem(folder)) && siblings.get(above)!.length > 1 && !/^\d+$/.test(name)) {
      return { file, name, model, folder: above, sample: stem(folder) };
    }
    if (mirrored.has(folder)) {
      const isOutput = !soundsLikeOutput(name) && (/\d/.test(name) || soundsLikeOutput(stem(folder)));
      return { file, name, model, folder: above, [isOutput ? 'output' : 'sample']: stem(folder) };
    }
    return { file, name, model, folder };
  });
}

function sourceOf(id: string, title: string, files: readonly Placed[], role: Source['role'], layout: Layout): Source {
  const { file } = mainOf(files).at(0) ?? files[0];
  const names = new Set([...file.arrays, ...layout.members.flatMap(({ output }) => output ?? [])]);
  const outputs = Array.from(names, plainName);
  return { id, title, file, role, outputs, leaning: leaning(title), bareName: splitModel(stem(title)).rest, ...layout };
}

/** A file, with the scales that lie beside it. */
function fileSource(own: Placed, role: Source['role'], beside: readonly Placed[] = []): Source {
  const { path, kind } = own.file;
  const member = { path, output: kind === 'npy' ? own.name || undefined : undefined };
  const parameters = beside.map(({ file, name }) => ({
    path: file.path,
    output: file.kind === 'npy' ? name : undefined,
  }));
  return sourceOf(path, path, [own], role, { members: [member, ...parameters] });
}

/** Some of a folder's files, under a title such as "*_int8.npy". */
function seriesSource(files: readonly Placed[], role: Source['role'], layout: Layout): Source {
  const paths = mainOf(files).map(({ file }) => file.path);
  const pieces = paths.map((path) => path.split(/([/_\-. ])/));
  const [first] = pieces;
  const head = first.findIndex((piece, i) => pieces.some((other) => other[i] !== piece));
  const tail = first.toReversed().findIndex((piece, i) => pieces.some((other) => other.at(-1 - i) !== piece));
  const title = `${first.slice(0, head).join('')}*${first.slice(Math.max(head, first.length - tail)).join('')}`;
  return sourceOf(withoutExtension(paths[0]), title, files, role, layout);
}

function labelSources(files: readonly Placed[]): Source[] {
  const keyOf = ({ folder, name, model }: Placed) =>
    LABELS_FOLDER.test(stem(folder)) ? folder : `${folder}\n${model}\n${templateOf(name)}`;
  return [...groupBy(files, keyOf)].flatMap(([key, group]) => {
    if (group.length === 1) return [fileSource(group[0], 'labels')];
    const sampleOf = ({ name, sample }: Placed) => sample ?? name.replace(/^labels?[_-]|[_-]labels?$/i, '');
    const layout = { members: group.map((one) => ({ path: one.file.path, sample: sampleOf(one) })) };
    const id = folderId(key);
    return [
      key === group[0].folder ? sourceOf(id, id, group, 'labels', layout) : seriesSource(group, 'labels', layout),
    ];
  });
}

/** An .npz file is a whole model's, as "resnet50_int8.npz" is, unless it is numbered as a sample. */
const isPart = ({ file, name, sample }: Placed) =>
  file.kind === 'npy' || sample !== undefined || isSampleName(name) || /[_\-. ]\d+$/.test(name);

/** The models in a folder that holds several. */
function modelsWithin(files: readonly Placed[], reading?: Reading): Source[] {
  const main = mainOf(files);
  const parameters = files.filter(holdsParameters);
  const nameCounts = groupBy(main, ({ name, sample }) => `${sample}/${name}`);
  const isShared = ({ name, sample }: Placed) => nameCounts.get(`${sample}/${name}`)!.length > 1;
  return [...groupBy(main, ({ model }) => model)].flatMap(([model, group]) => {
    const beside = parameters.filter((file) => file.model === model || file.model === '');
    const series = (own: Placed[]) => seriesSource(own, 'model', layOut([...own, ...beside], reading));
    const areParts = group.every(isPart);
    if (areParts && group.filter(isShared).length > 1) return [series(group)];
    return [...groupBy(group, ({ name, sample }) => `${sample === undefined}${templateOf(name)}`).values()].flatMap(
      (own) => {
        const isSeries = own.length > 2 || (own.length === 2 && isSampleName(own[0].sample ?? own[0].name));
        return isSeries ? [series(own)] : own.map((file) => fileSource(file, 'model', beside));
      },
    );
  });
}

/** Which folders each hold the files of one model, judged by their own names and by folders like them. */
function modelFolders(folders: ReadonlyMap<string, Placed[]>): Set<string> {
  const mains = new Map(Array.from(folders, ([folder, files]) => [folder, mainOf(files)]));
  const keyOf = ({ name }: Placed) => (/\d/.test(name) && !/\d\D+\d/.test(name) ? '#' : templateOf(name));
  const keyed = [...mains].flatMap(([folder, main]) =>
    Array.from(new Set(main.map(keyOf)), (key) => ({ key, folder })),
  );
  const holders = groupBy(keyed, ({ key }) => key);
  const isModel = ([folder, main]: [string, Placed[]]) => {
    const keys = new Set(main.map(keyOf));
    const peers = [...keys].flatMap((key) =>
      holders
        .get(key)!
        .slice(0, MAX_LISTED_FILES)
        .map((holder) => holder.folder),
    );
    const others = peers.filter((peer) => peer !== folder && (main.length > 1 || mains.get(peer)!.length > 1));
    const hasModels = new Set(main.map(({ model }) => model)).size > 1;
    const isNamedApart = others.some((peer) => leaning(stem(peer)) * leaning(stem(folder)) < 0);
    if (hasModels) return isNamedApart;
    if (others.length > 0) return true;
    const names = main.map(({ name, sample }) => sample ?? name);
    const isNamedAsModel = folder !== '' && splitModel(stem(folder)).rest === '';
    return main.length > 1 && (isNamedAsModel || (areNumbered(names) && (main.length > 2 || isSampleName(names[0]))));
  };
  return new Set([...mains].filter(isModel).map(([folder]) => folder));
}

/** Models first, then labels, and then whatever else could be picked. */
export function listSources(attachments: readonly Attachment[], reading?: Reading): Source[] {
  const files = place(attachments.filter(isComparable));
  const isLabels = ({ file, folder }: Placed) => isLabelName(stem(file.path)) || LABELS_FOLDER.test(stem(folder));
  const outputs = files.filter((file) => !isLabels(file));
  const folderSource = (folder: string, own: Placed[], role: Source['role']) =>
    sourceOf(folderId(folder), folderId(folder), own, role, layOut(own, reading));

  const folders = groupBy(outputs, ({ folder }) => folder);
  const wholes = modelFolders(folders);
  const models = [...folders].flatMap(([folder, own]) =>
    wholes.has(folder) ? [folderSource(folder, own, 'model')] : modelsWithin(own, reading),
  );
  const sources = [...models, ...labelSources(files.filter(isLabels))];

  const ids = new Set(sources.map(({ id }) => id));
  const plain = outputs.map(({ file, model }): Placed => ({
    file,
    model,
    name: stem(file.path),
    folder: dirName(file.path),
  }));
  const otherFolders = [...groupBy(plain, ({ folder }) => folder)]
    .filter(([folder, own]) => mainOf(own).length > 1 && !ids.has(folderId(folder)) && !isSampleName(stem(folder)))
    .map(([folder, own]) => folderSource(folder, own, 'part'));
  const crowds = sources.filter(({ members }) => members.length > MAX_LISTED_FILES);
  const unlisted = new Set(crowds.flatMap(({ members }) => members.map(({ path }) => path)));
  const otherFiles = files.filter(({ file }) => !ids.has(file.path) && !unlisted.has(file.path));
  return [...sources, ...otherFolders, ...otherFiles.map((file) => fileSource(file, 'part'))];
}
