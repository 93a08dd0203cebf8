/** Everything that goes into a report. What is not here cannot be written. */
import { groupBy } from '../base/collections.js';
import { count, formatBytes } from '../base/format.js';
import { foldersAbove } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { checkedAxes, isNamedBy } from '../protocol/axes.js';
import type { Backend } from '../protocol/backend.js';
import type { Attachment, Catalog } from '../protocol/state.js';
import type { ChosenRun, Selection } from './points.js';
import { chooseFiles } from './report-files.js';
import { fillAttachments, fillMedia, type Item, listItems } from './report-media.js';
import { chooseProblems } from './report-problems.js';
import { chooseRuns, type Holdings, type ReportRun } from './report-runs.js';

export const DEFAULT_MEDIA_MIB = 25;

export interface ReportChoice extends Selection<ChosenRun> {
  /** The paths of the files to add, among those that are no run's own. */
  looseFiles: ReadonlySet<string>;
  /** Bytes of images, audio, arrays and snapshots to include. */
  mediaLimit: number;
  /** What the report that these logs came from left out. */
  notice?: string;
}

export interface ReportPlan {
  runs: ReportRun[];
  /** As the report will have it. */
  catalog: Catalog;
  items: Item[];
  files: Map<Attachment, Uint8Array>;
  problems: Problem[];
  /** Said above its charts. */
  notice?: string;
  /** For the sender alone. */
  leftOut: { runs: string[]; tags: string[]; files: string[]; mediaSteps: number };
}

export async function readHoldings(backend: Backend, signal: AbortSignal): Promise<Holdings> {
  const catalog = await backend.query({ type: 'catalog' }, signal);
  return {
    catalog,
    facts: await backend.query({ type: 'facts', runs: catalog.runs.map(({ name }) => name) }, signal),
    problems: await backend.query({ type: 'problems' }, signal),
    attachments: await backend.query({ type: 'attachments' }, signal),
  };
}

/** For part of the logs, whose own title may name the rest. */
export function titleOfRuns(names: readonly string[]): string {
  const listed = names.join(', ');
  if (names.length === 0 || listed === '.') return 'Report';
  if (names.length <= 3 && listed.length <= 60) return listed;
  const folder = foldersAbove(names[0]).find((path) => names.every((name) => name.startsWith(`${path}/`)));
  return `${count(names.length, 'run')}${folder ? ` of ${folder}` : ''}`;
}

function noticeOf(omitted: { steps: number; files: number }, limit: number, unreadable?: string): string | undefined {
  const parts = [];
  if (omitted.steps > 0) parts.push(`${count(omitted.steps, 'step')} of images or audio`);
  if (omitted.files > 0) parts.push(count(omitted.files, 'array, snapshot, graph or embedding file'));
  if (parts.length === 0) return undefined;
  const why = limit > 0 ? `its media is limited to ${formatBytes(limit)}` : 'it was saved without media';
  const also = unreadable === undefined ? '' : `, and some could not be read (${unreadable})`;
  return `This report leaves out ${parts.join(' and ')}: ${why}${also}.`;
}

/** An earlier report's notice counts, and may name, what its other runs lacked. */
const INHERITED_NOTICE = 'The report that this one was saved from had left out some media.';

function catalogOf({ tags }: Catalog, runs: readonly ReportRun[], items: readonly Item[]): Catalog {
  const used = [...new Set(items.map(({ index }) => index))].sort((a, b) => a - b);
  const places = new Map(used.map((index, place) => [index, place]));
  const itemsOf = groupBy(items, ({ of }) => of.name);
  return {
    tags: used.map((index) => tags[index]),
    runs: runs.map(({ name, entry, repeat }) => ({
      name,
      tags: (itemsOf.get(name) ?? []).flatMap(({ index }) => places.get(index) ?? []),
      repeats: repeat === undefined ? entry.repeats : 1,
    })),
  };
}

/** A run's axes name tags, which a report must not do if it leaves them out. */
function withAxesOf(run: ReportRun, tags: readonly string[]): ReportRun {
  const { tracker } = run.facts;
  if (!tracker) return run;
  const isKept = (name: string) => tags.some((tag) => isNamedBy(name, tag));
  const axes = checkedAxes(tracker.axes).filter(
    ({ tags, x }) => isKept(tags) && (typeof x === 'string' || isKept(x.tag)),
  );
  return { ...run, facts: { ...run.facts, tracker: { ...tracker, axes } } };
}

export async function planReport(
  backend: Backend,
  holdings: Holdings,
  choice: ReportChoice,
  signal: AbortSignal,
): Promise<ReportPlan> {
  const runs = chooseRuns(holdings, choice.runs);
  const items = await listItems(backend, holdings.catalog, runs.kept, choice.tags, signal);
  const catalog = catalogOf(holdings.catalog, runs.kept, items);
  const keptTags = new Set(catalog.tags.map(({ tag }) => tag));
  const hiddenTags = [...new Set(holdings.catalog.tags.map(({ tag }) => tag))].filter((tag) => !keptTags.has(tag));

  const { own, loose } = chooseFiles(holdings, runs);
  // Files have no tags, so a choice of tags takes only those that are asked for.
  const isAsked = ({ path }: Attachment) => choice.looseFiles.has(path);
  const wanted = [...(choice.tags ? own.filter(isAsked) : own), ...loose.filter(isAsked)];
  const filled = await fillMedia(backend, items, choice.mediaLimit, signal);
  const files = await fillAttachments(backend, wanted, filled, signal);

  const steps = items.reduce((sum, { counts, media }) => sum + counts.length - media.filter(Boolean).length, 0);
  const omissions = noticeOf({ steps, files: wanted.length - files.size }, choice.mediaLimit, filled.unreadable);
  const inherited = choice.notice && (omissions || runs.leftOut.length > 0 ? INHERITED_NOTICE : choice.notice);
  return {
    runs: runs.kept.map((run) => withAxesOf(run, [...keptTags])),
    catalog,
    items,
    files,
    problems: chooseProblems(holdings, runs, hiddenTags),
    notice: [omissions, inherited].filter(Boolean).join(' ') || undefined,
    leftOut: {
      runs: runs.leftOut,
      tags: hiddenTags,
      files: holdings.attachments.filter((file) => !files.has(file)).map(({ path }) => path),
      mediaSteps: steps,
    },
  };
}
