/** Inflates in the core. Of the platforms' own streams, some stop after a gzip file's first member. */
import { logsCore } from '../../core/logs.js';
import { release } from '../../core/release.js';
import { damagedData } from '../../sources/inflate.js';

export async function* gunzip(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { Gunzip } = logsCore();
  const stream = new Gunzip();
  try {
    for await (const piece of pieces) {
      stream.write(piece);
      for (let chunk = stream.read(); chunk.length > 0; chunk = stream.read()) yield chunk;
      if (stream.isDamaged()) throw damagedData();
    }
    if (!stream.isWhole()) throw damagedData();
  } finally {
    release(stream);
  }
}
