/** A report: the standalone page with the logs and the view inside it. */
import { toBase64 } from '../base/base64.js';
import { count, formatBytes } from '../base/format.js';
import { foldersAbove } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { concat, through } from '../base/streams.js';
import type { Backend } from '../protocol/backend.js';
import { encodeNote, type PackNote, type SeriesToPack } from '../protocol/pack.js';
import type { RunFacts } from '../protocol/state.js';
import { configurePage, dataElement } from './document.js';
import type { Selection } from './points.js';
import { fillAttachments, fillMedia, listItems } from './report-media.js';

export const DEFAULT_MEDIA_MIB = 25;

export interface ReportOptions extends Selection {
  /** Bytes of images, audio, arrays and snapshots to include. */
  mediaLimit: number;
  title: string;
  view?: unknown;
  /** What the report that these logs came from left out. */
  notice?: string;
  /** Told what the report says it leaves out. */
  onNotice?: (notice: string) => void;
}

/** A browser's strings are limited in length, so data goes in elements of about this many bytes. */
const ELEMENT_BYTES = 3 << 20;
/** What a backend does not take of a request is sent again, so a request is not much more than it takes. */
const SERIES_IN_A_REQUEST = 256;
const MEDIA_BYTES_IN_A_REQUEST = 4 << 20;

async function* embed(path: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < ELEMENT_BYTES) continue;
    yield dataElement(path, toBase64(concat(held)));
    held = [];
    size = 0;
  }
  if (size > 0) yield dataElement(path, toBase64(concat(held)));
}

function noticeOf(omitted: { steps: number; files: number }, limit: number, unreadable?: string): string | undefined {
  const parts = [];
  if (omitted.steps > 0) parts.push(`${count(omitted.steps, 'step')} of images or audio`);
  if (omitted.files > 0) parts.push(count(omitted.files, 'array or snapshot file'));
  if (parts.length === 0) return undefined;
  const why = limit > 0 ? `its media is limited to ${formatBytes(limit)}` : 'it was saved without media';
  const also = unreadable === undefined ? '' : `, and some could not be read (${unreadable})`;
  return `This report leaves out ${parts.join(' and ')}: ${why}${also}.`;
}

/** The chosen runs, and then the folders that the viewer shows as parts of them. */
async function withParts(backend: Backend, runs: readonly string[], signal: AbortSignal): Promise<string[]> {
  const chosen = new Set(runs);
  const catalog = await backend.query({ type: 'catalog' }, signal);
  const others = catalog.runs.map(({ name }) => name).filter((name) => !chosen.has(name));
  const facts = await backend.query({ type: 'facts', runs: others }, signal);
  const isPart = ({ partOf }: RunFacts) => partOf !== undefined && chosen.has(partOf);
  return [...runs, ...others.filter((_, i) => isPart(facts[i]))];
}

async function noteOf(backend: Backend, runs: readonly string[], signal: AbortSignal): Promise<PackNote> {
  const facts = await backend.query({ type: 'facts', runs }, signal);
  const problems = await backend.query({ type: 'problems' }, signal);
  const kept = new Set(runs);
  const ifKept = (run: string | undefined) => (run !== undefined && kept.has(run) ? run : undefined);
  const catalog = await backend.query({ type: 'catalog' }, signal);
  const all = new Set(catalog.runs.map(({ name }) => name));
  // A folder may hold other runs, which the report must not name if it leaves them out.
  const runOf = (file: string) => [file, ...foldersAbove(file).map((path) => path || '.')].find((run) => all.has(run));
  const isInRuns = ({ file }: Problem) => ifKept(runOf(file)) !== undefined;
  return {
    runs: runs.map((name, i) => ({ name, ...facts[i], partOf: ifKept(facts[i].partOf), damage: undefined })),
    problems: problems.filter((problem) => problem.kind !== 'skipped' && isInRuns(problem)),
  };
}

function nextRequest(all: readonly SeriesToPack[], from: number): SeriesToPack[] {
  const request = [];
  let mediaBytes = 0;
  for (const series of all.slice(from, from + SERIES_IN_A_REQUEST)) {
    request.push(series);
    for (const sample of series.media.flat()) mediaBytes += sample?.length ?? 0;
    if (mediaBytes >= MEDIA_BYTES_IN_A_REQUEST) break;
  }
  return request;
}

async function* pack(
  backend: Backend,
  all: readonly SeriesToPack[],
  note: PackNote,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  yield await backend.query({ type: 'packStart', runs: note.runs.map(({ name }) => name) }, signal);
  let done = 0;
  while (done < all.length) {
    const series = nextRequest(all, done);
    const packed = await backend.query({ type: 'packSeries', series }, signal);
    done += packed.count;
    yield packed.bytes;
  }
  yield await backend.query({ type: 'packEnd', note: encodeNote(note) }, signal);
}

export async function* reportHtml(
  backend: Backend,
  template: string,
  options: ReportOptions,
  signal: AbortSignal = neverAborted(),
): AsyncGenerator<string> {
  const runs = await withParts(backend, options.runs, signal);
  const items = await listItems(backend, { runs, tags: options.tags }, signal);
  const filled = await fillMedia(backend, items, options.mediaLimit, signal);
  const offered = await backend.query({ type: 'attachments' }, signal);
  const attachments = await fillAttachments(backend, offered, filled, signal);

  const omitted = {
    steps: items.reduce((sum, { counts, media }) => sum + counts.length - media.filter(Boolean).length, 0),
    files: offered.length - attachments.size,
  };
  const notice = noticeOf(omitted, options.mediaLimit, filled.unreadable) ?? options.notice;
  if (notice) options.onNotice?.(notice);
  const note = await noteOf(backend, runs, signal);

  const [head, rest] = configurePage(template, { version: 1, title: options.title, view: options.view, notice });
  yield head;
  yield* embed('report.tensorpane', through(pack(backend, items, note, signal), new CompressionStream('gzip')));
  for (const [path, bytes] of attachments) yield* embed(path, [bytes]);
  yield rest;
}
