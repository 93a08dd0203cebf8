/** A report: the standalone page with the logs and the view inside it. */
import { toBase64 } from '../base/base64.js';
import { concat, through } from '../base/streams.js';
import type { Backend } from '../protocol/backend.js';
import { encodeNote, type SeriesToPack } from '../protocol/pack.js';
import { configurePage, dataElement } from './document.js';
import type { ReportPlan } from './report-plan.js';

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

/** The data of a report, before it is compressed. */
export async function* packOfPlan(
  backend: Backend,
  { runs, items, problems }: ReportPlan,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  yield await backend.query({ type: 'packStart', runs: runs.map(({ name }) => name) }, signal);
  const all = items.map(({ of, tag, kind, media }): SeriesToPack => {
    const repeat = of.repeat === undefined ? undefined : { index: of.repeat, name: of.name };
    return { run: of.entry.name, repeat, tag, kind, media };
  });
  let done = 0;
  while (done < all.length) {
    const series = nextRequest(all, done);
    const packed = await backend.query({ type: 'packSeries', series }, signal);
    done += packed.count;
    yield packed.bytes;
  }
  const note = { runs: runs.map(({ name, facts }) => ({ name, ...facts })), problems };
  yield await backend.query({ type: 'packEnd', note: encodeNote(note) }, signal);
}

/** What goes between the two parts of the page. */
export async function* reportData(backend: Backend, plan: ReportPlan, signal: AbortSignal): AsyncGenerator<string> {
  yield* embed('report.tensorpane', through(packOfPlan(backend, plan, signal), new CompressionStream('gzip')));
  for (const [{ path }, bytes] of plan.files) yield* embed(path, [bytes]);
}

/** The page before its data, and after. */
export function reportPage(template: string, { notice }: ReportPlan, title: string, view?: unknown): [string, string] {
  return configurePage(template, { version: 1, title, view, notice });
}
