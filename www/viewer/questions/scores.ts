/** Which group wins, in each facet, and whether that could be noise. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { count, formatNumber } from '../../base/format.js';
import type { Score } from '../../protocol/data.js';
import { CENTER_NAMES } from '../charts/scalar-notes.js';
import { colorStyle } from '../model/colors.js';
import { facetsOf } from '../model/facets.js';
import { narrowed } from '../model/groups.js';
import { hasTag, specOf } from '../model/runs.js';
import { centerOf, withCenter } from '../model/view.js';
import type { Context } from '../ui/context.js';
import { choicesOf, select } from '../ui/controls.js';
import { define } from '../ui/define.js';
import { download } from '../ui/download.js';
import { Latest } from '../ui/latest.js';
import { DialogElement } from './dialog.js';
import {
  intervalText,
  runsIn,
  type ScoreTable,
  toCsv,
  toLatex,
  toMarkdown,
  type Verdict,
  verdictOf,
} from './score-table.js';

const STATISTICS = {
  tail: 'Mean of the last 10% of steps',
  last: 'Last value',
  max: 'Highest value',
  min: 'Lowest value',
};
const CENTERS = { mean: 'Mean of runs', median: 'Median of runs', iqm: 'Interquartile mean of runs' };
const DIRECTIONS = { higher: 'Higher is better', lower: 'Lower is better' };

async function loadTable(context: Context, tag: string, signal: AbortSignal): Promise<ScoreTable> {
  const { backend, view, tags, hparams, listed, selected, drawnRuns } = context;
  const index = tags.indexOf('scalar', tag);
  const groups = narrowed(listed, new Set([...selected].filter((run) => hasTag(run, index))));
  const facets = facetsOf(groups, drawnRuns, hparams, view.facetBy).filter(({ drawn }) => drawn.length > 0);
  const columns = facets.length > 0 ? facets : [{ name: tag, drawn: groups }];
  const options = { of: view.scoreOf, center: centerOf(view) };
  const scored = await Promise.all(
    columns.map(async ({ drawn }) => {
      const lines = drawn.map(({ runs }) => ({ runs: runs.map((run) => specOf(run, index)), tag }));
      const scores = await backend.query({ type: 'scores', lines, options }, signal);
      return new Map(drawn.map(({ fullName }, i) => [fullName, scores[i]]));
    }),
  );
  const method = `${STATISTICS[options.of].toLowerCase()} of each run, and then the ${CENTER_NAMES[options.center]} of the runs`;
  return {
    caption: `${tag}: ${method}, with a 95% bootstrap interval.`,
    columns: columns.map(({ name }) => name),
    rows: groups.map(({ fullName, color }) => ({
      name: fullName,
      color,
      scores: scored.map((scores) => scores.get(fullName)),
    })),
  };
}

function verdictText(verdict: Verdict | undefined): string {
  if (!verdict) return '';
  const { best, rivals, hasFewRuns } = verdict;
  if (hasFewRuns) return 'Too few runs to tell';
  if (rivals.length === 0) return `${best} leads, and no interval overlaps its own`;
  return `Could be noise: overlaps ${rivals.length > 2 ? count(rivals.length, 'other') : rivals.join(' and ')}`;
}

@define('tensorpane-scores')
export class ScoresDialog extends DialogElement {
  static override styles = [
    DialogElement.styles,
    css`
      dialog {
        width: 820px;
      }
      table {
        width: 100%;
      }
      tbody th,
      .best {
        color: inherit;
      }
      .best {
        font-weight: 700;
        background: var(--tint);
      }
      small {
        display: block;
        font-weight: 400;
      }
      tfoot td {
        font-size: 12px;
        text-align: end;
        vertical-align: top;
        border: 0;
      }
      .few {
        color: var(--warn);
      }
    `,
  ];

  @property() tag = '';
  @state() private direction: keyof typeof DIRECTIONS | undefined;
  private readonly table = new Latest<ScoreTable>(this);

  private get isLowerBetter(): boolean {
    return this.direction
      ? this.direction === 'lower'
      : /loss|err|ppl|perplex|regret|cost|\b(r?mse|mae|wer|cer|fid)\b/i.test(this.tag);
  }

  protected heading(): string {
    return `Scores of ${this.tag}`;
  }

  protected override willUpdate(): void {
    const { context, tag } = this;
    const { backend, revision, drawn, view } = context;
    this.table.ask([backend, revision, drawn, tag, view.scoreOf, centerOf(view), view.facetBy], (signal) =>
      loadTable(context, tag, signal),
    );
  }

  private renderTable(table: ScoreTable): TemplateResult {
    const { isLowerBetter, tag } = this;
    const verdicts = table.columns.map((_, i) => verdictOf(table, i, isLowerBetter));
    const cell = (name: string, score: Score | undefined, i: number) => {
      if (!score) return html`<td></td>`;
      const lost = score.runs.length - runsIn(score);
      return html`<td class="number ${verdicts[i]?.best === name ? 'best' : ''}">
        ${formatNumber(score.value, 4)}<small class="muted"
          >${intervalText(score)} · ${count(runsIn(score), 'run')}</small
        >
        ${lost > 0 ? html`<small class="few">${lost} more not finite</small>` : nothing}
      </td>`;
    };
    const row = ({ name, color, scores }: ScoreTable['rows'][number]) =>
      html`<tr>
        <th scope="row"><span class="swatch" .style=${colorStyle(color)}></span> ${name}</th>
        ${scores.map((score, i) => cell(name, score, i))}
      </tr>`;
    const save = (label: string, extension: string, text: () => string) =>
      html`<button @click=${() => download(`${tag}-scores`, extension, new Blob([text()]))}>${label}</button>`;
    return html`<div class="scroll" tabindex="0">
        <table aria-label="Scores">
          <thead>
            <tr>
              <th scope="col">Group</th>
              ${table.columns.map((name) => html`<th scope="col" class="number">${name}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${table.rows.map(row)}
          </tbody>
          <tfoot>
            <tr>
              <td></td>
              ${verdicts.map((verdict) => html`<td>${verdictText(verdict)}</td>`)}
            </tr>
          </tfoot>
        </table>
      </div>
      <p class="muted">${table.caption} With few runs, such intervals tend to be too narrow.</p>
      <div class="controls">
        Download as ${save('CSV', 'csv', () => toCsv(table))}
        ${save('Markdown', 'md', () => toMarkdown(table, isLowerBetter))}
        ${save('LaTeX', 'tex', () => toLatex(table, isLowerBetter))}
      </div>`;
  }

  protected renderBody(): TemplateResult {
    const { view, change } = this.context;
    const { value, error } = this.table;
    const setCenter = (center: keyof typeof CENTERS) => change(withCenter(center));
    return html`<div class="controls">
        ${select('Score of each run', view.scoreOf, choicesOf(STATISTICS), (scoreOf) => change({ scoreOf }))}
        ${select('Score of each group', centerOf(view), choicesOf(CENTERS), setCenter)}
        ${select('Direction', this.isLowerBetter ? 'lower' : 'higher', choicesOf(DIRECTIONS), (direction) => (this.direction = direction))}
      </div>
      ${error ? html`<p class="notice error" role="alert">${error}</p>` : nothing}
      ${value ? this.renderTable(value) : nothing}`;
  }
}
