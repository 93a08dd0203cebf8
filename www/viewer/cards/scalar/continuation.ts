/** Finds a job that carries on where another ended, by the lines of one chart. */
import type { ScalarData, Trace } from '../../charts/scalar-data.js';
import { roleOf } from '../../model/hparam-roles.js';
import type { Run } from '../../model/runs.js';

/** What a resumed job is told, and the first was not. */
const ABOUT_RESUMING = /resum|restore|init_from|load|ckpt|checkpoint/i;
const MOST_LINES = 200;

function haveSameSettings(a: Run, b: Run): boolean {
  const counts = (key: string) => /setting|seed/.test(roleOf(key)) && !ABOUT_RESUMING.test(key);
  return [...a.hparams].every(([key, value]) => !counts(key) || (b.hparams.get(key) ?? value) === value);
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length += 1;
  return length;
}

/** A checkpoint is from the second half of a job, and the next job's first point comes soon after it. */
function follows({ curve: { x: before } }: Trace, { curve: { x: after } }: Trace): boolean {
  const [first, last] = [before[0], before[before.length - 1]];
  const gap = (last - first) / (before.length - 1);
  return after[0] > (first + last) / 2 && after[0] <= last + 2 * gap && after[after.length - 1] > last;
}

/** Of several that one could continue, it is the one with the most similar name, if there is just one. */
export function continuation({ traces, options }: ScalarData): [earlier: Run, later: Run] | undefined {
  if (options.range || options.x !== 'step' || traces.length > MOST_LINES) return undefined;
  const isWholeRun = ({ curve, runs: [run] }: Trace) => !curve.runs && curve.x.length > 1 && run.spec === run.id;
  const lines = traces.filter((trace) => isWholeRun(trace) && trace.cardTag === traces[0].cardTag);
  for (const later of lines) {
    const [run] = later.runs;
    const likeness = (other: Run) => sharedLength(other.id, run.id);
    const candidates = lines.filter((line) => follows(line, later) && haveSameSettings(line.runs[0], run));
    const [best, next] = candidates.map(({ runs }) => runs[0]).sort((a, b) => likeness(b) - likeness(a));
    if (best && (!next || likeness(best) > likeness(next))) return [best, run];
  }
  return undefined;
}
