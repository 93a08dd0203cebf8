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

/** A metric that the run has not logged is no axis. */
function axisOf(run: Run, tag: string, { tags }: Drawn): XAxis {
  const x = axisFor(run.axes, tag);
  if (typeof x === 'string') return x;
  const metric = [x.tag, slashed(x.tag)].find((name) => hasTag(run, tags.indexOf('scalar', name)));
  return metric === undefined || (metric === tag && !COUNTS_STEPS.test(tag)) ? 'step' : { tag: metric };
}

const nameOf = (x: XAxis) => (typeof x === 'string' ? CLOCKS[x] : x.tag);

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
  if (asked.size > 1)
    return { ...STEPS, note: `x: each run's own steps, since they ask for ${[...asked.keys()].join(' and ')}` };

  const [[name, x]] = asked;
  if (typeof x === 'string') return { x, scale: x, note: `x: ${name}` };
  const allHaveIt = lines.every(({ run }) => hasTag(run, model.tags.indexOf('scalar', name)));
  if (COUNTS_STEPS.test(name)) {
    const counter = { tag: name, countsSteps: true };
    return { x: counter, scale: '', note: allHaveIt ? `x: ${name}` : `x: ${name}, or the step in runs without it` };
  }
  if (allHaveIt) return { x, scale: `tag:${name}`, note: `x: ${name}` };
  return { ...STEPS, note: `x: step, since not every run has ${name}` };
}
