/** A range of bytes, from as many requests as it takes. */
import { failure } from '../../base/errors.js';
import { within } from '../../base/streams.js';
import { isBroken, isForeign, Requests } from './requests.js';
import type { Target, Validators } from './types.js';
import { declaredSize, differ, isCompressedRange, validatorsOf } from './validators.js';

/** A browser discards what it has queued when a connection drops, so the ranges after that start short. */
const SHORT_RANGE = 128 << 10;

export interface TransferOptions {
  /** Each chunk is valid only until the next is asked for. */
  lend?: boolean;
  /** The state of the file that is wanted. By default, that of the first response. */
  wanted?: Validators;
  /** Past this, bytes are taken if they come, but are not asked for again. */
  enough?: number;
  /** Is told of each response before its bytes are given, and may refuse it by throwing. */
  onResponse?(validators: Validators): void;
}

export const rangeHeader = (start: number, end: number): Record<string, string> => ({
  Range: `bytes=${start}-${end === Infinity ? '' : end - 1}`,
});

/** Goes on from where a connection dropped. A host that ignores Range sends it all, and the rest is passed over. */
export async function* transfer(
  target: Target,
  start: number,
  end: number,
  options: TransferOptions = {},
): AsyncGenerator<Uint8Array> {
  if (start >= end) return;
  const requests = new Requests(target);
  const { enough = end } = options;
  let { wanted } = options;
  let at = start;
  let ranged = true;
  let span = Infinity;
  // Another origin would have to allow this header in a preflight, which most do not.
  let conditional = !isForeign(target.url);
  try {
    for (;;) {
      const before = at;
      try {
        const headers = ranged ? rangeHeader(at, Math.min(end, at + span)) : undefined;
        if (headers && conditional && wanted?.strong) headers['If-Range'] = wanted.strong;
        const response = await requests.send(headers);
        if (ranged && (response.status === 416 || isCompressedRange(response))) {
          ranged = false;
          continue;
        }
        const partial = response.status === 206;
        const validators = validatorsOf(response);
        if (!partial && headers?.['If-Range']) {
          // This is the whole of a file that has changed. If it has only grown, the range is still what is wanted.
          conditional = false;
          if (differ(wanted ?? {}, validators)) continue;
        }
        wanted ??= validators;
        options.onResponse?.(validators);
        const from = partial ? Number(/\d+/.exec(response.headers.get('Content-Range') ?? '')?.[0] ?? at) : 0;
        if (from > at) throw failure('Error', 'BAD_RANGE', 'the server sent a different range than was asked for');
        for await (const chunk of within(requests.body(response, options.lend), at - from, end - from)) {
          at += chunk.length;
          requests.progressed();
          yield chunk;
        }
        // Some hosts cap the length of a range, so a short answer is followed up unless it reached the end.
        if (!partial || at === before || at >= enough || at >= declaredSize(response)) return;
        span *= 2;
      } catch (error) {
        if (at > start && at >= enough) return;
        await requests.recover(error);
        if (!isBroken(error)) continue;
        span = SHORT_RANGE;
        if (at > before) continue;
        // A redirect to another origin may have been refused for this header.
        conditional = false;
        // Another origin hides that a range is compressed, which then looks like a dropped connection.
        if (requests.failures > 1) ranged = false;
      }
    }
  } finally {
    requests.end();
  }
}
