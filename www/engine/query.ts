/** Checks a query, and puts it in the form that `src/wasm/query.rs` takes. */
import { failure } from '../base/errors.js';
import type { CurveOptions, LineSpec, RunSpec } from '../protocol/data.js';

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

function oneOf(name: string, value: string, choices: string[]): string {
  expect(choices.includes(value), name, value, `one of ${choices.join(', ')}`);
  return value;
}

function toSource(spec: RunSpec, tag: string): [run: string, tag: string, repeat: number] {
  const { run, repeat } = typeof spec === 'string' ? { run: spec, repeat: -1 } : (spec ?? {});
  const valid = typeof spec === 'string' || (typeof run === 'string' && Number.isInteger(repeat) && repeat >= 0);
  expect(valid, 'lines: a run', spec, 'a name, or { run, repeat }');
  expect(typeof tag === 'string', 'lines: a tag', tag, 'a name');
  return [run, tag, repeat];
}

function toLine(line: LineSpec): unknown[] {
  const valid = typeof line === 'object' && line !== null && (!('runs' in line) || Array.isArray(line.runs));
  expect(valid, 'lines: an item', line, '{ run, tag } or { runs, tag }');
  const runs = 'runs' in line ? line.runs : [line.run];
  return [runs.map((run) => toSource(run, line.tag)), 'runs' in line];
}

export function toQuery(lines: readonly LineSpec[], options: CurveOptions = {}): object {
  const { x = 'step', smoothing = 0, range, pixels, center = 'mean', band = 'std', logX } = options;
  expect(Array.isArray(lines), 'lines', lines, 'a list of { run, tag } or { runs, tag }');
  expect(typeof x === 'string' || typeof x?.tag === 'string', 'x', x, 'a name of an axis, or { tag }');
  const weight = Number.isFinite(smoothing) && Number(smoothing) >= 0 && Number(smoothing) < 1;
  expect(weight || smoothing === 'auto', 'smoothing', smoothing, '"auto", or 0 to below 1');
  const ordered =
    !range || (range.length === 2 && range.every(Number.isFinite) && range[0] <= range[1] && !(logX && range[0] <= 0));
  expect(ordered, 'range', range, 'two ascending numbers, positive on a log axis');
  if (pixels !== undefined) expectWhole('pixels', pixels, 1, 100_000);
  return {
    lines: lines.map(toLine),
    x: typeof x === 'string' ? oneOf('x', x, ['step', 'relative', 'wall', 'index']) : 'metric',
    xTag: typeof x === 'string' ? '' : x.tag,
    smoothing: smoothing === 'auto' ? -1 : smoothing,
    range,
    pixels: pixels ?? 0,
    logX: Boolean(logX),
    logY: Boolean(options.logY),
    clipOutliers: Boolean(options.clipOutliers),
    superseded: Boolean(options.superseded),
    median: oneOf('center', center, ['mean', 'median']) === 'median',
    band: oneOf('band', band, ['std', 'stderr', 'minmax', 'quartiles', 'none']),
  };
}
