/** `tensorpane site` */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { count, formatBytes } from '../base/format.js';
import { read } from '../sources/bytes.js';
import { type Manifest, MANIFEST_FILE, MANIFEST_FORMAT } from '../sources/manifest.js';
import type { Entry } from '../sources/origin.js';
import { originOf } from './open.js';
import type { Options } from './options.js';
import { removingOnFailure, writeWhole } from './output.js';
import { expectLogs, Publisher } from './published.js';
import { pageWith } from './template.js';
import { say } from './terminal.js';
import { requireOutput } from './write.js';

/** Plain names that no host hides, rewrites or compresses, and that change with the file, so that no cache is stale. */
function urlOf({ path, size, modified }: Entry): string {
  return `logs/${createHash('sha256').update(`${path} ${size} ${modified}`).digest('hex').slice(0, 20)}.bin`;
}

function parseManifest(text: string): Manifest | undefined {
  try {
    return JSON.parse(text) as Manifest;
  } catch (error) {
    // What is not JSON is not ours.
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** The log files of the site that is in the folder already. Anything else of the same names is not ours to replace. */
async function earlierFiles(folder: string): Promise<string[]> {
  const manifestPath = join(folder, MANIFEST_FILE);
  if (!existsSync(manifestPath) && !existsSync(join(folder, 'index.html'))) return [];
  const manifest = existsSync(manifestPath) ? parseManifest(await readFile(manifestPath, 'utf8')) : undefined;
  if (manifest?.format !== MANIFEST_FORMAT)
    throw new Error(`${folder} holds another site; choose an empty or new folder`);
  return manifest.files.map(({ url = '' }) => url).filter((url) => /^logs\/\w+\.bin$/.test(url));
}

export async function site(options: Options): Promise<void> {
  const folder = requireOutput(options);
  const origin = await originOf(options);
  const publisher = new Publisher(origin, options.step_column);
  const published = await publisher.list();
  expectLogs(published, origin);
  for (const [path, { onDisk }] of published.files)
    if (onDisk.startsWith(resolve(folder) + sep)) published.files.delete(path);
  if (published.files.size === 0) throw new Error('no logs were found there');
  const earlier = await earlierFiles(folder);
  const files = [...published.files.values()];

  // The manifest goes last, so an earlier site stays whole until the new one is.
  const write = async () => {
    await mkdir(join(folder, 'logs'), { recursive: true });
    for (const file of files) await writeWhole(join(folder, urlOf(file)), read(file.location, 0, file.size));
    await writeWhole(join(folder, 'index.html'), [await pageWith({ src: MANIFEST_FILE, title: options.window_title })]);
    // The names of files that are not published stay private too.
    const problems = published.problems.filter(({ kind }) => kind !== 'skipped');
    await writeWhole(join(folder, MANIFEST_FILE), [publisher.manifest({ ...published, problems }, urlOf)]);
  };
  await (existsSync(folder) ? write() : removingOnFailure(folder, write));
  const current = new Set(files.map(urlOf));
  for (const url of earlier.filter((url) => !current.has(url))) await rm(join(folder, url), { force: true });
  say(
    `wrote ${folder} with ${count(files.length, 'log file')} (${formatBytes(files.reduce((sum, { size }) => sum + size, 0))})`,
  );
}
