/** Reads again the histograms, text and curves that the store left in a file. */
import { inParallel } from '../../base/collections.js';
import { failure } from '../../base/errors.js';
import { concat } from '../../base/streams.js';
import { logsCore } from '../../core/logs.js';
import type { Kind } from '../../protocol/data.js';
import { isSeekable, type Location, read } from '../../sources/bytes.js';

/** The bytes of a file that hold a value: `Place` in `src/batch`, and the store's number for the file. */
export interface Place {
  file: number;
  offset: number;
  length: number;
  checksum: number;
  index: number;
}

/** Reading past this much costs about as much as starting another read. */
const GAP_BYTES = 128 << 10;
const READS_AT_ONCE = 6;

/** Places for one read, in order of offset. */
interface Span {
  places: Place[];
  end: number;
}

function spansOf(places: readonly Place[], gap: number): Span[] {
  const spans: Span[] = [];
  for (const place of places.toSorted((a, b) => a.offset - b.offset)) {
    const last = spans.at(-1);
    const end = place.offset + place.length;
    if (last && place.offset - last.end <= gap) {
      last.places.push(place);
      last.end = Math.max(last.end, end);
    } else {
      spans.push({ places: [place], end });
    }
  }
  return spans;
}

/** Hands over the bytes of each place as soon as they have all gone by. Places may overlap. */
async function readSpan(
  location: Location,
  { places, end }: Span,
  take: (place: Place, bytes: Uint8Array) => void,
): Promise<void> {
  const begun = new Map<Place, Uint8Array>();
  let next = 0;
  let at = places[0].offset;
  for await (const chunk of read(location, at, end)) {
    const chunkEnd = at + chunk.length;
    for (; next < places.length && places[next].offset < chunkEnd; next++) {
      begun.set(places[next], new Uint8Array(places[next].length));
    }
    for (const [place, bytes] of begun) {
      const from = Math.max(at, place.offset);
      const to = place.offset + place.length;
      bytes.set(chunk.subarray(from - at, to - at), from - place.offset);
      if (to > chunkEnd) continue;
      begun.delete(place);
      take(place, bytes);
    }
    at = chunkEnd;
  }
  if (at < end) throw failure('Error', 'FILE_CHANGED', 'the file has become shorter since it was read');
}

/** Their payloads, verified, in the order of `places`, and encoded for the store's `supply`. */
export async function reread(
  format: string,
  location: Location,
  kind: Kind,
  places: readonly Place[],
): Promise<Uint8Array> {
  const payloads = new Map(places.map((place) => [place, new Uint8Array() as Uint8Array]));
  const take = (place: Place, bytes: Uint8Array) => {
    payloads.set(place, logsCore().reread(format, kind, bytes, place.offset, place.checksum, place.index));
  };
  // A file that can only be read from its start is passed through once.
  const spans = spansOf(places, isSeekable(location) ? GAP_BYTES : Infinity);
  await inParallel(spans, READS_AT_ONCE, (span) => readSpan(location, span, take));
  return concat([...payloads.values()]);
}
