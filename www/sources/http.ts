/** Ranged reads over HTTP, with failures put into words. */
import { failure } from '../base/errors.js';
import { chunksOf, discard, lentChunksOf, within } from '../base/streams.js';

async function request(url: string, range?: { start: number; end: number }): Promise<Response> {
  const headers = range && { Range: `bytes=${range.start}-${range.end - 1}` };
  let response: Response;
  try {
    // Besides keeping live logs fresh, this spares the browser from copying gigabytes into its cache.
    response = await fetch(url, { headers, cache: 'no-store' });
  } catch (error) {
    const foreign = typeof origin === 'string' && new URL(url).origin !== origin;
    const cors = foreign ? ', or does not allow this page to read it (CORS)' : '';
    throw failure('Error', 'NETWORK', `the server at ${new URL(url).host} is not answering${cors}`, error);
  }
  if (response.ok || response.status === 416) return response;
  await discard(response.body);
  const missing = response.status === 404;
  const message = `the server answered ${response.status}${missing ? ' (not found)' : ''}`;
  throw failure('Error', missing ? 'NOT_FOUND' : 'NETWORK', message);
}

async function* bodyOf(response: Response, lend = false): AsyncGenerator<Uint8Array> {
  try {
    if (response.body && response.status !== 416) yield* (lend ? lentChunksOf : chunksOf)(response.body);
  } catch (error) {
    throw failure('Error', 'CONNECTION_DROPPED', 'the connection dropped during the download', error);
  }
}

const RETRIES = 2;
/** A browser discards what it has queued when a connection drops, so the ranges after that start short. */
const SHORT_RANGE = 128 << 10;

function isPassing(error: unknown): boolean {
  const { code } = error as { code?: string };
  return code === 'CONNECTION_DROPPED' || code === 'NETWORK';
}

/** A host that compresses what it sends counts ranges in compressed bytes, which are of no use. */
const isCompressedRange = ({ status, headers }: Response) =>
  status === 206 && (headers.get('Content-Encoding') ?? 'identity') !== 'identity';

const declaredSize = ({ headers }: Response) => Number(headers.get('Content-Range')?.split('/')[1]);

export interface Download {
  blob: Blob;
  /** Of the whole file, which is more than the blob's if the host answered a range. */
  size: number;
  response: Response;
}

/** The first `wanted` bytes if the host can be trusted with ranges, and otherwise the whole file. */
export async function download(url: string, wanted?: number): Promise<Download> {
  let failures = 0;
  // Only the first try asks for a range.
  for (let length = wanted; ; length = undefined) {
    try {
      const response = await request(url, length ? { start: 0, end: length } : undefined);
      const chunks = [];
      for await (const chunk of bodyOf(response)) chunks.push(chunk);
      const blob = new Blob(chunks as Uint8Array<ArrayBuffer>[]);
      if (!length || response.status === 200) return { blob, size: blob.size, response };
      // Another origin may hide these headers.
      const size = declaredSize(response);
      if (!isCompressedRange(response) && blob.size === Math.min(size, length)) return { blob, size, response };
    } catch (error) {
      failures += 1;
      if (!isPassing(error) || failures > RETRIES) throw error;
    }
  }
}

export async function answersRanges(url: string): Promise<boolean> {
  try {
    const response = await request(url, { start: 0, end: 1 });
    await discard(response.body);
    return response.status !== 200 && !isCompressedRange(response);
  } catch (error) {
    // One file that is out of reach says nothing about the host, and is reported when it is read.
    if (isPassing(error) || (error as { code?: string }).code === 'NOT_FOUND') return true;
    throw error;
  }
}

/** Goes on from where a connection dropped. A host that ignores Range sends it all, and the rest is passed over. */
export async function* readUrl(url: string, start: number, end: number, lend = false): AsyncGenerator<Uint8Array> {
  let at = start;
  let failures = 0;
  let ranged = true;
  let span = Infinity;
  while (at < end) {
    const before = at;
    try {
      const response = await request(url, ranged ? { start: at, end: Math.min(end, at + span) } : undefined);
      if (ranged && (response.status === 416 || isCompressedRange(response))) {
        await discard(response.body);
        ranged = false;
        continue;
      }
      const partial = response.status === 206;
      const from = partial ? Number(/\d+/.exec(response.headers.get('Content-Range') ?? '')?.[0] ?? at) : 0;
      if (from > at) throw failure('Error', 'BAD_RANGE', 'the server sent a different range than was asked for');
      for await (const chunk of within(bodyOf(response, lend), at - from, end - from)) {
        at += chunk.length;
        yield chunk;
      }
      // Some hosts cap the length of a range, so a short answer is followed up unless it reached the end.
      if (!partial || at === before || at >= declaredSize(response)) return;
      failures = 0;
      span *= 2;
    } catch (error) {
      failures = at > before ? 0 : failures + 1;
      span = SHORT_RANGE;
      if (!isPassing(error) || failures > RETRIES) throw error;
      // Another origin hides that a range is compressed, which then looks like a dropped connection.
      if (failures === RETRIES) ranged = false;
    }
  }
}
