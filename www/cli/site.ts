/** `tensorpane site` */
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { count, formatBytes } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { isManifest, isSiteFile, MANIFEST_FILE, SITE_FOLDERS, SITE_PAGE } from '../sources/manifest.js';
import type { Entry, Origin } from '../sources/origin.js';
import { expectComplete, sayProblems } from './incomplete.js';
import { expectNotListed, isWithin, realRoots } from './inputs.js';
import { type Opened, originOf, withOrigin } from './open.js';
import { type Options, UsageError } from './options.js';
import { removingOnFailure, writeWhole } from './output.js';
import { expectLogs, isEmpty, type Published, Publisher } from './published.js';
import { writeCopies } from './site/copies.js';
import { writePaged } from './site/paged.js';
import type { Written } from './site/written.js';
import { pageWith } from './template.js';
import { say, status } from './terminal.js';
import { withTrackerCopy } from './tracker-copy.js';
import { givenView } from './view-file.js';
import { requireOutput } from './write.js';

/** The data files of the site that is in the folder already. Anything else of the same names is not ours to replace. */
async function earlierFiles(folder: string): Promise<string[]> {
  const manifestPath = join(folder, MANIFEST_FILE);
  if (!existsSync(manifestPath) && !existsSync(join(folder, SITE_PAGE))) return [];
  if (!existsSync(manifestPath) || !isManifest(await readFile(manifestPath, 'utf8')))
    throw new Error(`${folder} holds another site; choose an empty or new folder`);
  const paths = [];
  for (const inner of SITE_FOLDERS.filter((name) => existsSync(join(folder, name)))) {
    paths.push((await readdir(join(folder, inner))).map((name) => `${inner}/${name}`));
  }
  // Also those that an interrupted run left, whose rows a query over all the Parquet files would count.
  return paths.flat().filter(isSiteFile);
}

const UNFINISHED = /^site\.\d+\.partial\//;

/** The logs without the files of a site that lies among them. `folder` is a real path. */
function withoutSite(origin: Origin, folder: string): Origin {
  const isOfSite = ({ location, path: listed, linkedTo }: Entry) => {
    const path = location.type === 'disk' ? relative(folder, location.path).replaceAll(sep, '/') : '';
    // What the user has linked to is one of their logs.
    if (linkedTo !== undefined || !listed.endsWith(path)) return false;
    return isSiteFile(path.replace(/\.\d+\.partial$/, '')) || UNFINISHED.test(path);
  };
  const list = async () => {
    const listing = await origin.list();
    return { ...listing, entries: listing.entries.filter((entry) => !isOfSite(entry)) };
  };
  return { ...origin, list };
}

/** The names of files that are not published stay private too. */
function publicProblems({ problems, catalog }: Opened, { files }: Published): Problem[] {
  const runs = new Set(catalog.runs.map(({ name }) => name));
  return problems.filter(
    ({ kind, file, offset }) => kind !== 'skipped' || offset !== undefined || files.has(file) || runs.has(file),
  );
}

/** The data is written aside, and the manifest goes last, so an earlier site stays whole until the new one is. */
function replaceSite(folder: string, page: string, write: (aside: string) => Promise<Written>): Promise<Written> {
  const aside = join(folder, `site.${process.pid}.partial`);
  const replace = () =>
    removingOnFailure(aside, async () => {
      await mkdir(aside, { recursive: true });
      const written = await write(aside).finally(() => status(''));
      for (const path of new Set(written.files.map(({ path }) => path))) {
        await mkdir(dirname(join(folder, path)), { recursive: true });
        await rename(join(aside, path), join(folder, path));
      }
      await writeWhole(join(folder, SITE_PAGE), [page]);
      await writeWhole(join(folder, MANIFEST_FILE), [written.manifest]);
      await rm(aside, { recursive: true });
      return written;
    });
  return existsSync(folder) ? replace() : removingOnFailure(folder, replace);
}

/** A folder of `add_hparams` is part of another run. */
async function shownRuns({ backend, catalog }: Opened): Promise<number> {
  const facts = await backend.query({ type: 'facts', runs: catalog.runs.map(({ name }) => name) }, neverAborted());
  return facts.filter(({ partOf }) => partOf === undefined).length;
}

async function removeUnused(folder: string, earlier: readonly string[], { files }: Written): Promise<void> {
  const current = new Set(files.map(({ path }) => path));
  const unused = earlier.filter((path) => !current.has(path));
  for (const path of unused) await rm(join(folder, path), { force: true });
  for (const inner of new Set(unused.map((path) => join(folder, dirname(path))))) {
    if ((await readdir(inner)).length === 0) await rmdir(inner);
  }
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
  if (isEmpty(published)) throw new Error('no logs were found there');
  const earlier = await earlierFiles(folder);
  await expectNotListed(
    origin,
    [SITE_PAGE, MANIFEST_FILE, ...earlier].map((path) => join(folder, path)),
  );

  const page = await pageWith({ src: MANIFEST_FILE, title: options.window_title, view: await givenView(options) });
  // Files that are only copied are read too, since that is the only way to learn what a page will fail to read.
  await withOrigin(origin, options, async (opened) => {
    const written = await replaceSite(folder, page, async (aside) =>
      options.copy_logs
        ? writeCopies(publisher, await withTrackerCopy(published, opened.backend), aside)
        : writePaged(opened, aside, { name: published.name, problems: publicProblems(opened, published) }),
    );
    const problems = [...opened.problems, ...published.problems, ...written.errors];
    sayProblems(problems);
    await removeUnused(folder, earlier, written);
    const size = formatBytes(written.files.reduce((sum, file) => sum + file.size, 0));
    const what = options.copy_logs ? count(written.files.length, 'log file') : count(await shownRuns(opened), 'run');
    say(`wrote ${folder} with ${what} (${size})`);
    expectComplete(problems);
  });
}
