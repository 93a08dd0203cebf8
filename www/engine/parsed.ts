/**
 * Segments of a large event file, parsed by the command's server. As columns they are a seventh of the size or less,
 * and moving the raw bytes into a browser takes longer than parsing them. This is no stored format: both ends must be
 * the same build, and if anything goes wrong the page reads the bytes itself.
 */
import { build } from '../../build/id.js';
import { concat } from '../base/streams.js';
import type { Job, Piece } from './workers/parse.js';

export { build };

/** Less than this, as in a refresh, is fetched as it is. */
const WORTH_PARSING = 1 << 20;

/** The length of the JSON, the JSON with `{ span }` in place of each byte array, and those arrays. */
export function encodePiece(piece: Piece): Uint8Array {
  const arrays: Uint8Array[] = [];
  let end = 0;
  const replace = (_: string, value: unknown) =>
    value instanceof Uint8Array ? (arrays.push(value), { span: [end, (end += value.length)] }) : value;
  const json = new TextEncoder().encode(JSON.stringify(piece, replace));
  return concat([new Uint8Array(Uint32Array.of(json.length).buffer), json, ...arrays]);
}

function decodePiece(buffer: ArrayBuffer): Piece {
  const [length] = new Uint32Array(buffer, 0, 1);
  const arrays = new Uint8Array(buffer, 4 + length);
  // Batches take the buffer with them to the store, so the outcome's bytes must be copies.
  const revive = (key: string, value?: { span?: [number, number] }) =>
    value?.span ? arrays[/^\d/.test(key) ? 'subarray' : 'slice'](...value.span) : value;
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), revive) as Piece;
}

type UrlJob = Job & { location: { type: 'url' } };

export function isParsedThere(job: Job): job is UrlJob {
  const { format, location, size, start } = job;
  return format === 'events' && location.type === 'url' && location.parses === true && size - start >= WORTH_PARSING;
}

/** Nothing if the server could not do it. */
export async function fetchParsed(
  { location, size, start, stop, aligned }: UrlJob,
  signal: AbortSignal,
): Promise<Piece | undefined> {
  try {
    const response = await fetch(`${location.url}?parse=${[build, size, start, stop, Number(aligned)].join()}`, {
      cache: 'no-store',
      signal,
    });
    return response.ok ? decodePiece(await response.arrayBuffer()) : undefined;
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}
