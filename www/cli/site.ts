/** `tensorpane site` */
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { messageOf } from '../base/errors.js';
import { count, formatBytes } from '../base/format.js';
import { read } from '../sources/bytes.js';
import { type Manifest, MANIFEST_FILE, MANIFEST_FORMAT } from '../sources/manifest.js';
import type { Entry, Origin } from '../sources/origin.js';
import { expectComplete, sayProblems } from './incomplete.js';
import { expectNotListed, isWithin, realRoots } from './inputs.js';
import { originOf, withOrigin } from './open.js';
import { type Options, UsageError } from './options.js';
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
  const listed = [...manifest.files, ...(manifest.settings ?? [])];
  return listed.map(({ url = '' }) => url).filter((url) => /^logs\/\w+\.bin$/.test(url));
}

const SITE_FILE = /^(index\.html|manifest\.json|logs\/\w+\.bin(\.\d+\.partial)?)$/;

/** The logs without the files of a site that lies among them. `folder` is a real path. */
function withoutSite(origin: Origin, folder: string): Origin {
  const isOfSite = ({ location }: Entry) =>
    location.type === 'disk' && SITE_FILE.test(relative(folder, location.path).replaceAll(sep, '/'));
  const list = async () => {
    const listing = await origin.list();
    return { ...listing, entries: listing.entries.filter((entry) => !isOfSite(entry)) };
  };
  return { ...origin, list };
}

/** Copies as much as can be read. Gives the file as it was copied, and why that is not all of it, if it is not. */
async function copy<File extends Entry>(file: File, folder: string): Promise<{ copied: File; failure?: string }> {
  let failure: string | undefined;
  async function* readable() {
    try {
      yield* read(file.location, 0, file.size);
    } catch (error) {
      failure = messageOf(error);
    }
  }
  const target = join(folder, urlOf(file));
  const copied = { ...file, size: await writeWhole(target, readable()) };
  if (copied.size < file.size) {
    failure ??= `it became shorter while it was read, ending at byte ${copied.size}`;
    await rename(target, join(folder, urlOf(copied)));
  }
  return { copied, failure };
}

export async function site(options: Options): Promise<void> {
  const folder = requireOutput(options);
  const named = await originOf(options);
  const real = existsSync(folder) ? realpathSync(folder) : undefined;
  const origin = real === undefined ? named : withoutSite(named, real);
  const publisher = new Publisher(origin, options.step_column);
  const published = await publisher.list();
  expectLogs(published, origin);
  const inputs = [...realRoots(options), ...Array.from(published.files.values(), ({ onDisk }) => onDisk)];
  // Whoever uploaded the folder would publish the originals too, and all that lies beside them.
  if (real !== undefined && inputs.some((path) => isWithin(path, real))) {
    throw new UsageError(`${folder} holds logs that the site is made from; choose an empty or new folder`);
  }
  if (published.files.size === 0) throw new Error('no logs were found there');
  const earlier = await earlierFiles(folder);
  const replaced = new Set(['index.html', MANIFEST_FILE, ...earlier, ...Array.from(published.files.values(), urlOf)]);
  await expectNotListed(
    origin,
    Array.from(replaced, (url) => join(folder, url)),
  );
  // The files are only copied, so what a page will fail to read shows only by reading them as it does.
  const ofReading = await withOrigin(origin, options, ({ problems }) => problems);

  // The manifest goes last, so an earlier site stays whole until the new one is.
  const write = async () => {
    await mkdir(join(folder, 'logs'), { recursive: true });
    for (const file of published.files.values()) {
      const { copied, failure } = await copy(file, folder);
      published.files.set(file.path, copied);
      if (failure !== undefined) published.problems.push({ kind: 'error', file: file.path, message: failure });
    }
    await writeWhole(join(folder, 'index.html'), [await pageWith({ src: MANIFEST_FILE, title: options.window_title })]);
    // The names of files that are not published stay private too.
    const problems = published.problems.filter(({ kind }) => kind !== 'skipped');
    await writeWhole(join(folder, MANIFEST_FILE), [publisher.manifest({ ...published, problems }, urlOf)]);
  };
  await (existsSync(folder) ? write() : removingOnFailure(folder, write));
  const files = [...published.files.values()];
  const problems = [...ofReading, ...published.problems];
  sayProblems(problems);
  const current = new Set(files.map(urlOf));
  for (const url of earlier.filter((url) => !current.has(url))) await rm(join(folder, url), { force: true });
  say(
    `wrote ${folder} with ${count(files.length, 'log file')} (${formatBytes(files.reduce((sum, { size }) => sum + size, 0))})`,
  );
  expectComplete(problems);
}
