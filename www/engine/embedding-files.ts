/** An embedding's vectors, labels and pictures. Its folder's configuration lists it, and they are no tables or faults. */
import { dirName, foldersAbove } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { logsCore } from '../core/logs.js';
import { read } from '../sources/bytes.js';
import type { Found, Survey } from './found.js';

/** Where PyTorch and tensorboardX put them. A new writer lists only its own, so earlier ones are known by this alone. */
const USUAL_PATH = /(^|\/)\d{5,}\/.+\/(tensors\.tsv|metadata\.tsv|sprite\.png)$/;
const UNLISTED = 'part of an embedding, but no projector_config.pbtxt lists it';

const isConfig = ({ format }: Found) => format.name === 'projector';

/** Adds the paths that the configurations among one file's findings name. */
export async function withEmbeddingFiles(survey: Survey): Promise<Survey> {
  const configs = survey.found.filter(isConfig);
  if (configs.length === 0) return survey;
  const { filesNamedBy } = await import('./embedding-config.js');
  // The loader meets a configuration that cannot be read again, and reports it.
  const named = await Promise.allSettled(configs.map((config) => filesNamedBy(config, read, logsCore())));
  return {
    ...survey,
    embeddingFiles: named.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
    failed: survey.failed === true || named.some(({ status }) => status === 'rejected'),
  };
}

export function withoutEmbeddingFiles({ found, problems, embeddingFiles }: Survey): Survey {
  const named = new Set(embeddingFiles);
  const folders = new Set(found.filter(isConfig).map(({ path }) => dirName(path)));
  const isListed = (path: string) =>
    named.has(path) || (USUAL_PATH.test(path) && foldersAbove(path).some((folder) => folders.has(folder)));
  const isStray = (path: string) => USUAL_PATH.test(path) && !isListed(path);
  const isTable = ({ format, direct }: Found) => format.usesStepColumn === true && !direct;
  const reworded = (problem: Problem) =>
    problem.kind === 'skipped' && isStray(problem.file) ? { ...problem, message: UNLISTED } : problem;
  const isStrayTable = (file: Found) => isTable(file) && isStray(file.path);
  return {
    found: found.filter((file) => !(file.format.usesStepColumn && isListed(file.path)) && !isStrayTable(file)),
    problems: [
      ...problems.filter(({ file }) => !isListed(file)).map(reworded),
      ...found.filter(isStrayTable).map(({ path }): Problem => ({ kind: 'skipped', file: path, message: UNLISTED })),
    ],
  };
}
