/** A tag's lines as a first screen draws them, so that it needs none of their points. */
import { OVERVIEW_OPTIONS, type Overview } from '../../protocol/site.js';
import { encodeSketch } from '../../protocol/codecs/sketch.js';
import { pixelsFor } from '../../viewer/cards/scalar/lines.js';
import type { Ask, SeriesOfSite } from './series.js';

/** A card of a grid, on a screen of double density. */
const PICTURE = { columns: 1024, rows: 640 };
/** A tag with fewer points, in all or for each column of its lines, costs little more as it is. */
const FEWEST_POINTS = { all: 1 << 14, forColumn: 3 };

/** Nothing if it is not worth having. */
export async function overviewOf(ask: Ask, ofTag: readonly SeriesOfSite[]): Promise<Overview | undefined> {
  const pixels = pixelsFor(PICTURE.columns, ofTag.length);
  const points = ofTag.reduce((sum, { entry }) => sum + entry.count, 0);
  if (points < Math.max(FEWEST_POINTS.all, FEWEST_POINTS.forColumn * pixels * ofTag.length)) return undefined;

  const all = ofTag.map(({ run, tag }) => ({ run, tag }));
  const automatic = async (lines: typeof all) =>
    (await ask({ type: 'curves', lines, options: { smoothing: 'auto', pixels: 1 } })).smoothing;
  const smoothing = await automatic(all);
  const summaries = await ask({ type: 'summarize', lines: all });
  const options = { ...OVERVIEW_OPTIONS, smoothing, pixels };
  const lines = [];
  for (const [i, line] of all.entries()) {
    // Each is rounded within its own range, so it is fine enough beside any choice of the others.
    const curves = await ask({ type: 'curves', lines: [line], options });
    const sketch = encodeSketch(curves, options, PICTURE);
    lines.push({ run: line.run, sketch, summary: summaries[i], ownSmoothing: await automatic([line]) });
  }
  return { pixels, rows: PICTURE.rows, smoothing, lines };
}
