/** The logs that the command line names. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { LocalBackend } from '../engine/backend.js';
import { runOfPath } from '../engine/losses.js';
import { nodeEnvironment } from '../engine/node.js';
import { captureAll } from '../lib/metrics.js';
import type { Backend } from '../protocol/backend.js';
import type { Attachment, Catalog } from '../protocol/state.js';
import { diskOrigin } from '../sources/disk-origin.js';
import { combine, type Listing, type Origin, withPrefix } from '../sources/origin.js';
import { LinkChecker } from './links.js';
import { isUrl, type Options, type Root, UsageError } from './options.js';
import { say, showProgress, status } from './terminal.js';

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir());

/** Until the origin can first be listed, it is an empty folder with a note. */
function awaited(origin: Origin, label: string | undefined): Origin {
  const folder = label ?? basename(resolve(origin.name));
  const problem: Problem = { kind: 'unfinished', file: '.', message: `${folder} does not exist yet; waiting for it` };
  const nothing: Listing = { folder, entries: [], problems: [problem] };
  let hasExisted = false;
  return {
    ...origin,
    async list(options) {
      try {
        const listing = await origin.list(options);
        hasExisted = true;
        return listing;
      } catch (error) {
        if (hasExisted || (error as { code?: string }).code !== 'NOT_FOUND') throw error;
        return nothing;
      }
    },
  };
}

function rootOrigin({ path, name }: Root, waits: boolean): Origin {
  const origin = diskOrigin(expandHome(path), name);
  if (!waits || existsSync(origin.name)) return origin;
  say(`${origin.name} does not exist yet; waiting for it`);
  return awaited(origin, name);
}

/**
 * Fails if any of the paths cannot be listed now, unless it `waits` for those that do not exist.
 * It remembers its listing, so all who read the same logs should share it.
 */
export async function originOf({ roots, command }: Options, { waits = false } = {}): Promise<Origin> {
  if (roots.length === 0) throw new UsageError('name a log directory');
  const remote = roots.find(({ path }) => isUrl(path));
  if (remote) throw new Error(`${remote.path}: only local paths are read; mount or copy the logs first`);
  const origins = roots.map((root) => rootOrigin(root, waits));
  if (roots.length > 1) await Promise.all(origins.map((origin) => origin.list()));
  const combined = combine(origins);
  const name = roots.length === 1 ? roots[0].name : undefined;
  // The other commands give out only what they have parsed.
  const links = ['serve', 'site', 'report'].includes(command) ? new LinkChecker() : undefined;
  return {
    ...combined,
    async list(options) {
      const listed = await combined.list(options);
      const listing = name !== undefined && listed.folder ? withPrefix(listed, `${name}/`) : listed;
      return links ? links.withoutFalseLinks(listing) : listing;
    },
  };
}

/** Logs that have been read whole, and what they hold. */
export interface Opened {
  backend: Backend;
  catalog: Catalog;
  problems: Problem[];
  attachments: readonly Attachment[];
}

export async function contentsOf(backend: Backend): Promise<Opened> {
  const signal = neverAborted();
  const catalog = await backend.query({ type: 'catalog' }, signal);
  const problems = await backend.query({ type: 'problems' }, signal);
  const attachments = await backend.query({ type: 'attachments' }, signal);
  return { backend, catalog, problems, attachments };
}

/** A file that is no log at all is a failure. */
export function expectReadable({ catalog, problems, attachments }: Opened): void {
  const error = problems.find(({ kind }) => kind === 'error');
  if (error && catalog.runs.length + attachments.length === 0) throw new Error(`${error.file}: ${error.message}`);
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
    return await work(await contentsOf(backend));
  } finally {
    backend.close();
  }
}

/** The same for the logs that the command line names. */
export async function withLogs(options: Options, work: (opened: Opened) => Promise<void>): Promise<void> {
  await withOrigin(await originOf(options), options, (opened) => {
    expectReadable(opened);
    return work(opened);
  });
}

export function matches(option: string, pattern: string | undefined, names: string[]): string[] {
  if (pattern === undefined) return names;
  let captures: (string | undefined)[];
  try {
    captures = captureAll(pattern, names);
  } catch (error) {
    throw new UsageError(`--${option}: ${messageOf(error)}`);
  }
  return names.filter((_, i) => captures[i] !== undefined);
}

export const noMatch = (noun: string, pattern?: string): Error => new Error(`no ${noun} matches "${pattern}"`);

/** Fails if the pattern matches nothing. */
export function matching(option: string, pattern: string | undefined, names: string[], noun = option): string[] {
  const kept = matches(option, pattern, names);
  if (pattern !== undefined && kept.length === 0) throw noMatch(noun, pattern);
  return kept;
}

export const noSuchTag = ({ tag }: Options): Error => new Error(`no tag of those runs matches "${tag}"`);

/** Leaves out the problems of files that are known to hold only runs that are not chosen. */
export function selectProblems(problems: Problem[], runs: readonly string[], chosen: readonly string[]): Problem[] {
  const leftOut = new Set(runs);
  for (const run of chosen) leftOut.delete(run);
  return problems.filter(({ file }) => !leftOut.has(runOfPath(file)));
}

export function select(catalog: Catalog, options: Options): { runs: string[]; tags: Set<string> } {
  const runs = catalog.runs.map(({ name }) => name);
  const tags = catalog.tags.map(({ tag }) => tag);
  return { runs: matching('run', options.run, runs), tags: new Set(matching('tag', options.tag, tags)) };
}
