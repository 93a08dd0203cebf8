/** A site's scalars: the table of an export, cut into files that a page fetches whole. */
import { collect } from '../../base/streams.js';
import { hasWholeSteps, parquetBytes } from '../../export/parquet/file.js';
import type { Slice } from '../../export/slice.js';
import type { Stored } from '../../protocol/site.js';
import type { SiteFiles } from './files.js';
import type { Ask, SeriesOfSite } from './series.js';
import { verdictsOf } from './verdicts.js';

/** A file of this many rows ends before the next tag, before the next run, or at once. A row takes 6 to 24 bytes. */
const FILE_ROWS = { tag: 1 << 14, run: 400_000, most: 1 << 19 };

async function* pointsOf(ask: Ask, series: readonly SeriesOfSite[]) {
  for (const { run, tag } of series) yield await ask({ type: 'scalars', run, tag });
}

export async function writeScalars(ask: Ask, byTag: readonly SeriesOfSite[][], files: SiteFiles): Promise<Stored[]> {
  // Every file must have the same type of step: a query over several takes that of the first.
  const wholeSteps = await hasWholeSteps(pointsOf(ask, byTag.flat()));
  const tables: Stored[] = [];
  let slices: Slice[] = [];
  let rows = 0;
  async function endFileFrom(least: number): Promise<void> {
    if (rows < least) return;
    const bytes = await collect(parquetBytes(() => slices, wholeSteps));
    tables.push(await files.addWhole('scalars/*.parquet', bytes));
    slices = [];
    rows = 0;
  }

  for (const ofTag of byTag) {
    await endFileFrom(FILE_ROWS.tag);
    for (const series of ofTag) {
      await endFileFrom(FILE_ROWS.run);
      const { run, tag, entry } = series;
      const points = await ask({ type: 'scalars', run, tag });
      const { steps, wallTimes, values, superseded } = points;
      entry.count = steps.length;
      entry.verdicts = await verdictsOf(ask, series, points);
      for (let from = 0; from < steps.length;) {
        await endFileFrom(FILE_ROWS.most);
        const to = Math.min(steps.length, from + FILE_ROWS.most - rows);
        slices.push({
          run,
          tag,
          steps: steps.subarray(from, to),
          wallTimes: wallTimes.subarray(from, to),
          values: values.subarray(from, to),
          superseded: superseded.subarray(from, to),
        });
        entry.tables = [entry.tables?.[0] ?? tables.length, tables.length];
        rows += to - from;
        from = to;
      }
    }
  }
  await endFileFrom(1);
  return tables;
}
