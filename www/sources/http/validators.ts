/** What the headers of a response say, by RFC 9110. */
import type { Validators } from './types.js';

/** In milliseconds, or NaN. Of the three forms of a date, one leaves out its zone. */
const timeOf = (date: string | null | undefined) => (date ? Date.parse(date.replace(/( GMT)?$/, ' GMT')) : NaN);

/** A host that compresses what it sends counts ranges in compressed bytes, which are of no use. */
export const isCompressedRange = ({ status, headers }: Response): boolean =>
  status === 206 && (headers.get('Content-Encoding') ?? 'identity') !== 'identity';

/** Of the whole file, or NaN. */
export const declaredSize = ({ headers }: Response): number => Number(headers.get('Content-Range')?.split('/')[1]);

/** A date counts whole seconds, and clocks differ, so only one that is this old cannot belong to two states. */
const SETTLED_MS = 60_000;

/** The host's own time, if it shows it. */
const nowAt = ({ headers }: Response) => timeOf(headers.get('Date')) || Date.now();

export function validatorsOf(response: Response): Validators {
  const tag = response.headers.get('ETag') ?? undefined;
  const date = response.headers.get('Last-Modified') ?? undefined;
  const size = declaredSize(response) || undefined;
  // If-Range takes no weak tag, and no date from a client that has a tag.
  if (tag !== undefined) return { tag, date, size, strong: tag.startsWith('"') ? tag : undefined };
  return { date, size, strong: nowAt(response) - timeOf(date) >= SETTLED_MS ? date : undefined };
}

export function differ(a: Validators, b: Validators): boolean {
  const fields = ['tag', 'date', 'size'] as const;
  return fields.some((field) => a[field] !== undefined && b[field] !== undefined && a[field] !== b[field]);
}

export function areSurelySame(before: Validators, now: Validators): boolean {
  return before.strong !== undefined && before.strong === now.strong && !differ(before, now);
}

/** How long `Retry-After` asks for, in milliseconds. */
export function askedPause(response: Response): number {
  const value = response.headers.get('Retry-After') ?? '';
  const pause = /^\d+$/.test(value) ? 1000 * Number(value) : timeOf(value) - nowAt(response);
  return pause > 0 ? pause : 0;
}
