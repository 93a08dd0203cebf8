/** The server's half of `engine/parsed.ts`. */
import { nodePlatform } from '../../core/node.js';
import { build, encodePiece, isParsedByServers } from '../../engine/parsed.js';
import type { Job } from '../../engine/workers/parse.js';
import { Pool, startLane } from '../../engine/workers/pool.js';
import type { PublishedFile } from '../published.js';

const MAX_SEGMENT = 64 << 20;

const isOffset = (field: string) => /^\d{1,15}$/.test(field);

export class Parser {
  private readonly pool = new Pool(nodePlatform, () => startLane(nodePlatform));
  private jobs = 0;

  constructor() {
    this.pool.sizeFor(Infinity);
  }

  /** Nothing if the request is malformed, is from another build, or is for a file that is not parsed here. */
  async parse(file: PublishedFile, request: string): Promise<Uint8Array | undefined> {
    const [theirs, ...fields] = request.split(',');
    if (theirs !== build) return undefined;
    return fields[0] === 'checksum' ? this.checksum(file, fields[1]) : this.segment(file, fields);
  }

  private async checksum({ format, onDisk }: PublishedFile, end = ''): Promise<Uint8Array | undefined> {
    // The checksums of a file's beginnings give away its bytes, so they are only for files that are sent as they are.
    if (format?.role !== 'log' || !isOffset(end)) return undefined;
    const checksum = await this.pool.lane().call('checksumOf', { type: 'disk', path: onDisk }, 0, Number(end));
    return new TextEncoder().encode(JSON.stringify(checksum));
  }

  private async segment(
    { format, path, direct = false, onDisk }: PublishedFile,
    fields: string[],
  ): Promise<Uint8Array | undefined> {
    if (!format || !isParsedByServers(format)) return undefined;
    const [size, start, stop, aligned] = fields.map(Number);
    const isWhole = fields.length === 4 && fields.every(isOffset);
    if (!isWhole || start >= stop || stop - start > MAX_SEGMENT) return undefined;
    const job: Job = {
      format: format.name,
      file: { path, direct },
      location: { type: 'disk', path: onDisk },
      size,
      start,
      stop,
      aligned: aligned === 1,
      state: new Uint8Array(),
    };
    return encodePiece(await this.pool.lane().call('parse', this.jobs++, job));
  }
}
