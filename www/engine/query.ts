/** Checks a query, and puts it in the form that src/query/request.rs takes. */
import { failure } from '../base/errors.js';
import type { AnyCurveOptions, ScoreOptions, XAxis } from '../protocol/data.js';
import type { AskedLine, LineRef, RunRef } from '../protocol/queries.js';

export interface Member {
  run: string;
  tag: string;
  scope: 'whole' | 'joined' | { repeat: number };
}

type Selection = { one: Member } | { group: Member[] };

interface CurveQuery {
  lines: Selection[];
  x: (typeof AXES)[number] | { metric: string } | { counter: string };
  smoothing: 'auto' | { weight: number };
  range: { low: number; high: number } | undefined;
  pixels: number | undefined;
  logX: boolean;
  logY: boolean;
  clipOutliers: boolean;
  superseded: boolean;
  everyPoint: boolean;
  raggedEnds: boolean;
  center: AnyCurveOptions['center'];
  band: AnyCurveOptions['band'];
}

const CENTERS = ['mean', 'median', 'iqm'] as const;
const AXES = ['step', 'relative', 'wall', 'index'] as const;

/** The most that the core's type holds. No run has so many, so a later repeat is just as empty. */
const MAX_REPEAT = 2 ** 32 - 1;

export function expect(holds: boolean, name: string, value: unknown, expected: string): void {
  if (holds) return;
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  const shown = isNumber ? String(value) : JSON.stringify(value);
  throw failure('ValueError', 'INVALID_OPTIONS', `${name} is ${shown}; expected ${expected}`);
}

export function expectWhole(name: string, value: number, least: number, most: number): void {
  expect(
    Number.isInteger(value) && value >= least && value <= most,
    name,
    value,
    `a whole number from ${least} to ${most}`,
  );
}

function oneOf<Choice extends string>(name: string, value: Choice, choices: readonly Choice[]): Choice {
  expect(choices.includes(value), name, value, `one of ${choices.join(', ')}`);
  return value;
}

export function toMember(spec: RunRef, tag: string): Member {
  const isRepeat = (repeat: unknown) => repeat === 'joined' || (Number.isInteger(repeat) && Number(repeat) >= 0);
  const valid = typeof spec === 'string' || (typeof spec?.run === 'string' && isRepeat(spec.repeat));
  expect(valid, 'lines: a run', spec, 'a name, or { run, repeat }');
  expect(typeof tag === 'string', 'lines: a tag', tag, 'a name');
  if (typeof spec === 'string') return { run: spec, tag, scope: 'whole' };
  const { run, repeat } = spec;
  return { run, tag, scope: repeat === 'joined' ? repeat : { repeat: Math.min(repeat, MAX_REPEAT) } };
}

/** A member of a group whose series has another tag than the group's. Former runs are asked for so. */
function isRetagged(run: unknown): run is { retagged: RunRef; tag: string } {
  return typeof run === 'object' && run !== null && 'retagged' in run;
}

function toSelection(line: LineRef): Selection {
  const valid = typeof line === 'object' && line !== null && (!('runs' in line) || Array.isArray(line.runs));
  expect(valid, 'lines: an item', line, '{ run, tag } or { runs, tag }');
  const joins = 'joinRepeats' in line && Boolean(line.joinRepeats);
  const member = (run: RunRef, tag: string) =>
    toMember(joins && typeof run === 'string' ? { run, repeat: 'joined' } : run, tag);
  if (!('runs' in line)) return { one: member(line.run, line.tag) };
  return { group: line.runs.map((run) => (isRetagged(run) ? member(run.retagged, run.tag) : member(run, line.tag))) };
}

/** Expressions have become tags by now. */
function toSelections(lines: readonly AskedLine[]): Selection[] {
  expect(Array.isArray(lines), 'lines', lines, 'a list of { run, tag } or { runs, tag }');
  return (lines as LineRef[]).map(toSelection);
}

export function toScoreQuery(lines: readonly AskedLine[], options: ScoreOptions) {
  return {
    lines: toSelections(lines),
    of: oneOf('of', options?.of, ['last', 'min', 'max', 'tail']),
    center: oneOf('center', options.center ?? 'mean', CENTERS),
  };
}

export function toQuery(lines: readonly AskedLine[], options: AnyCurveOptions = {}): CurveQuery {
  const x = (options.x === undefined ? 'step' : options.x) as XAxis;
  const { smoothing = 0, range, pixels, center = 'mean', band = 'std', logX } = options;
  expect(typeof x === 'string' || typeof x?.tag === 'string', 'x', x, 'a name of an axis, or { tag }');
  const weight = Number.isFinite(smoothing) && Number(smoothing) >= 0 && Number(smoothing) < 1;
  expect(weight || smoothing === 'auto', 'smoothing', smoothing, '"auto", or 0 to below 1');
  const ordered =
    !range || (range.length === 2 && range.every(Number.isFinite) && range[0] <= range[1] && !(logX && range[0] <= 0));
  expect(ordered, 'range', range, 'two ascending numbers, positive on a log axis');
  if (pixels !== undefined) expectWhole('pixels', pixels, 1, 100_000);
  return {
    lines: toSelections(lines),
    x: typeof x === 'string' ? oneOf('x', x, AXES) : 'countsSteps' in x ? { counter: x.tag } : { metric: x.tag },
    smoothing: smoothing === 'auto' ? smoothing : { weight: smoothing },
    range: range ? { low: range[0], high: range[1] } : undefined,
    pixels,
    logX: Boolean(logX),
    logY: Boolean(options.logY),
    clipOutliers: Boolean(options.clipOutliers),
    superseded: Boolean(options.superseded),
    everyPoint: Boolean(options.everyPoint),
    raggedEnds: Boolean(options.raggedEnds),
    center: oneOf('center', center, CENTERS),
    band: oneOf('band', band, ['std', 'stderr', 'minmax', 'quartiles', 'none', 'bootstrap'] as const),
  };
}
