/** Writes a report's data from the store. Nothing is kept between calls, so a report can be abandoned at any point. */
import type { Store } from '../../../build/logs/glue.js';
import { concat } from '../../base/streams.js';
import { logsCore } from '../../core/logs.js';
import { release } from '../../core/release.js';
import type { SeriesToPack } from '../../protocol/pack.js';

/** Enough to share steps and times between many series, without holding up other queries for long. */
const STRETCH_BYTES = 8 << 20;

export function packStart(runs: readonly string[]): Uint8Array {
  return logsCore().Packer.start([...runs]);
}

/** It stops before a series that has to be read from its files first. */
export function packSeries(store: Store, series: readonly SeriesToPack[]): { bytes: Uint8Array; count: number } {
  const packer = new (logsCore().Packer)();
  const pieces: Uint8Array[] = [];
  let size = 0;
  try {
    for (const { run, repeat, tag, kind, media } of series) {
      if ((store.missing(run, tag, kind) as unknown[]).length > 0) break;
      const piece = packer.series(store, run, tag, kind, media, repeat?.name, repeat?.index);
      pieces.push(piece);
      size += piece.length;
      if (size >= STRETCH_BYTES) break;
    }
  } finally {
    release(packer);
  }
  return { bytes: concat(pieces), count: pieces.length };
}

export function packEnd(note: string): Uint8Array {
  return new (logsCore().Packer)().finish(note);
}
