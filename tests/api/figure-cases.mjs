// The figures that have golden pictures. Their data comes from formulas, through the real queries.
import { event, value } from '../event-writer.mjs';
import { log, mishaps, range, scalars, sweep } from '../browser/made-logs.mjs';

/** Half an hour off UTC, so that ticks in local time differ from those in UTC. */
export const TIME_ZONE = 'Asia/Kolkata';

/** Stands in for a font. */
export const measure = (text) => 6.5 * text.length;

export const DARK = {
  dark: true,
  surface: 0x1a1e24,
  text: 0xe4e8ee,
  muted: 0x9aa5b5,
  grid: 0x272d36,
  font: 'Helvetica, Arial, sans-serif',
};

export function writeLogs(dir) {
  sweep(dir);
  mishaps(dir);
  log(dir, 'plain', scalars(range(11), { square: (step) => step ** 2 }));
  log(dir, 'plain', scalars([0, 1, 10, 100, 1000], { power: (step) => step ** -2 }), 'events.out.tfevents.2');
  log(dir, 'noisy', scalars(range(120), { loss: (step) => 40 / (step + 20) + ((step * 7) % 5) / 10 }));
  const hourly = range(7, (hour) => 1800 * hour);
  log(dir, 'slow', scalars(hourly, { hours: (step) => step / 1800 }));
  // Step s has a triangular spread about s.
  const buckets = (step) => [1, 2, 3, 2, 1].map((count, i) => [step + 2 * i - 5, step + 2 * i - 3, count]);
  const histograms = range(9, (step) => event(step, step, value.histogram('w', buckets(step))));
  return log(dir, 'weights', histograms);
}

/** From the counts at each threshold, of ten positives. */
function prCurve(tp, fp) {
  const precision = tp.map((hits, i) => hits / Math.max(1, hits + fp[i]));
  const columns = { tp, fp, precision, recall: tp.map((hits) => hits / 10) };
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, Float64Array.from(column)]));
}

/** Each case gives its figure. `ink` and `width` are paper's unless it has its own. */
export function figureCases(logs, { scalarFigure, methodNotes, ridgeFigure, bandFigure, prFigure }) {
  const scalar = (lines, options = {}, { limits = [], lit } = {}) => ({
    async figure(ink) {
      const { curves, ...ranges } = await logs.curves(lines, options);
      const traces = lines.map((line, i) => ({
        label: line.run ?? line.runs[0].split('/')[0],
        color: i,
        dash: 0,
        runs: (line.runs ?? [line.run]).map((spec) => ({ spec })),
        line,
        curve: curves[i],
      }));
      const data = { ...ranges, traces, options };
      const figure = scalarFigure(data, lines[0].tag, limits, ink, ({ label }) => label === lit);
      return { ...figure, notes: [...methodNotes(data), ...figure.notes] };
    },
  });
  const spread = (draw) => ({
    figure: async (ink) => draw(await logs.distribution('weights', 'w', { bins: 18 }), 2, ink),
  });
  const groups = ['lr0.001', 'lr0.01', 'lr0.1'].map((rate) => ({
    runs: range(4, (seed) => `${rate}/seed${seed}`),
    tag: 'val/loss',
  }));
  const banded = { center: 'mean', band: 'std' };
  const classifiers = [
    { label: 'good, step 5', color: 0, lit: false, curve: prCurve([10, 9, 8, 5, 0], [10, 3, 1, 0, 0]) },
    { label: 'poor, step 5', color: 1, lit: false, curve: prCurve([10, 7, 4, 2, 0], [10, 6, 2, 1, 0]) },
  ];
  return {
    line: scalar([{ run: 'plain', tag: 'square' }]),
    smoothed: scalar([{ run: 'noisy', tag: 'loss' }], { smoothing: 0.8 }),
    'group-band': scalar(groups, banded),
    highlighted: scalar(groups, { center: 'median', band: 'minmax' }, { lit: 'lr0.01' }),
    'log-axes': scalar([{ run: 'plain', tag: 'power' }], { logX: true, logY: true }),
    superseded: scalar([{ run: 'resumed', tag: 'restarted' }], { superseded: true }),
    'not-finite': scalar([{ run: 'diverged', tag: 'broken' }]),
    'zoomed-and-clipped': scalar([{ run: 'plain', tag: 'square' }], { range: [2.5, 8.5] }, { limits: [10, 50] }),
    'wall-time': scalar([{ run: 'slow', tag: 'hours' }], { x: 'wall' }),
    'relative-time': scalar([{ run: 'slow', tag: 'hours' }], { x: 'relative' }),
    histogram: spread(ridgeFigure),
    distribution: spread(bandFigure),
    'pr-curve': { figure: (ink) => prFigure(classifiers, ink) },
    dark: { ...spread(ridgeFigure), ink: DARK },
    narrow: { ...scalar(groups, banded), width: 320 },
  };
}
