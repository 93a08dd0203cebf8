/** The logs that the command line names. */
import { homedir } from 'node:os';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { LocalBackend } from '../engine/backend.js';
import { runOfPath } from '../engine/losses.js';
import { nodeEnvironment } from '../engine/node.js';
import { captureAll } from '../lib/metrics.js';
import type { Backend } from '../protocol/backend.js';
import type { Attachment, Catalog } from '../protocol/state.js';
import { diskOrigin } from '../sources/disk.js';
import { combine, type Origin, withPrefix } from '../sources/origin.js';
import { withoutSideFiles } from '../sources/side-files.js';
import { type Options, UsageError } from './options.js';
import { showProgress, status } from './terminal.js';

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir());

/** Fails if any of the paths cannot be listed now. */
export async function originOf({ roots }: Options): Promise<Origin> {
  if (roots.length === 0) throw new UsageError('name a log directory');
  const remote = roots.find(({ path }) => /^[a-z][a-z0-9]+:\/\//i.test(path));
  if (remote) throw new Error(`${remote.path}: only local paths are read; mount or copy the logs first`);
  const origins = roots.map(({ path, name }) => diskOrigin(expandHome(path), name));
  if (roots.length > 1) await Promise.all(origins.map((origin) => origin.list()));
  const combined = combine(origins);
  const origin = { ...combined, list: () => combined.list().then(withoutSideFiles) };
  const { name } = roots[0];
  if (roots.length > 1 || name === undefined) return origin;
  return {
    ...origin,
    list: () => origin.list().then((listing) => (listing.folder ? withPrefix(listing, `${name}/`) : listing)),
  };
}

/** Logs that have been read whole, and what they hold. */
export interface Opened {
  backend: Backend;
  catalog: Catalog;
  problems: Problem[];
  attachments: readonly Attachment[];
}

/** Reads the logs, and closes them after `work`. */
export async function withOrigin<Result>(
  origin: Origin,
  options: Options,
  work: (opened: Opened) => Result | Promise<Result>,
): Promise<Result> {
  const backend = new LocalBackend(nodeEnvironment());
  try {
    const read = { onProgress: showProgress, stepColumn: options.step_column };
    await backend.addOrigin(origin, read).finally(() => status(''));
    const signal = neverAborted();
    const catalog = await backend.query({ type: 'catalog' }, signal);
    const problems = await backend.query({ type: 'problems' }, signal);
    const attachments = await backend.query({ type: 'attachments' }, signal);
    return await work({ backend, catalog, problems, attachments });
  } finally {
    backend.close();
  }
}

/** The same for the logs that the command line names. A file that is no log at all is a failure. */
export async function withLogs(options: Options, work: (opened: Opened) => Promise<void>): Promise<void> {
  await withOrigin(await originOf(options), options, (opened) => {
    const { catalog, problems, attachments } = opened;
    const error = problems.find(({ kind }) => kind === 'error');
    if (error && catalog.runs.length + attachments.length === 0) throw new Error(`${error.file}: ${error.message}`);
    return work(opened);
  });
}

export function matching(option: string, pattern: string | undefined, names: string[], noun = option): string[] {
  if (pattern === undefined) return names;
  let captures: (string | undefined)[];
  try {
    captures = captureAll(pattern, names);
  } catch (error) {
    throw new UsageError(`--${option}: ${messageOf(error)}`);
  }
  const kept = names.filter((_, i) => captures[i] !== undefined);
  if (kept.length === 0) throw new Error(`no ${noun} matches "${pattern}"`);
  return kept;
}

export const noSuchTag = ({ tag }: Options): Error => new Error(`no tag of those runs matches "${tag}"`);

/** Leaves out the problems of files that are known to hold only runs that `--run` leaves out. */
export function selectProblems({ catalog, problems }: Opened, options: Options): Problem[] {
  const leftOut = new Set(catalog.runs.map(({ name }) => name));
  for (const run of select(catalog, options).runs) leftOut.delete(run);
  return problems.filter(({ file }) => !leftOut.has(runOfPath(file)));
}

export function select(catalog: Catalog, options: Options): { runs: string[]; tags: Set<string> } {
  const runs = catalog.runs.map(({ name }) => name);
  const tags = catalog.tags.map(({ tag }) => tag);
  return { runs: matching('run', options.run, runs), tags: new Set(matching('tag', options.tag, tags)) };
}
