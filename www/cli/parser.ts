/** The server's half of `sources/parsed.ts`. */
import { nodePlatform } from '../core/node.js';
import { build, encodePiece } from '../engine/parsed.js';
import { Pool } from '../engine/workers/pool.js';
import type { Published } from './published.js';

const MAX_SEGMENT = 64 << 20;

export class Parser {
  private readonly pool = new Pool(nodePlatform);
  private jobs = 0;

  /** For large logs, the workers start now, while the browser does. */
  constructor({ files }: Published) {
    const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
    this.pool.sizeFor(Infinity);
    if (bytes < MAX_SEGMENT) return;
    for (let i = 0; i < this.pool.width; i++)
      setImmediate(
        () =>
          void this.pool
            .lane()
            .call('memoryBytes')
            .catch(() => undefined),
      );
  }

  /** Nothing if the request is malformed, or from another build. */
  async parse(path: string, request: string): Promise<Uint8Array | undefined> {
    const [theirs, ...fields] = request.split(',');
    const [size, start, stop, aligned] = fields.map(Number);
    const isWhole = fields.length === 4 && fields.every((field) => /^\d{1,15}$/.test(field));
    if (theirs !== build || !isWhole || start >= stop || stop - start > MAX_SEGMENT) return undefined;
    const job = {
      size,
      start,
      stop,
      aligned: aligned === 1,
      state: new Uint8Array(),
      direct: false,
      namedLines: false,
    };
    return encodePiece(
      await this.pool.lane().call('parse', this.jobs++, { ...job, format: 'events', location: { type: 'disk', path } }),
    );
  }
}
