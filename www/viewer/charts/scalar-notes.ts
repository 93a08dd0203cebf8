/** What the reader of a scalar chart must be told. */
import { count } from '../../base/format.js';
import type { XAxis } from '../../protocol/data.js';
import { stepNames } from '../model/runs.js';
import type { Glyph } from './figure.js';
import { type Counted, muchSuperseded, outOfOrderNote, supersededNote } from './restart-notes.js';
import type { ScalarData, Trace } from './scalar-data.js';

export const X_NAMES = { step: 'Step', relative: 'Relative time', wall: 'Wall time', index: 'Index' };
export const BAND_NAMES = {
  std: '± standard deviation',
  stderr: '± standard error',
  minmax: 'min–max',
  quartiles: 'quartiles',
  bootstrap: '95% bootstrap interval',
  none: 'no band',
};
export const CENTER_NAMES = { mean: 'mean', median: 'median', iqm: 'interquartile mean' };

export const isInSteps = (x: XAxis): boolean => x === 'step' || (typeof x === 'object' && 'countsSteps' in x);

/** Steps go by the name of their column, where all the runs agree on it. */
export function xName(x: XAxis, runs: Trace['runs']): string {
  if (typeof x !== 'string') return x.tag;
  const names = x === 'step' ? stepNames(runs) : [];
  return names.length === 1 && names[0] !== 'step' ? names[0] : X_NAMES[x];
}

export const runsOn = ({ traces }: ScalarData): Trace['runs'] => traces.flatMap(({ runs }) => runs);

export const countsOf = ({ traces }: ScalarData): Counted[] =>
  traces.map(({ label, curve }) => ({ label, counts: curve.counts }));

/** Whether a group's line rests on fewer than all its runs anywhere. */
export const losesRuns = ({ curve, runs }: Trace): boolean =>
  curve.runs?.some((count) => count > 0 && count < runs.length) === true;

const GLYPH_NOTES: [Glyph, string][] = [
  ['cross', '× NaN'],
  ['up', '▲ +∞'],
  ['down', '▼ −∞'],
  ['above', '∧ clipped above'],
  ['below', '∨ clipped below'],
];

function restartNote(data: ScalarData): string | undefined {
  const lines = countsOf(data);
  const { everyPoint = false } = data.options;
  const hasBranches = data.traces.some(({ curve }) => curve.branches.length > 0);
  const note = everyPoint || muchSuperseded(lines) ? supersededNote(lines, everyPoint) : undefined;
  if (note !== undefined) return hasBranches ? `dotted: ${note}` : note;
  return hasBranches ? 'faint dots: superseded by a restart' : undefined;
}

function mixedStepsNote(data: ScalarData): string | undefined {
  const names = (data.options.x ?? 'step') === 'step' ? stepNames(runsOn(data)) : [];
  return names.length > 1 ? `x differs between runs: ${names.join('; ')}` : undefined;
}

/** For the screen and for an exported figure. */
export function notesOf(data: ScalarData, glyphs: Set<Glyph>): string[] {
  const { traces, options } = data;
  const total = (key: 'nonPositive' | 'unplaced') => traces.reduce((sum, { curve }) => sum + curve[key], 0);
  const missing = typeof options.x === 'object' ? `no ${options.x.tag} at their step` : 'no wall time';
  const isJoined = runsOn(data).some(({ spec }) => typeof spec !== 'string' && spec.repeat === 'joined');
  return [
    restartNote(data),
    outOfOrderNote(countsOf(data)),
    isJoined && 'repeats are joined end to end',
    mixedStepsNote(data),
    total('nonPositive') > 0 && `${count(total('nonPositive'), 'non-positive point')} left out by the log scale`,
    total('unplaced') > 0 && `${count(total('unplaced'), 'point')} left out: ${missing}`,
    GLYPH_NOTES.flatMap(([glyph, note]) => (glyphs.has(glyph) ? note : [])).join(', '),
    traces.some(losesRuns) && 'pale: fewer runs',
  ].filter((note): note is string => Boolean(note));
}

const isSmoothed = ({ traces }: ScalarData) => traces.some(({ curve }) => curve.raw);

/** An automatic weight is any fraction, and is stated to four digits. One that was chosen is stated as it is. */
export const statedWeight = ({ smoothing = 0, options }: ScalarData): number =>
  options.smoothing === 'auto' ? Number(smoothing.toPrecision(4)) : smoothing;

/**
 * What an exported figure says in its axis label and caption, and the screen has no other place for. `toolbarWeight`
 * is the smoothing that a toolbar shows for the chart, if one does.
 */
export function screenNotes(data: ScalarData, toolbarWeight?: number | 'auto'): string[] {
  const { x = 'step', smoothing } = data.options;
  const name = xName(x, runsOn(data));
  const saysWeight = typeof toolbarWeight === 'number' ? smoothing !== toolbarWeight : isSmoothed(data);
  return [
    ...(x === 'step' && name !== X_NAMES.step ? [`x: ${name}`] : []),
    ...(saysWeight ? [`smoothing ${statedWeight(data)}`] : []),
  ];
}

function groupNote({ traces, options }: ScalarData): string | undefined {
  const { center = 'mean', band = 'std', range: [from, to] = [-Infinity, Infinity] } = options;
  const sizesOf = ({ curve: { x, runs } }: Trace) => {
    const inside = runs?.filter((_, i) => x[i] >= from && x[i] <= to);
    const crosses = x[0] < from && x[x.length - 1] > to;
    return [...(inside?.length === 0 && crosses ? (runs ?? []) : (inside ?? []))];
  };
  const sizes = [...new Set(traces.flatMap(sizesOf))].filter((size) => size > 0);
  if (sizes.length === 0) return undefined;
  const least = Math.min(...sizes);
  const most = Math.max(...sizes);
  const lines = `Lines: ${CENTER_NAMES[center]} of ${least < most ? `${least} to ` : ''}${count(most, 'run')}.`;
  return band === 'none' ? lines : `${lines} Bands: ${BAND_NAMES[band]}.`;
}

function smoothingNotes(data: ScalarData): (string | false)[] {
  if (!isSmoothed(data)) return ['No smoothing.'];
  const { traces, options } = data;
  const unchanged = traces.filter(({ curve }) => curve.x.length > 0 && !curve.raw).length;
  return [
    `Exponential moving average with weight ${statedWeight(data)}; faint lines are unsmoothed.`,
    traces.some(({ curve }) => curve.runs) && 'Each run is smoothed before the runs are combined.',
    traces.some(({ margin }) => margin) && 'The margins are smoothed too.',
    options.range !== undefined && "Smoothing starts at each run's first point, whatever part is shown.",
    options.logY === true && traces.some(({ curve }) => curve.nonPositive > 0) && 'Smoothing skips negative values.',
    unchanged > 0 && `Not smoothed, being constant or a single point: ${count(unchanged, 'line')}.`,
  ];
}

/** How the lines were made, for the caption of an exported figure. */
export const methodNotes = (data: ScalarData): string[] =>
  [groupNote(data), ...smoothingNotes(data)].filter((note): note is string => Boolean(note));
