/** The part of a scalar chart's menu that leads to further questions. */
import { html, nothing, type TemplateResult } from 'lit';
import { count } from '../../../base/format.js';
import { differenceFrom } from '../../model/derived.js';
import { facetingBy, facetKeys } from '../../model/facets.js';
import { literal } from '../../model/patterns.js';
import { hasTag } from '../../model/runs.js';
import { withDerived } from '../../model/derived-view.js';
import type { Context } from '../../ui/context.js';
import { select } from '../../ui/controls.js';
import { item } from '../../ui/menu.js';

const MOST_BASELINES = 200;
const FEWEST_FOR_A_HEAT_MAP = 6;

function chooser(label: string, value: string, choices: [string, string][], set: (key: string) => void): unknown {
  if (choices.length === 0) return nothing;
  const none: [string, string] = ['', value ? 'None' : 'Choose…'];
  return html`<div class="field"><span>${label}</span>${select(label, value, [none, ...choices], set)}</div>`;
}

/** Offers the tags of this one's folder together, if they are as many as layers are. */
function renderFolder({ tags, change }: Context, tag: string): unknown {
  const folder = tag.slice(0, tag.indexOf('/') + 1);
  const size = folder === '' ? 0 : tags.scalars.filter((other) => other.startsWith(folder)).length;
  if (size < FEWEST_FOR_A_HEAT_MAP) return nothing;
  return item(`All ${size} in ${folder} at once`, () => change({ search: `^${literal(folder)}`, searchAs: 'heat' }));
}

export function renderQuestions(context: Context, tag: string, pin: (() => void) | undefined): TemplateResult {
  const { view, tags, runs, drawn, additions, change, show } = context;
  const isDerived = additions.expressions.has(tag);
  const index = tags.indexOf('scalar', tag);
  const holders = runs.filter((run) => run.id === run.name && hasTag(run, index)).slice(0, MOST_BASELINES);
  const baselines =
    isDerived || holders.length < 2 ? [] : holders.map(({ id, label }): [string, string] => [id, label]);
  const subtract = (id: string) => change(withDerived(view, differenceFrom(id, new Map(baselines).get(id) ?? id, tag)));
  const keys = facetKeys(context).map((key): [string, string] => [key, key]);
  const groups = drawn.filter(({ isGroup }) => isGroup).length;
  return html`${item(isDerived ? 'Edit the expression…' : 'Derive a chart…', () => show({ name: 'derive', tag }), isDerived ? '' : 'perplexity, rate')}
    ${pin ? item('Values and causes at a step', pin, 'or click') : nothing}
    ${groups > 1 ? item('Table of scores…', () => show({ name: 'scores', tag }), count(groups, 'group')) : nothing}
    ${renderFolder(context, tag)} ${chooser('Difference from', '', baselines, subtract)}
    ${chooser('A chart for each', view.facetBy, keys, (key) => change(facetingBy(context, view, key)))}
    <hr />`;
}
