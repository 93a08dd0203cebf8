/** Whole files, and the start of one whose size is not known. */
import { isBroken, isCancelled, Requests } from './requests.js';
import { rangeHeader } from './transfer.js';
import type { Target } from './types.js';
import { areSurelySame, declaredSize, isCompressedRange, validatorsOf } from './validators.js';

export interface Download {
  blob: Blob;
  /** Of the whole file, which is more than the blob's if the host answered a range. */
  size: number;
  response: Response;
}

interface DownloadOptions {
  cache?: RequestCache;
  earlier?: Download;
  knownSize?: number;
}

/**
 * The first `wanted` bytes if the host can be trusted with ranges, and otherwise the whole file. That is `earlier` if the
 * file has not changed since. `knownSize` stands in where the host hides the size.
 */
export async function download(
  target: Target,
  wanted?: number,
  { cache, earlier, knownSize = NaN }: DownloadOptions = {},
): Promise<Download> {
  const requests = new Requests(target);
  let length = wanted;
  async function attempt(): Promise<Download | undefined> {
    const response = await requests.send(length ? rangeHeader(0, length) : undefined, cache);
    const isWhole = !length || response.status === 200;
    const hasWhole = earlier && earlier.size === earlier.blob.size;
    if (isWhole && hasWhole && areSurelySame(validatorsOf(earlier.response), validatorsOf(response))) return earlier;
    const chunks = [];
    for await (const chunk of requests.body(response)) chunks.push(chunk);
    const blob = new Blob(chunks as Uint8Array<ArrayBuffer>[]);
    if (isWhole) return { blob, size: blob.size, response };
    // Another origin may hide these headers.
    const size = declaredSize(response) || knownSize;
    const isUsable = !isCompressedRange(response) && blob.size === Math.min(size, length ?? 0);
    return isUsable ? { blob, size, response } : undefined;
  }
  for (;;) {
    const result = await requests.persist(() =>
      attempt().catch((error: unknown) => {
        // The range may be the cause: a preflight that it led to, or compression that cannot be seen.
        if (isBroken(error)) length = undefined;
        throw error;
      }),
    );
    if (result) return result;
    length = undefined;
  }
}

/** The answer to a request for the first byte, without its body. */
export function probe(target: Target): Promise<Response> {
  const requests = new Requests(target);
  return requests.persist(() => requests.send(rangeHeader(0, 1)));
}

/** Undefined if the file is out of reach. That says nothing about the host, and is reported when the file is read. */
export async function answersRanges(target: Target): Promise<boolean | undefined> {
  const [result] = await Promise.allSettled([probe(target)]);
  if (result.status === 'fulfilled') return result.value.status !== 200 && !isCompressedRange(result.value);
  if (isCancelled(result.reason)) throw result.reason;
  return undefined;
}
