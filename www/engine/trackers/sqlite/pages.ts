/** The bytes of a database for SQLite, which reads synchronously: a read that misses fails, and is tried again after a fetch. */
import { failure } from '../../../base/errors.js';
import type { Location } from '../../../sources/bytes.js';
import type { TrackerTools } from '../tools.js';

export type ByteTools = Pick<TrackerTools, 'read' | 'readRange' | 'isSeekable'>;

export interface FileOfDatabase {
  location: Location;
  /** As it was listed. */
  size: number;
}

/** No page is larger. */
const BLOCK = 64 << 10;
const MOST_BLOCKS_AHEAD = 32;
const KEPT_BLOCKS = 96;
const MAX_WHOLE_BYTES = 2 ** 30;

/** Such a file is read as it is now, which may be more than was listed. */
export const isLive = ({ type }: Location): boolean => type === 'disk' || type === 'handle';

export async function readWhole(
  { location, size }: FileOfDatabase,
  what: string,
  tools: ByteTools,
): Promise<Uint8Array> {
  const tooLarge = () => failure('ValueError', 'LIMIT', `${what} is over the limit of 1 GiB`);
  if (size > MAX_WHOLE_BYTES && size < Infinity) throw tooLarge();
  const bytes = await tools.readRange(location, 0, Math.min(isLive(location) ? Infinity : size, MAX_WHOLE_BYTES + 1));
  if (bytes.length > MAX_WHOLE_BYTES) throw tooLarge();
  return bytes;
}

export class Pages {
  /** One past the file's end is empty. */
  private readonly blocks = new Map<number, Uint8Array>();
  /** What the blocks lie in, oldest first. */
  private readonly extents: { first: number; room: Uint8Array }[] = [];
  /** Used again, since fresh ones would take ten times the memory before they were collected. */
  private readonly spare: Uint8Array[] = [];
  private missed: number | undefined;
  /** The latest fetch, in blocks. */
  private fetched = { end: 0, length: 0 };

  private constructor(
    private readonly file: FileOfDatabase,
    private readonly tools: ByteTools,
    /** A compressed file cannot be read from its middle. */
    private readonly whole: Uint8Array | undefined,
  ) {}

  static async of(file: FileOfDatabase, tools: ByteTools): Promise<Pages> {
    const whole = tools.isSeekable(file.location) ? undefined : await readWhole(file, 'a compressed database', tools);
    return new Pages(file, tools, whole);
  }

  get size(): number {
    return this.whole?.length ?? this.file.size;
  }

  /** From the file as it is now. */
  head(length: number): Promise<Uint8Array> {
    return this.readInto(new Uint8Array(length), 0);
  }

  /** The bytes of a page, or as many as the file has. Nothing if they have to be fetched first. */
  held(start: number, length: number): Uint8Array | undefined {
    const index = Math.floor(start / BLOCK);
    const block = this.blocks.get(index);
    if (!block) this.missed = index;
    return block?.subarray(start % BLOCK, (start % BLOCK) + length);
  }

  /** Whether a read had missed. The longer the misses go on in order, the further it reads ahead. */
  async fetchMissed(): Promise<boolean> {
    const { missed, fetched } = this;
    this.missed = undefined;
    if (missed === undefined) return false;
    const isInOrder = missed >= fetched.end && missed <= fetched.end + fetched.length;
    const length = isInOrder ? Math.min(MOST_BLOCKS_AHEAD, Math.max(1, 2 * fetched.length)) : 1;
    const room = (length === MOST_BLOCKS_AHEAD && this.spare.pop()) || new Uint8Array(length * BLOCK);
    const bytes = await this.readInto(room, missed * BLOCK);
    for (let i = 0; i < length; i++) this.blocks.set(missed + i, bytes.subarray(i * BLOCK, (i + 1) * BLOCK));
    this.extents.push({ first: missed, room });
    if (isInOrder || missed > fetched.end || fetched.length <= 1) this.fetched = { end: missed + length, length };
    return true;
  }

  /** Only after progress, since one row may need more than is kept. */
  trim(kept = KEPT_BLOCKS): void {
    while (this.blocks.size > kept) {
      const [{ first, room }] = this.extents.splice(0, 1);
      for (let index = first; index < first + room.length / BLOCK; index++) {
        if (this.blocks.get(index)?.buffer === room.buffer) this.blocks.delete(index);
      }
      if (room.length === MOST_BLOCKS_AHEAD * BLOCK) this.spare.push(room);
    }
  }

  /** Gives the part of `room` that the file has bytes for. */
  private async readInto(room: Uint8Array, start: number): Promise<Uint8Array> {
    const { location, size } = this.file;
    const end = start + room.length;
    const space = (length: number) => room.subarray(filled, filled + length);
    let filled = 0;
    const chunks = this.whole
      ? [this.whole.subarray(start, end)]
      : this.tools.read(location, start, isLive(location) ? end : Math.min(end, size), space);
    for await (const chunk of chunks) {
      if (typeof chunk !== 'number') room.set(chunk, filled);
      filled += typeof chunk === 'number' ? chunk : chunk.length;
    }
    return room.subarray(0, filled);
  }
}
