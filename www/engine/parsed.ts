/**
 * Segments of a large log, parsed by the command's server. As columns they are a seventh of the size or less,
 * and moving the raw bytes into a browser takes longer than parsing them. This is no stored format: both ends must be
 * the same build, and if anything goes wrong the page reads the bytes itself.
 */
import { build } from '../../build/id.js';
import { concat } from '../base/streams.js';
import type { Location } from '../sources/bytes.js';
import type { PartChecksum } from './archives/checksum.js';
import type { FileFormat } from './formats/file-format.js';
import type { Job, Piece } from './workers/parse.js';

export { build };

/** Less than this, as in a refresh, is fetched as it is. */
const WORTH_PARSING = 1 << 20;

interface Span {
  start: number;
  end: number;
}

/** The length of the JSON, the JSON with `{ span }` in place of each byte array, and those arrays. */
export function encodePiece(piece: Piece): Uint8Array {
  const arrays: Uint8Array[] = [];
  let end = 0;
  const replace = (_: string, value: unknown) => {
    if (!(value instanceof Uint8Array)) return value;
    const span: Span = { start: end, end: end + value.length };
    arrays.push(value);
    end = span.end;
    return { span };
  };
  const json = new TextEncoder().encode(JSON.stringify(piece, replace));
  return concat([new Uint8Array(Uint32Array.of(json.length).buffer), json, ...arrays]);
}

function decodePiece(buffer: ArrayBuffer): Piece {
  const [length] = new Uint32Array(buffer, 0, 1);
  const arrays = new Uint8Array(buffer, 4 + length);
  const revive = (key: string, value?: { span?: Span }) => {
    if (!value?.span) return value;
    const bytes = arrays.subarray(value.span.start, value.span.end);
    // Batches, whose keys are indices, take the buffer with them to the store, so the outcome's bytes must be copies.
    return /^\d/.test(key) ? bytes : bytes.slice();
  };
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), revive) as Piece;
}

type UrlJob = Job & { location: { type: 'url' } };

/** A request names only a range of bytes, so a segment must depend on nothing else. */
export function isParsedByServers(format: FileFormat): boolean {
  return format.splitting === 'anywhere' && !format.usesStepColumn;
}

export function isParsedThere(job: Job, format: FileFormat): job is UrlJob {
  const { location, size, start } = job;
  const hasParser = location.type === 'url' && location.parser === build;
  return hasParser && isParsedByServers(format) && size - start >= WORTH_PARSING;
}

/** Nothing if the server could not do it. */
async function askServer<Answer>(
  url: string,
  fields: unknown[],
  signal: AbortSignal,
  decode: (response: Response) => Promise<Answer>,
): Promise<Answer | undefined> {
  try {
    const address = `${url}${url.includes('?') ? '&' : '?'}parse=${[build, ...fields].join()}`;
    const response = await fetch(address, { cache: 'no-store', signal });
    return response.ok ? await decode(response) : undefined;
  } catch (error) {
    signal.throwIfAborted();
    // The connection failed, or something else answered. The plain read that follows reports a fault that lasts.
    if (error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function fetchParsed(job: UrlJob, signal: AbortSignal): Promise<Piece | undefined> {
  const { location, size, start, stop, aligned } = job;
  const decode = async (response: Response) => decodePiece(await response.arrayBuffer());
  return askServer(location.url, [size, start, stop, Number(aligned)], signal, decode);
}

/** That of a file's first `end` bytes, so that a refresh need not download a table to see that it has only grown. */
export async function fetchChecksum(
  location: Location,
  end: number,
  signal: AbortSignal,
): Promise<PartChecksum | undefined> {
  if (location.type !== 'url' || location.parser !== build) return undefined;
  return askServer(location.url, ['checksum', end], signal, (response) => response.json() as Promise<PartChecksum>);
}
