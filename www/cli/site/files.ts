/** The data files of a site. Each is named by its contents, so no cache is stale and an unchanged one is not sent again. */
import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { formatBytes } from '../../base/format.js';
import { concat } from '../../base/streams.js';
import { extendCrc32 } from '../../engine/archives/checksum.js';
import type { Stored } from '../../protocol/site.js';
import { status } from '../terminal.js';

/** Some hosts take no file over 25 MB. */
const MAX_FILE_BYTES = 16 << 20;

export class SiteFiles {
  /** A place is taken before its file is written. */
  readonly listed: { path: string; size: number }[] = [];
  private written = 0;

  constructor(private readonly folder: string) {}

  reserve(): number {
    return this.listed.push({ path: '', size: 0 }) - 1;
  }

  /** `pattern` is a path with a `*` for the name. */
  async write(place: number, pattern: string, bytes: Uint8Array): Promise<void> {
    const path = pattern.replace('*', createHash('sha256').update(bytes).digest('hex').slice(0, 20));
    await mkdir(dirname(join(this.folder, path)), { recursive: true });
    await writeFile(join(this.folder, path), bytes);
    this.listed[place] = { path, size: bytes.length };
    this.written += bytes.length;
    status(`Writing ${formatBytes(this.written)}`);
  }

  async addWhole(pattern: string, bytes: Uint8Array): Promise<Stored> {
    const place = this.reserve();
    await this.write(place, pattern, bytes);
    return [extendCrc32(0, bytes), place, 0, bytes.length];
  }
}

/** Puts small things together in a file, and cuts a large one into several. A host without Range sends a file whole. */
export class Bundler {
  private open: { place: number; pieces: Uint8Array[]; size: number } | undefined;

  constructor(
    private readonly files: SiteFiles,
    private readonly fileBytes: number,
  ) {}

  async add(bytes: Uint8Array): Promise<Stored> {
    const stored = [extendCrc32(0, bytes)];
    for (let at = 0; at < bytes.length; at += MAX_FILE_BYTES) {
      const piece = bytes.subarray(at, at + MAX_FILE_BYTES);
      if (this.open && this.open.size + piece.length > this.fileBytes) await this.flush();
      this.open ??= { place: this.files.reserve(), pieces: [], size: 0 };
      stored.push(this.open.place, this.open.size, piece.length);
      this.open.pieces.push(piece);
      this.open.size += piece.length;
    }
    return stored;
  }

  /** The extension is one that no host hides, rewrites or unpacks. */
  async flush(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    if (open) await this.files.write(open.place, 'data/*.bin', concat(open.pieces));
  }
}
