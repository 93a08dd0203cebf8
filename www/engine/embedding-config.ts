/** The files that a projector's configuration names. It loads with the first, and so is given what reads that. */
import { dirName } from '../base/paths.js';
import { concat } from '../base/streams.js';
import type { logsCore } from '../core/logs.js';
import type { read as readBytes } from '../sources/bytes.js';
import { baseName } from '../sources/origin.js';
import type { Found } from './found.js';

const MAX_CONFIG_BYTES = 16 << 20;

export async function filesNamedBy(
  { path, location, size }: Found,
  read: typeof readBytes,
  core: ReturnType<typeof logsCore>,
): Promise<string[]> {
  const chunks = [];
  for await (const chunk of read(location, 0, Math.min(size, MAX_CONFIG_BYTES))) chunks.push(chunk);
  const folder = dirName(path) && `${dirName(path)}/`;
  return (core.embeddingFiles(concat(chunks)) as string[]).flatMap((written) => {
    const named = written.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
    // TensorFlow's guides join the log folder's own path to the name.
    const isWithFolder = /^(\/|[a-z]:)/i.test(named) || /^metadata.*\.tsv$/.test(baseName(named));
    return isWithFolder ? [folder + named, folder + baseName(named)] : folder + named;
  });
}
