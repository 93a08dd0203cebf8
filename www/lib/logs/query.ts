/** Checks a query, and puts it in the form that `src/wasm/query.rs` takes. */
import { failure } from '../errors.js';
import type { CurveOptions, LineSpec, RunSpec } from './types.js';

export function expect(holds: boolean, name: string, value: unknown, expected: string): void {
  if (holds) return;
  const shown =
    typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value as number);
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

export function toQuery(lines: readonly LineSpec[], options: CurveOptions = {}): object {
  const { x = 'step', smoothing = 0, range, pixels, center = 'mean', band = 'std', logX } = options;
  expect(smoothing === 'auto' || (smoothing >= 0 && smoothing < 1), 'smoothing', smoothing, '"auto", or 0 to below 1');
  const ordered = !range || (range.every(Number.isFinite) && range[0] <= range[1] && !(logX && range[0] <= 0));
  expect(ordered, 'range', range, 'two ascending numbers, positive on a log axis');
  if (pixels !== undefined) expectWhole('pixels', pixels, 1, 100_000);
  const source = (run: RunSpec, tag: string) => (typeof run === 'string' ? [run, tag, -1] : [run.run, tag, run.repeat]);
  return {
    lines: lines.map((line) =>
      'runs' in line ? [line.runs.map((run) => source(run, line.tag)), true] : [[source(line.run, line.tag)], false],
    ),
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
