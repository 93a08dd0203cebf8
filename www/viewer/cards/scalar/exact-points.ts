/** The true points under the pointer, where the drawn ones are rounded. */
import type { ReactiveControllerHost } from 'lit';
import type { Backend } from '../../../protocol/backend.js';
import type { Curve } from '../../../protocol/data.js';
import type { ChartOptions } from '../../../protocol/queries.js';
import type { Mark } from '../../charts/marks.js';
import type { ScalarData } from '../../charts/scalar-data.js';
import { MAX_ROWS, type Pointed } from '../../charts/scalar-tip.js';
import type { Tip } from '../../charts/tooltip.js';
import { type Ink, runColor } from '../../model/colors.js';
import { Latest } from '../../ui/latest.js';

type Spot = Pointed['spot'];

/** A pixel may hold a million points. Decimated to this many columns, it still has its extremes. */
const COLUMNS = 64;

export interface Found {
  /** Exact in the traces that a tooltip lists. */
  data: ScalarData;
  pointed: Pointed;
  mark: Mark | undefined;
}

/** The point that a rounded one stands for: of those in the range, the nearest in value, smoothed or not. */
function trueSpot({ x, y, raw }: Curve, [from, to]: readonly [number, number], [at, value]: Spot): Spot | undefined {
  const spots = [y, raw ?? []].flatMap((column) => Array.from(column, (own, i): Spot => [x[i], own]));
  const within = spots.filter(([own]) => own >= from && own <= to);
  const distance = ([, own]: Spot) => {
    if (Number.isFinite(own - value)) return Math.abs(own - value);
    return Object.is(own, value) ? 0 : Number.MAX_VALUE;
  };
  return within.sort((a, b) => distance(a) - distance(b) || Math.abs(a[0] - at) - Math.abs(b[0] - at)).at(0);
}

export async function findExact(
  backend: Backend,
  { data, pointed, mark }: Found,
  signal: AbortSignal,
): Promise<Found | undefined> {
  const { traces, options, smoothing, sketch } = data;
  const [at] = pointed.spot;
  // A mark is exact already.
  const slack = mark ? 0 : (sketch?.xSlack ?? 0);
  const range = options.logX ? ([at / 2 ** slack, at * 2 ** slack] as const) : ([at - slack, at + slack] as const);
  const listed = pointed.order.slice(0, MAX_ROWS);
  const lines = listed.map((index) => traces[index].line);
  // Fewer lines might get another automatic weight.
  const narrow: ChartOptions = { ...options, smoothing, range, pixels: COLUMNS, clipOutliers: false };
  const { curves } = await backend.query({ type: 'curves', lines, options: narrow }, signal);
  const spot = mark ? pointed.spot : trueSpot(curves[0], range, pointed.spot);
  // The logs have changed, and the chart is about to.
  if (!spot || curves.some(({ x }) => x.length === 0)) return undefined;
  const exact = traces.map((trace, index) => ({ ...trace, curve: curves[listed.indexOf(index)] ?? trace.curve }));
  return { data: { ...data, traces: exact }, pointed: { ...pointed, spot }, mark };
}

/** The rows that are to come, without a number. */
export function waitingTip({ traces }: ScalarData, { spot, order }: Pointed, ink: Ink): Tip {
  const rows = order.slice(0, MAX_ROWS).map((index) => {
    const { label, fullName, color, dash } = traces[index];
    return { label, fullName, color: runColor(color, ink.dark), dash, cells: ['…'] };
  });
  return { heading: '…', columns: ['Value'], rows, more: order.length - rows.length, spot, isPending: true };
}

export class ExactPoints {
  private readonly found: Latest<Found | undefined>;

  constructor(host: ReactiveControllerHost, answered: () => void) {
    this.found = new Latest(host, answered);
  }

  get isPending(): boolean {
    return this.found.pending;
  }

  /** Until the answer comes, it gives the one before, which is true of the place that it names. */
  under(backend: Backend, rounded: Found): Found | undefined {
    const { data, pointed, mark } = rounded;
    this.found.ask([data, JSON.stringify(pointed), mark?.y], (signal) => findExact(backend, rounded, signal));
    return this.found.value;
  }

  forget(): void {
    this.found.forget();
  }
}
