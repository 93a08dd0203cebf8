/** Ranged reads over HTTP, with failures put into words. */
import { failure } from '../lib/errors.js';
import { chunksOf, within } from './streams.js';

export async function request(url: string, range?: [number, number]): Promise<Response> {
  const headers = range && { Range: `bytes=${range[0]}-${range[1] - 1}` };
  let response: Response;
  try {
    // Besides keeping live logs fresh, this spares the browser from copying gigabytes into its cache.
    response = await fetch(url, { headers, cache: 'no-store' });
  } catch {
    const foreign = typeof origin === 'string' && new URL(url).origin !== origin;
    const cors = foreign ? ', or does not allow this page to read it (CORS)' : '';
    throw failure('Error', 'NETWORK', `the server at ${new URL(url).host} is not answering${cors}`);
  }
  if (response.ok || response.status === 416) return response;
  await response.body?.cancel();
  const missing = response.status === 404;
  const message = `the server answered ${response.status}${missing ? ' (not found)' : ''}`;
  throw failure('Error', missing ? 'NOT_FOUND' : 'NETWORK', message);
}

export async function* bodyOf(response: Response): AsyncGenerator<Uint8Array> {
  try {
    if (response.body && response.status !== 416) yield* chunksOf(response.body);
  } catch {
    throw failure('Error', 'CONNECTION_DROPPED', 'the connection dropped during the download');
  }
}

const RETRIES = 2;

/** Goes on from where a connection dropped. A host that ignores Range sends it all, and the rest is passed over. */
export async function* readUrl(url: string, start: number, end: number): AsyncGenerator<Uint8Array> {
  for (let at = start, failures = 0; at < end;) {
    const before = at;
    try {
      const response = await request(url, [at, end]);
      const partial = response.status === 206;
      const from = partial ? Number(/\d+/.exec(response.headers.get('Content-Range') ?? '')?.[0] ?? at) : 0;
      if (from > at) throw failure('Error', 'BAD_RANGE', 'the server sent a different range than was asked for');
      for await (const chunk of within(bodyOf(response), at - from, end - from)) {
        at += chunk.length;
        yield chunk;
      }
      // Some hosts cap the length of a range, so a short answer is followed up unless it reached the end.
      const size = Number(response.headers.get('Content-Range')?.split('/')[1]);
      if (!partial || at === before || at >= size) return;
    } catch (error) {
      const { code } = error as { code?: string };
      if ((code !== 'CONNECTION_DROPPED' && code !== 'NETWORK') || ++failures > RETRIES) throw error;
    }
  }
}
