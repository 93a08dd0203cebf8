/** What embeddings take from a survey: their files become attachments, and are then no tables or faults. */
import { dirName, foldersAbove } from '../../base/paths.js';
import type { Problem } from '../../base/problem.js';
import { type Embedding, LIST_EXTENSION, LIST_VERSION, pathFrom } from '../../protocol/embeddings.js';
import type { FileFormat } from '../formats/file-format.js';
import type { Found, Survey } from '../found.js';
import { type Candidate, OUTSIDE, USUAL_PATH } from './parts.js';

const LIST: FileFormat = { name: 'embeddings', role: 'attachment' };
const PART: FileFormat = { name: 'embedding-part', role: 'attachment' };
const UNLISTED = 'part of an embedding, but no projector_config.pbtxt lists it';

/** Of one configuration. */
export interface Contents {
  embeddings: Embedding[];
  /** From its folder: files that belong to it, though they may not be needed. */
  unused: string[];
}

/** By path. */
export interface Claims {
  added: Map<string, Found>;
  taken: Set<string>;
  problems: Map<string, Problem>;
}

export const below = (folder: string, path: string): string => (folder === '' ? path : path.slice(folder.length + 1));
const isUsual = (path: string) =>
  /\.(tsv|png)$/.test(path) && foldersAbove(path).some((folder) => USUAL_PATH.test(below(folder, path)));

function listBeside(config: Found, embeddings: Embedding[]): Found {
  const bytes = new TextEncoder().encode(JSON.stringify({ version: LIST_VERSION, embeddings }));
  const { path, location, container, modified } = config;
  const file = { path: path + LIST_EXTENSION, location, container, modified, size: bytes.length, format: LIST };
  return { ...file, bytes: () => Promise.resolve(bytes.slice()) };
}

export function claim(
  { added, taken, problems }: Claims,
  config: Found,
  { embeddings, unused }: Contents,
  files: ReadonlyMap<string, Candidate>,
): void {
  const resolved = (path: string) => pathFrom(dirName(config.path), path) ?? '';
  // A stored list is an attachment as it is.
  if (embeddings.length > 0 && config.format.role === 'log') added.set(config.path, listBeside(config, embeddings));
  for (const path of unused) taken.add(resolved(path));
  for (const part of embeddings.flatMap(({ vectors, metadata, sprite }) => [vectors, metadata, sprite])) {
    const file = part && part.refusal !== OUTSIDE && files.get(resolved(part.path));
    if (!file) continue;
    if (part.refusal) {
      if (!file.format) problems.set(file.path, { kind: 'skipped', file: file.path, message: part.refusal });
    } else {
      taken.add(file.path);
      if (file.format?.name !== 'npy') added.set(file.path, { ...file, format: PART });
    }
  }
}

export function without({ found, problems }: Survey, { taken, problems: refused }: Claims): Survey {
  const isStray = (path: string) => !taken.has(path) && !refused.has(path) && isUsual(path);
  const isTable = ({ format }: Found) => format.usesStepColumn === true;
  const strays = new Set(found.filter((file) => isTable(file) && !file.direct && isStray(file.path)));
  const reworded = (problem: Problem) =>
    problem.kind === 'skipped' && isStray(problem.file) ? { ...problem, message: UNLISTED } : problem;
  return {
    found: found.filter((file) => !(isTable(file) && taken.has(file.path)) && !strays.has(file)),
    problems: [
      ...problems.filter(({ file }) => !taken.has(file) && !refused.has(file)).map(reworded),
      ...[...strays].map(({ path }): Problem => ({ kind: 'skipped', file: path, message: UNLISTED })),
    ],
  };
}
