/** A site's histograms, text, curves, images and audio: a series at a time, in the format of a report's data. */
import { concat } from '../../base/streams.js';
import { encodeNote } from '../../protocol/pack.js';
import { RECORDS_QUERY } from '../../protocol/queries.js';
import type { Bundler } from './files.js';
import type { Ask, SeriesOfSite } from './series.js';
import { verdictsOf } from './verdicts.js';

/** Stores the samples, and gives where each is. One that cannot be read is nowhere, and the rest keep their places. */
async function storeMedia(ask: Ask, series: SeriesOfSite, counts: number[], media: Bundler): Promise<Uint8Array[][]> {
  const { run, tag } = series;
  const kind = series.kind as 'image' | 'audio';
  const places: Uint8Array[][] = [];
  for (const [index, length] of counts.entries()) {
    const read = (_: unknown, sample: number) => ask({ type: 'media', kind, run, tag, index, sample });
    places[index] = [];
    // `ask` notes each failure as a problem.
    for (const sample of await Promise.allSettled(Array.from({ length }, read))) {
      const stored = sample.status === 'fulfilled' ? await media.add(sample.value) : [];
      places[index].push(Buffer.from(JSON.stringify(stored)));
    }
  }
  return places;
}

/** Nothing for a kind that has no records. */
export async function packOf(ask: Ask, series: SeriesOfSite, media: Bundler): Promise<Uint8Array | undefined> {
  const { run, tag, kind, entry } = series;
  if (kind === 'other' || kind === 'scalar') return undefined;
  const records = await ask({ type: RECORDS_QUERY[kind], run, tag });
  entry.count = records.steps.length;
  entry.verdicts = await verdictsOf(ask, series, records);
  const counts = kind === 'image' || kind === 'audio' ? (records.values as { count: number }[]) : [];
  const places = await storeMedia(
    ask,
    series,
    counts.map(({ count }) => count),
    media,
  );
  return concat([
    await ask({ type: 'packStart', runs: [] }),
    (await ask({ type: 'packSeries', series: [{ run, tag, kind, media: places }] })).bytes,
    await ask({ type: 'packEnd', note: encodeNote({ runs: [], problems: [] }) }),
  ]);
}
