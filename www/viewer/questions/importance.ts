/** The hyperparameters in order of what they explain, and a scatter of the one that is chosen. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, query } from 'lit/decorators.js';
import { count } from '../../base/format.js';
import type { Importance } from '../../protocol/data.js';
import { axisName, metricOf } from '../model/brushes.js';
import { designedKeys } from '../model/facets.js';
import { specOf } from '../model/runs.js';
import { type Context, Part } from '../ui/context.js';
import { select } from '../ui/controls.js';
import { define } from '../ui/define.js';
import { Latest } from '../ui/latest.js';
import { base } from '../ui/styles.js';
import { Viewport } from '../ui/viewport.js';
import { renderScatter, SCATTER_HEIGHT, type Trial } from './scatter.js';

/** A key that shuffled results match more often than this could be chance. */
const SIGNIFICANCE = 0.05;

interface Study extends Importance {
  trials: Trial[];
  /** Runs that have the metric, but no finite result. */
  diverged: number;
}

async function loadStudy(context: Context, target: string, signal: AbortSignal): Promise<Study> {
  const { backend, drawnRuns, tags } = context;
  const { statistic: of = 'last', tag = '' } = metricOf(target) ?? {};
  const lines = drawnRuns.map(({ runs }) => ({ run: specOf(runs[0], tags.indexOf('scalar', tag)), tag }));
  const [importance, scores] = await Promise.all([
    backend.query({ type: 'importance', lines, options: { of, keys: designedKeys(context) } }, signal),
    backend.query({ type: 'scores', lines, options: { of } }, signal),
  ]);
  const all = drawnRuns.map(({ runs: [run], color }, i) => ({ run, color, result: scores[i].value }));
  const trials = all.filter(({ result }) => Number.isFinite(result));
  return { ...importance, trials, diverged: scores.filter(({ runs }) => runs.length > 0).length - trials.length };
}

@define('tensorpane-importance')
export class ImportancePart extends Part {
  static override styles = [
    base,
    css`
      :host {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr));
        gap: 12px 24px;
        margin: 12px 0;
        padding-bottom: 12px;
        border-bottom: 1px solid var(--border);
      }
      .stack {
        gap: 6px;
      }
      p,
      ol {
        margin: 0;
        padding: 0;
        list-style: none;
      }
      li button {
        display: grid;
        grid-template-columns: minmax(0, 1fr) minmax(0, 1.2fr) 140px;
        width: 100%;
        text-align: start;
        border-color: transparent;
      }
      .bar {
        height: 10px;
        background: var(--accent);
        border-radius: 2px;
      }
      .unsure .bar {
        background: var(--muted);
        opacity: 0.5;
      }
      svg {
        display: block;
        width: 100%;
        height: ${SCATTER_HEIGHT}px;
        font-size: 11px;
        fill: var(--muted);
      }
      path {
        stroke: var(--border);
      }
      circle {
        fill: var(--color);
        stroke: var(--surface);
      }
    `,
  ];

  /** A column of the runs table. */
  @property() target = '';
  @query('.plot') private plot?: HTMLElement;
  private readonly room = new Viewport(this, () => this.plot);
  private readonly study = new Latest<Study>(this);

  protected override willUpdate(): void {
    const { context, target } = this;
    const revision = context.revisionOf(context.drawnRuns, [metricOf(target)?.tag ?? '']);
    this.study.ask([context.backend, revision, context.drawnRuns, target], (signal) =>
      loadStudy(context, target, signal),
    );
  }

  private renderRanking({ runs, enough, ranking, diverged }: Study, chosen: string | undefined): TemplateResult {
    const row = ({ key, share, chance }: Importance['ranking'][number]) =>
      html`<li class=${chance > SIGNIFICANCE ? 'unsure' : ''}>
        <button
          aria-pressed=${key === chosen}
          title="${key}: p = ${chance.toFixed(3)}"
          @click=${() => this.context.change({ scatterOf: key })}
        >
          <span class="clip">${key}</span><span class="bar" .style=${`width:${100 * share}%`}></span>
          <span
            >${Math.round(100 * share)}%${chance > SIGNIFICANCE ? html`<span class="muted">, could be chance</span>` : nothing}</span
          >
        </button>
      </li>`;
    const leftOut =
      diverged > 0 ? html`<p class="notice">Left out: ${count(diverged, 'run')} with no finite result.</p>` : nothing;
    if (!enough)
      return html`<p class="notice">Too few runs to tell: ${runs} selected with a result, and it takes 10.</p>
        ${leftOut}`;
    const isUnclear = ranking.every(({ chance }) => chance > SIGNIFICANCE);
    return html`${isUnclear ? html`<p class="notice">None stands out from chance in these ${runs} runs. There may be too few to tell.</p>` : nothing}
      <ol aria-label="Importance">
        ${ranking.map(row)}
      </ol>
      ${leftOut}
      <p class="muted">
        How much of the order of ${runs} selected runs each explains, beyond those above it. Ranks are fitted by least
        squares: a parabola for a number, a mean for each value otherwise. Chance is judged by 999 shuffles, at 5%.
        Interactions are not counted.
      </p>`;
  }

  protected override render(): TemplateResult {
    const { view, change, hparams, link } = this.context;
    const { value, error } = this.study;
    if (!value) return html`<p class=${error ? 'notice error' : 'muted'}>${error ?? 'Working it out…'}</p>`;
    const keys = hparams.filter(({ differs }) => differs).map(({ key }) => key);
    const key = keys.includes(view.scatterOf) ? view.scatterOf : (value.ranking.at(0)?.key ?? keys.at(0));
    const metric = axisName(this.target);
    const choices = keys.map((own): [string, string] => [own, own]);
    const { width } = this.room;
    return html`<div class="stack">
        <h3>Importance</h3>
        ${this.renderRanking(value, key)}
      </div>
      <div class="stack">
        <div class="row">
          <h3>Against</h3>
          ${select('Hyperparameter of the scatter', key ?? '', choices, (scatterOf) => change({ scatterOf }))}
        </div>
        <div class="plot">
          <svg role="img" aria-label="${metric} against ${key ?? 'nothing'}">
            ${key !== undefined && width > 0 ? renderScatter(value.trials, key, metric, width, (runs) => link.highlight(runs)) : nothing}
          </svg>
        </div>
      </div>`;
  }
}
