/** A tracker's run may say what a tag is to be drawn against, as W&B's `define_metric` does. */
import { axisFor, slashed } from '../../protocol/axes.js';
import type { XAxis } from '../../protocol/data.js';
import type { Model } from './model.js';
import { hasTag, type Run } from './runs.js';

/** What a chart has for x while the toolbar says "Step". */
export interface OwnAxis {
  x: XAxis;
  /** Charts share a zoom and a cursor only if they have the same. Empty for steps. */
  scale: string;
  /** What the reader must be told. */
  note?: string;
}

type Drawn = Pick<Model, 'drawn' | 'tags'>;

export const STEPS: OwnAxis = { x: 'step', scale: '' };

const COUNTS_STEPS = /(^|\/)((global|train|training)_?)?(step|iter|iteration)s?$/i;
const CLOCKS: Record<string, string> = { relative: 'relative time', wall: 'wall time' };

const allHave = (runs: readonly Run[], tag: string, { tags }: Drawn) =>
  runs.every((run) => hasTag(run, tags.indexOf('scalar', tag)));

/** A metric that the run has not logged is no axis. */
const loggedAs = (run: Run, tag: string, model: Drawn) =>
  [tag, slashed(tag)].find((name) => allHave([run], name, model));

function axisOf(run: Run, tag: string, model: Drawn): XAxis {
  const x = axisFor(run.axes, tag);
  if (typeof x === 'string') return x;
  const metric = loggedAs(run, x.tag, model);
  return metric === undefined || (metric === tag && !COUNTS_STEPS.test(tag)) ? 'step' : { tag: metric };
}

const nameOf = (x: XAxis) => (typeof x === 'string' ? CLOCKS[x] : x.tag);

function byCounter(tag: string, runs: readonly Run[], model: Drawn): OwnAxis {
  const x = { tag, countsSteps: true };
  return { x, scale: '', note: allHave(runs, tag, model) ? `x: ${tag}` : `x: ${tag}, or the step in runs without it` };
}

/** A tracker's own steps count calls to log, so a run's counter is what compares with the steps of others. */
function inSteps(runs: readonly Run[], model: Drawn, reason: string): OwnAxis {
  const named = runs.flatMap((run) =>
    run.axes.flatMap(({ x }) => (typeof x === 'string' ? [] : (loggedAs(run, x.tag, model) ?? []))),
  );
  const counters = [...new Set(named)].filter((name) => COUNTS_STEPS.test(name));
  if (counters.length !== 1) return { ...STEPS, note: `x: each run's own steps, since ${reason}` };
  return { ...byCounter(counters[0], runs, model), note: `x: ${counters[0]} or the step, since ${reason}` };
}

/** For a chart of these tags. Its lines are only ever drawn against one thing. */
export function ownAxis(model: Drawn, chartTags: readonly string[]): OwnAxis {
  const drawn = model.drawn.flatMap(({ runs }) => runs);
  if (drawn.every(({ axes }) => axes.length === 0)) return STEPS;
  const lines = chartTags.flatMap((tag) =>
    drawn
      .filter((run) => hasTag(run, model.tags.indexOf('scalar', tag)))
      .map((run) => ({ run, x: axisOf(run, tag, model) })),
  );
  const asked = new Map(lines.filter(({ x }) => x !== 'step').map(({ x }) => [nameOf(x), x]));
  if (asked.size === 0) return STEPS;
  const runs = lines.map(({ run }) => run);
  if (asked.size > 1) return inSteps(runs, model, `the runs ask for ${[...asked.keys()].join(' and ')}`);

  const [[name, x]] = asked;
  if (typeof x === 'string') return { x, scale: x, note: `x: ${name}` };
  if (COUNTS_STEPS.test(name)) return byCounter(name, runs, model);
  if (allHave(runs, name, model)) return { x, scale: `tag:${name}`, note: `x: ${name}` };
  return inSteps(runs, model, `not every run has ${name}`);
}
