/** An embedding's vectors, labels and pictures. Its folder's configuration lists it, and they are no tables or faults. */
import { dirName, foldersAbove } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { concat } from '../base/streams.js';
import { logsCore } from '../core/logs.js';
import { read } from '../sources/bytes.js';
import { baseName } from '../sources/origin.js';
import type { Found, Survey } from './found.js';

/** Where PyTorch and tensorboardX put them. A new writer lists only its own, so earlier ones are known by this alone. */
const USUAL_PATH = /(^|\/)\d{5,}\/.+\/(tensors\.tsv|metadata\.tsv|sprite\.png)$/;
const UNLISTED = 'part of an embedding, but no projector_config.pbtxt lists it';
const MAX_CONFIG_BYTES = 16 << 20;

const isConfig = ({ format }: Found) => format.name === 'projector';

async function filesNamedBy({ path, location, size }: Found): Promise<string[]> {
  const chunks = [];
  for await (const chunk of read(location, 0, Math.min(size, MAX_CONFIG_BYTES))) chunks.push(chunk);
  const folder = dirName(path) && `${dirName(path)}/`;
  return (logsCore().embeddingFiles(concat(chunks)) as string[]).flatMap((written) => {
    const named = written.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
    // TensorFlow's guides join the log folder's own path to the name.
    const isWithFolder = /^(\/|[a-z]:)/i.test(named) || /^metadata.*\.tsv$/.test(baseName(named));
    return isWithFolder ? [folder + named, folder + baseName(named)] : folder + named;
  });
}

/** Adds the paths that the configurations among one file's findings name. */
export async function withEmbeddingFiles(survey: Survey): Promise<Survey> {
  const configs = survey.found.filter(isConfig);
  if (configs.length === 0) return survey;
  // The loader meets a configuration that cannot be read again, and reports it.
  const named = await Promise.allSettled(configs.map(filesNamedBy));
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
