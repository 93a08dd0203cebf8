/** Keeps a command from writing over what it reads, under whatever name. */
import { type BigIntStats, existsSync, fstatSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { Surveyor } from '../engine/survey.js';
import { CSV_HEADER } from '../export/points.js';
import { readRange } from '../sources/bytes.js';
import type { Entry, Origin } from '../sources/origin.js';
import { withoutSideFiles } from '../sources/side-files.js';
import { expandHome, originOf } from './open.js';
import { type Options, UsageError } from './options.js';

/** What the commands write, and do not read among other logs. */
const NEVER_READ = /\.(html?|parquet)$/i;
const EXPORT_STARTS = [CSV_HEADER, '{"run":'];

const statsOf = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });

/** Takes real paths. A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

export function realRoots({ roots }: Options): string[] {
  const paths = roots.map(({ path }) => expandHome(path));
  return paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
}

export function liesAmongLogs(path: string, options: Options): boolean {
  return statsOf(path)?.isFile() === true && realRoots(options).some((root) => isWithin(realpathSync(path), root));
}

/** Links of either kind, and other spellings of a path, all lead to one device and inode. */
const identityOf = (stats: BigIntStats | undefined) => stats && `${stats.dev} ${stats.ino}`;

/** A file that was passed over may still be a log, such as a damaged one, or a table that lacks a step column. */
async function mayBeRead(entry: Entry, all: readonly Entry[]): Promise<boolean> {
  if (entry.direct || !NEVER_READ.test(entry.path)) return true;
  const [file] = (await new Surveyor().survey([entry])).found;
  if (!file?.isExport) return file !== undefined;
  return (await new Surveyor().survey(all)).found.some(({ path }) => path === entry.path);
}

async function refusal(name: string, { path, location, size }: Entry): Promise<Error> {
  const start = new TextDecoder().decode(await readRange(location, 0, Math.min(size, CSV_HEADER.length)));
  const remedy = EXPORT_STARTS.some((text) => start.startsWith(text))
    ? 'It looks like an earlier export, whose rows would be read as more runs: delete it, or write outside the logs'
    : 'Write outside the logs';
  return new UsageError(`${name} is one of the files that are read (${path}), so nothing was written. ${remedy}`);
}

async function expectApart(origin: Origin, outputs: [name: string, stats: BigIntStats | undefined][]): Promise<void> {
  const names = new Map(
    outputs.filter(([, stats]) => stats?.isFile()).map(([name, stats]) => [identityOf(stats), name]),
  );
  if (names.size === 0) return;
  const { entries } = withoutSideFiles(await origin.list());
  for (const entry of entries) {
    const name = entry.location.type === 'disk' ? names.get(identityOf(statsOf(entry.location.path))) : undefined;
    if (name !== undefined && (await mayBeRead(entry, entries))) throw await refusal(name, entry);
  }
}

export function expectNotListed(origin: Origin, paths: readonly string[]): Promise<void> {
  return expectApart(
    origin,
    paths.map((path) => [path, statsOf(path)]),
  );
}

/** With no path, the output is standard output, which a shell may have opened to append to a log. */
export async function expectNoInput(options: Options, path: string | undefined): Promise<void> {
  const origin = await originOf(options);
  if (path !== undefined) return expectNotListed(origin, [path]);
  const stats = fstatSync(process.stdout.fd, { bigint: true });
  if (stats.size > 0) await expectApart(origin, [['standard output', stats]]);
}
