/** The centres and bands of combined runs, as CSV. */
import type { Backend } from '../protocol/backend.js';
import type { Curve, XAxis } from '../protocol/data.js';
import type { ChartOptions, RunRef } from '../protocol/queries.js';
import { csvText, exactNumber } from './csv.js';
import { SLICE_ROWS } from './slice.js';

export interface CombinedLine {
  group: string;
  runs: readonly RunRef[];
  tag: string;
}

/** A group's x values are thinned to bound the work, but never to fewer than this divided by the number of its runs. */
const NEVER_THINNED = 2_000_000;

const X_COLUMNS = { step: 'step', relative: 'relative_time', wall: 'wall_time', index: 'index' };
const xColumn = (x: XAxis) => (typeof x === 'string' ? X_COLUMNS[x] : x.tag);

type Band = NonNullable<ChartOptions['band']>;

function valueColumns(center: string, band: Band): string[] {
  const edges: Record<Band, string[]> = {
    std: [`${center}_minus_std`, `${center}_plus_std`],
    stderr: [`${center}_minus_stderr`, `${center}_plus_stderr`],
    minmax: ['min', 'max'],
    quartiles: ['lower_quartile', 'upper_quartile'],
    bootstrap: ['interval_low', 'interval_high'],
    none: [],
  };
  return [center, ...edges[band]];
}

type Range = [from: number, to: number];
type Ask = (range: Range) => Promise<Curve>;

/** Stretches of the x axis that are short enough to come whole. Each ends where the next begins. */
async function* stretches(ask: Ask, range: Range, most: number): AsyncGenerator<[Range, Curve], void, void> {
  const curve = await ask(range);
  if (curve.x.length <= most) return yield [range, curve];
  const middle = curve.x[curve.x.length >> 1];
  yield* stretches(ask, [range[0], middle], most);
  yield* stretches(ask, [middle, range[1]], most);
}

async function* rowsOf(
  backend: Backend,
  { group, runs, tag }: CombinedLine,
  { x, center, band, everyPoint, logY }: ChartOptions,
  smoothing: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  async function ask(range: Range, treatment: ChartOptions = {}): Promise<Curve> {
    const options = { x, center, band, everyPoint, range, ...treatment };
    return (await backend.query({ type: 'curves', lines: [{ runs, tag }], options }, signal)).curves[0];
  }
  function cells({ y, low, high }: Curve, index: number | undefined): string[] {
    const columns = band === 'none' ? [y] : [y, low, high];
    return columns.map((column) => (column && index !== undefined ? exactNumber(column[index]) : ''));
  }
  const names = [csvText(group), csvText(tag)];
  const most = Math.max(8, NEVER_THINNED / runs.length);
  for await (const [range, plain] of stretches(ask, [-Number.MAX_VALUE, Number.MAX_VALUE], most)) {
    // A log axis has its own smoothing, and no place for some points.
    const smoothed = smoothing > 0 ? await ask(range, { smoothing, logY }) : undefined;
    const places = new Map(Array.from(smoothed?.x ?? [], (at, i) => [at, i]));
    let text = '';
    for (const [i, at] of plain.x.entries()) {
      if (at < range[0] || at >= range[1]) continue;
      const row = [...names, at, plain.runs?.[i], ...cells(plain, i)];
      if (smoothed) row.push(smoothing, ...cells(smoothed, places.get(at)));
      text += `${row.join(',')}\n`;
      if (i % SLICE_ROWS > 0) continue;
      yield text;
      text = '';
    }
    yield text;
  }
}

/** A row for every x of each line, whatever range the options give. Smoothed values follow the plain ones. */
export async function* combinedCsv(
  backend: Backend,
  lines: readonly CombinedLine[],
  options: ChartOptions,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const { x = 'step', center = 'mean', band = 'std' } = options;
  // An automatic weight depends on all of a chart's lines.
  const overview = { x, smoothing: options.smoothing, pixels: 1 };
  const { smoothing } = await backend.query({ type: 'curves', lines, options: overview }, signal);
  const values = valueColumns(center, band);
  const smoothed = smoothing > 0 ? ['smoothing', ...values.map((name) => `smoothed_${name}`)] : [];
  yield `${['group', 'tag', xColumn(x), 'runs', ...values, ...smoothed].map(csvText).join(',')}\n`;
  for (const line of lines) yield* rowsOf(backend, line, options, smoothing, signal);
}
