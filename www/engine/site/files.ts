/** Reads the bytes that a site has stored, from whichever files they are in. */
import { buf as crc32 } from 'crc-32';
import { failure, messageOf } from '../../base/errors.js';
import { concat } from '../../base/streams.js';
import type { Stored } from '../../protocol/site.js';
import { download } from '../../sources/http/download.js';
import type { Entry } from '../../sources/origin.js';
import type { Tools } from '../paging/tools.js';

/** A file of this size is fetched whole for any part of it: the parts beside it are likely to be next. */
const SMALL_FILE = 256 << 10;
const KEPT_BYTES = 32 << 20;
/** That of an attachment. */
const MAX_STORED_BYTES = 2 ** 31;

export const damagedSite = (fault: string): Error =>
  failure('ValueError', 'DAMAGED_SITE', `the site is damaged: ${fault}`);

/** The site may have been published again since its manifest was read. */
const unreadable = (path: string, why: string, cause?: unknown) =>
  failure('Error', 'SITE_FILE', `${path}: ${why}`, cause);

export interface SiteFile {
  path: string;
  /** Missing if the manifest names a file that its folder lacks. */
  entry: Entry | undefined;
}

interface Piece extends SiteFile {
  offset: number;
  length: number;
}

export const isWholeNumber = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;

export const isStored = (value: unknown): value is Stored =>
  Array.isArray(value) && value.length % 3 === 1 && value.every(isWholeNumber) && sizeOf(value) < MAX_STORED_BYTES;

export const sizeOf = (stored: Stored): number =>
  stored.reduce((sum, n, i) => (i > 0 && i % 3 === 0 ? sum + n : sum), 0);

export class SiteFiles {
  /** By path, the one that was used last at the end. */
  private readonly kept = new Map<string, { size: number; bytes: Promise<Uint8Array> }>();

  /** `files` are in the manifest's order. */
  constructor(
    public files: readonly SiteFile[],
    private readonly tools: Tools,
  ) {}

  /** For bytes that were stored gzipped. */
  async unpack(stored: Stored): Promise<Uint8Array> {
    const blob = new Blob([await this.read(stored)]);
    return this.tools.readRange({ type: 'inflate', of: { type: 'blob', blob }, size: blob.size }, 0, MAX_STORED_BYTES);
  }

  async read(stored: Stored): Promise<Uint8Array<ArrayBuffer>> {
    const pieces: Piece[] = [];
    for (let i = 1; i < stored.length; i += 3) {
      const [place, offset, length] = stored.slice(i, i + 3);
      if (place >= this.files.length) throw damagedSite('it names a file that its manifest does not list');
      pieces.push({ ...this.files[place], offset, length });
    }
    // A cache may have kept what a host gave before the file was there.
    for (const isFresh of [false, true]) {
      const parts = [];
      for (const piece of pieces) parts.push(await this.readPiece(piece, isFresh));
      const bytes = concat(parts);
      if (crc32(bytes) >>> 0 === stored[0]) return bytes;
    }
    throw unreadable(pieces[0]?.path ?? 'the site', 'it is not the file that the site was written with');
  }

  private async readPiece({ path, entry, offset, length }: Piece, isFresh: boolean): Promise<Uint8Array> {
    if (!entry) throw unreadable(path, "it is missing; open the site's whole folder");
    const { location, size } = entry;
    const isWhole = location.type === 'url' && (size <= SMALL_FILE || 2 * length >= size);
    try {
      if (!isWhole) return await this.tools.readRange(location, offset, offset + length);
      // Its name changes with its contents, so a browser may keep it.
      const fetch = async () => {
        const { blob } = await download(location, undefined, { cache: isFresh ? 'reload' : 'default' });
        return new Uint8Array(await blob.arrayBuffer());
      };
      if (isFresh) this.kept.delete(path);
      return (await this.keep(path, size, fetch)).subarray(offset, offset + length);
    } catch (error) {
      this.kept.delete(path);
      throw unreadable(path, messageOf(error), error);
    }
  }

  private keep(path: string, size: number, fetch: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const { kept } = this;
    const file = kept.get(path) ?? { size, bytes: fetch() };
    kept.delete(path);
    let total = [...kept.values()].reduce((sum, other) => sum + other.size, size);
    for (const [oldest, other] of kept) {
      if (total <= KEPT_BYTES) break;
      kept.delete(oldest);
      total -= other.size;
    }
    kept.set(path, file);
    return file.bytes;
  }
}
