/** What the reader of a scalar chart must be told. */
import { count, formatNumber } from '../../base/format.js';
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
  none: 'no band',
};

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
const weightOf = ({ smoothing = 0 }: ScalarData) => formatNumber(smoothing, 4);

/** What an exported figure says in its axis label and caption, and the screen has no other place for. */
export function screenNotes(data: ScalarData): string[] {
  const { x = 'step', smoothing } = data.options;
  const name = xName(x, runsOn(data));
  return [
    ...(x === 'step' && name !== X_NAMES.step ? [`x: ${name}`] : []),
    ...(smoothing === 'auto' && isSmoothed(data) ? [`smoothing ${weightOf(data)}`] : []),
  ];
}

/** How the lines were made, for the caption of an exported figure. */
export function methodNotes(data: ScalarData): string[] {
  const { center, band = 'std' } = data.options;
  const sizes = [...new Set(data.traces.flatMap(({ curve }) => [...(curve.runs ?? [])]))].filter((size) => size > 0);
  const least = Math.min(...sizes);
  const most = Math.max(...sizes);
  return [
    ...(sizes.length > 0
      ? [`Lines: ${center} of ${least < most ? `${least} to ` : ''}${count(most, 'run')}. Bands: ${BAND_NAMES[band]}.`]
      : []),
    ...(isSmoothed(data)
      ? [`Exponential moving average with weight ${weightOf(data)}; faint lines are unsmoothed.`]
      : []),
  ];
}
