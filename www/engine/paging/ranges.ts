/** Reads many ranges of a file in few requests. */
import { groupBy, inParallel } from '../../base/collections.js';
import { failure } from '../../base/errors.js';

export interface Span {
  start: number;
  end: number;
}

export interface ReadRange {
  (start: number, end: number): Promise<Uint8Array>;
  /** The bytes of several spans, end to end, where that costs less than a read of each. */
  joined?(spans: readonly Span[]): Promise<Uint8Array>;
}

/** The bytes of a span that was asked for. */
export type Fetched = (span: Span) => Uint8Array;

/** Reading this many bytes in vain costs less than another request. */
const GAP_BYTES = 16 << 10;
const REQUESTS_AT_ONCE = 12;
const SPANS_IN_A_READ = 64;

/** Ascending spans that cover these, joined where they are at most `gap` apart. */
export function coalesced(spans: readonly Span[], gap: number): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end + gap) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

export const changedError = (): Error =>
  failure('Error', 'FILE_CHANGED', 'it has changed since it was opened; refresh to read it again');

export async function fetchSpans(read: ReadRange, spans: readonly Span[]): Promise<Fetched> {
  const blocks: (Span & { bytes: Uint8Array })[] = coalesced(spans, GAP_BYTES).map((span) => ({
    ...span,
    bytes: new Uint8Array(),
  }));
  const together = read.joined && blocks.length > REQUESTS_AT_ONCE ? SPANS_IN_A_READ : 1;
  const requests = [...groupBy(blocks.keys(), (i) => Math.floor(i / together)).values()];
  await inParallel(requests, Math.min(requests.length, REQUESTS_AT_ONCE), async (indices) => {
    const own = indices.map((i) => blocks[i]);
    const bytes = await (read.joined && own.length > 1 ? read.joined(own) : read(own[0].start, own[0].end));
    let taken = 0;
    for (const block of own) {
      block.bytes = bytes.subarray(taken, taken + block.end - block.start);
      taken += block.end - block.start;
    }
    if (bytes.length < taken) throw changedError();
  });
  return ({ start, end }) => {
    const block = blocks.findLast((block) => block.start <= start);
    if (!block || end > block.end) throw failure('Error', 'INTERNAL', `bytes ${start} to ${end} were not fetched`);
    return block.bytes.subarray(start - block.start, end - block.start);
  };
}

interface Block extends Span {
  owner: ReadRange;
  bytes: Promise<Uint8Array>;
}

const MAX_BLOCKS = 4096;

/** The latest ranges that came over a network. Neighbouring series share them, and so do the columns of a wide table. */
export class RangeCache {
  /** The least recently used comes first. */
  private readonly blocks = new Set<Block>();
  private bytes = 0;

  constructor(private readonly limit: number) {}

  /** As `fetchSpans`, but only for those that are neither here nor on their way. */
  async fetch(owner: ReadRange, spans: readonly Span[]): Promise<Fetched> {
    const own = [...this.blocks].filter((block) => block.owner === owner);
    const holds = (block: Span, span: Span) => block.start <= span.start && span.end <= block.end;
    const used = own.filter((block) => spans.some((span) => holds(block, span)));
    const missing = spans.filter((span) => !used.some((block) => holds(block, span)));
    const fetching = fetchSpans(owner, missing);
    const added = coalesced(missing, GAP_BYTES).map((span) => ({
      ...span,
      owner,
      bytes: fetching.then((fetched) => fetched(span)),
    }));
    const blocks = [...used, ...added];
    for (const block of blocks) this.keep(block);
    try {
      const contents = await Promise.all(blocks.map(({ bytes }) => bytes));
      return (span) => {
        const index = blocks.findIndex((block) => holds(block, span));
        return contents[index].subarray(span.start - blocks[index].start, span.end - blocks[index].start);
      };
    } catch (error) {
      for (const block of added) this.drop(block);
      throw error;
    }
  }

  private keep(block: Block): void {
    this.drop(block);
    this.blocks.add(block);
    this.bytes += block.end - block.start;
    for (const oldest of this.blocks) {
      if (this.bytes <= this.limit && this.blocks.size <= MAX_BLOCKS) break;
      this.drop(oldest);
    }
  }

  private drop(block: Block): void {
    if (this.blocks.delete(block)) this.bytes -= block.end - block.start;
  }
}
