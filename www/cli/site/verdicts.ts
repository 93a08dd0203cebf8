/** Writes down what the store concluded about a series' restarts and repeats. */
import type { Series } from '../../protocol/data.js';
import { RECORDS_QUERY, type RunRef } from '../../protocol/queries.js';
import type { Verdict } from '../../protocol/site.js';
import type { Ask, SeriesOfSite } from './series.js';

function rangesOf(flags: Uint8Array, offset: number): number[] {
  const edges = [];
  for (let i = 0; i <= flags.length; i++) if ((flags[i] ?? 0) !== (flags[i - 1] ?? 0)) edges.push(offset + i);
  return edges;
}

/** A new shift starts wherever the one before would miss by so much as a bit. */
function shiftsBetween(logged: Float64Array, joined: Float64Array): number[] {
  const shifts = [];
  let [loss, gain] = [0, 0];
  for (const [i, step] of logged.entries()) {
    if (step - loss + gain === joined[i]) continue;
    const offset = joined[i] - step;
    [loss, gain] = step + offset === joined[i] ? [0, offset] : [step, joined[i]];
    shifts.push(i, loss, gain);
  }
  return shifts;
}

const everFalls = (steps: Float64Array) => steps.some((step, i) => step < steps[i - 1]);

/** Only charts show this count. */
async function outOfOrder(ask: Ask, { tag, kind }: SeriesOfSite, run: RunRef, steps: Float64Array): Promise<number> {
  if (!everFalls(steps)) return 0;
  if (kind === 'histogram') return (await ask({ type: 'distribution', run, tag, bins: 1 })).counts.outOfOrder;
  if (kind !== 'scalar') return 0;
  const { curves } = await ask({ type: 'curves', lines: [{ run, tag }], options: { pixels: 1 } });
  return curves[0].counts.outOfOrder;
}

/** Nothing for the usual series, which has no repeats and whose steps never fall. */
export async function verdictsOf(
  ask: Ask,
  series: SeriesOfSite,
  whole: Series<unknown>,
): Promise<Verdict[] | undefined> {
  const { run, tag, kind, repeats } = series;
  if (kind === 'other') return undefined;
  const all: Verdict['points'] = [0, whole.steps.length];
  const ofWhole = {
    outOfOrder: await outOfOrder(ask, series, run, whole.steps),
    points: all,
    superseded: [],
    shifts: [],
  };
  if (repeats === 1) return everFalls(whole.steps) ? [ofWhole] : undefined;

  async function judge(repeat: number | 'joined', start: number): Promise<Verdict> {
    const scope = { run, repeat } as RunRef;
    const { steps, superseded } = await ask({
      type: RECORDS_QUERY[kind as keyof typeof RECORDS_QUERY],
      run: scope,
      tag,
    });
    return {
      outOfOrder: await outOfOrder(ask, series, scope, steps),
      points: [start, start + steps.length],
      superseded: rangesOf(superseded, start),
      shifts: repeat === 'joined' ? shiftsBetween(whole.steps, steps) : [],
    };
  }
  const verdicts = [ofWhole, await judge('joined', 0)];
  let start = 0;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const verdict = await judge(repeat, start);
    verdicts.push(verdict);
    [, start] = verdict.points;
  }
  return verdicts;
}
