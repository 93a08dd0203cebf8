/** The server's half of `engine/parsed.ts`. */
import { nodePlatform } from '../core/node.js';
import { build, encodePiece, isParsedByServers } from '../engine/parsed.js';
import type { Job } from '../engine/workers/parse.js';
import { Pool } from '../engine/workers/pool.js';
import type { Published, PublishedFile } from './published.js';

const MAX_SEGMENT = 64 << 20;

export class Parser {
  private readonly pool = new Pool(nodePlatform);
  private jobs = 0;

  /** For large logs, the workers start now, while the browser does. */
  constructor({ files }: Published) {
    const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
    this.pool.sizeFor(Infinity);
    if (bytes < MAX_SEGMENT) return;
    for (let i = 0; i < this.pool.width; i++) setImmediate(() => this.startWorker());
  }

  /** A call keeps the new lane busy, so that the pool starts another for the next. */
  private startWorker(): void {
    const lane = this.pool.lane();
    lane.call('memoryBytes').catch((error: unknown) => {
      // The pool replaces a worker that has crashed.
      if (!lane.ended) throw error;
    });
  }

  /** Nothing if the request is malformed, is from another build, or is for a file that is not parsed here. */
  async parse(
    { format, path, direct = false, onDisk }: PublishedFile,
    request: string,
  ): Promise<Uint8Array | undefined> {
    if (!format || !isParsedByServers(format)) return undefined;
    const [theirs, ...fields] = request.split(',');
    const [size, start, stop, aligned] = fields.map(Number);
    const isWhole = fields.length === 4 && fields.every((field) => /^\d{1,15}$/.test(field));
    if (theirs !== build || !isWhole || start >= stop || stop - start > MAX_SEGMENT) return undefined;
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
