import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { count, formatNumber } from '../../base/format.js';
import { define } from '../../viewer/ui/define.js';
import { Latest } from '../../viewer/ui/latest.js';
import { base } from '../../viewer/ui/styles.js';
import { analysisStyles, nonNegative, pickableRows } from '../shared/array-panel.js';
import { FilePanel } from '../shared/file-panel.js';
import { type DetailActions, detailStyles, distributionView, formatShare, worstView } from './detail.js';
import type { OutputSummary } from './pair.js';
import { type Choice, guessLabels, guessRoles, listChoices, type Roles } from './sources.js';
import type { Comparison, ErrorMetric, OutputDetail } from './tasks.js';

const ERROR_METRICS: Record<ErrorMetric, string> = {
  meanAbsoluteError: 'Mean absolute',
  meanSquaredError: 'Mean squared',
  maxAbsoluteError: 'Largest absolute',
};

const COLUMNS: [heading: string, meaning: string, text: (output: OutputSummary) => string][] = [
  ['Mean abs.', 'Mean absolute error', ({ metrics }) => formatNumber(metrics.meanAbsoluteError, 4)],
  ['Max abs.', 'Largest absolute error', ({ metrics }) => formatNumber(metrics.maxAbsoluteError, 4)],
  ['MSE', 'Mean squared error', ({ metrics }) => formatNumber(metrics.meanSquaredError, 4)],
  ['Bias', 'Mean of candidate minus reference', ({ metrics }) => formatNumber(metrics.meanFloat, 4)],
  ['Cosine', 'Cosine similarity', ({ metrics }) => formatNumber(metrics.cosineSimilarity, 6)],
  ['SQNR', 'Signal to quantisation noise ratio', ({ metrics }) => `${formatNumber(metrics.sqnrDb, 4)} dB`],
  [
    'Same top-1',
    'Share of rows, along the last axis, with the same largest position',
    ({ metrics, shape }) => (shape.length > 1 && shape.at(-1)! > 1 ? formatShare(metrics.top1Agreement) : '–'),
  ],
];

/** Checks the outputs of a quantised or ported model against those of the original. */
@define('tensorpane-compare')
export class ComparePanel extends FilePanel<typeof import('./tasks.js')> {
  static override styles = [
    base,
    analysisStyles,
    detailStyles,
    css`
      .sources select {
        max-width: 280px;
      }
      .outputs td {
        white-space: nowrap;
      }
      .outputs button {
        max-width: 280px;
        text-align: start;
        white-space: normal;
        overflow-wrap: break-word;
      }
      .outputs .scroll {
        max-height: 320px;
      }
      .identical {
        color: var(--good);
      }
      .heading label {
        margin-inline-start: auto;
      }
      ul {
        max-height: 160px;
        margin: 0;
        padding: 0;
        overflow-wrap: anywhere;
        list-style: none;
      }
      @container (max-width: 520px) {
        .shape {
          display: none;
        }
        .sources label {
          width: 100%;
        }
        .sources label > span {
          width: 68px;
        }
        .sources select {
          flex: 1;
          max-width: none;
        }
        .heading label {
          margin: 0;
        }
      }
    `,
  ];

  private readonly comparison = new Latest<Comparison | undefined>(this);
  private choices: Choice[] = [];
  private roles: Roles = {};
  private labels: Choice | undefined;

  private readonly actions: DetailActions = {
    setThreshold: (threshold) => this.change({ threshold }),
    setSample: (sample) => this.change({ sample }),
  };

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { state } = this;
    const before = changed.get('state');
    if (changed.has('files')) this.choices = listChoices(this.files);
    const chosen = (role: string) => this.choices.find(({ id }) => id === state[role]);
    const reassigned =
      changed.has('state') && ['candidate', 'reference', 'labels'].some((role) => before?.[role] !== state[role]);
    if (changed.has('files') || reassigned) {
      const roles = { candidate: chosen('candidate'), reference: chosen('reference') };
      this.roles = guessRoles(this.choices, roles);
      this.labels = state.labels === '' ? undefined : (chosen('labels') ?? guessLabels(this.choices, this.roles));
    }

    const { candidate, reference } = this.roles;
    const settings = {
      labels: this.labels,
      output: typeof state.output === 'string' ? state.output : undefined,
      metric: this.metric,
      threshold: nonNegative(state.threshold),
      sample: nonNegative(state.sample),
    };
    this.comparison.ask([candidate, reference, ...Object.values(settings)], async (signal) =>
      candidate && reference ? this.run(signal, 'compare', { candidate, reference, ...settings }) : undefined,
    );
  }

  private get metric(): ErrorMetric {
    const metric = String(this.state.metric);
    return Object.hasOwn(ERROR_METRICS, metric) ? (metric as ErrorMetric) : 'meanAbsoluteError';
  }

  protected override render(): TemplateResult {
    const { candidate, reference } = this.roles;
    const swap = () => this.change({ candidate: reference?.id, reference: candidate?.id });
    return html`<div class="stack">
      <div class="controls sources">
        ${this.picker('Candidate', 'candidate', candidate)} ${this.picker('Reference', 'reference', reference)}
        ${this.picker('Labels', 'labels', this.labels)}
        <button aria-label="Swap candidate and reference" ?disabled=${!candidate && !reference} @click=${swap}>
          Swap
        </button>
      </div>
      ${candidate && reference ? this.results() : this.missing()}
    </div>`;
  }

  private picker(title: string, role: 'candidate' | 'reference' | 'labels', current?: Choice): TemplateResult {
    // The other side is pinned too, or it would be guessed afresh and could change under the user.
    const pinned =
      role === 'labels' ? {} : { candidate: this.roles.candidate?.id, reference: this.roles.reference?.id };
    const pick = (event: Event) => this.change({ ...pinned, [role]: (event.target as HTMLSelectElement).value });
    const option = (value: string, text: string) =>
      html`<option value=${value} .selected=${live(value === (current?.id ?? ''))}>${text}</option>`;
    return html`<label>
      <span>${title}</span>
      <select aria-label=${title} title=${current?.id ?? nothing} @change=${pick}>
        ${role === 'labels' || !current ? option('', 'None') : nothing}
        ${this.choices.map(({ id, paths, isFolder }) => option(id, isFolder ? `${id} (${count(paths.length, 'sample')})` : id))}
      </select>
    </label>`;
  }

  private missing(): TemplateResult {
    const { candidate, reference } = this.roles;
    const wanted = candidate
      ? `the original model's outputs, to compare ${candidate.id} with`
      : reference
        ? `the outputs to check against ${reference.id}`
        : 'the outputs of two models';
    return html`<p class="notice" role="status">
      Add ${wanted}: an .npy or .npz file, or a folder with one for each sample. Labels are optional, and add accuracy.
    </p>`;
  }

  private results(): TemplateResult {
    const { value, error, pending } = this.comparison;
    if (error) return html`<p class="notice error" role="alert">${error}</p>`;
    if (!value) return html`<p class="muted" role="status">Comparing…</p>`;
    const { outputs, skipped, notes, detail } = value;
    return html`<div class="stack" aria-busy=${pending}>
      ${notes.map((note) => html`<p class="notice">${note}</p>`)}
      ${detail ? this.overview(outputs, detail) : html`<p class="notice error" role="alert">No output could be paired.</p>`}
      ${
        skipped.length
          ? html`<section class="card stack">
              <h3>Not compared</h3>
              <ul class="scroll" tabindex="0" aria-label="Not compared">
                ${skipped.map(({ name, reason }) => html`<li>${name} <span class="muted">· ${reason}</span></li>`)}
              </ul>
            </section>`
          : nothing
      }
      ${detail ? this.detail(detail) : nothing}
    </div>`;
  }

  private overview(outputs: readonly OutputSummary[], detail: OutputDetail): TemplateResult {
    const labelled = outputs.some((output) => output.accuracy);
    const rows = outputs.map((output) => {
      const { name, shape, dtypes, metrics, accuracy } = output;
      const picked = name === detail.name;
      return {
        name,
        label: `Output ${name}`,
        picked,
        pick: () => {
          if (!picked) this.change({ output: name, threshold: undefined, sample: undefined });
        },
        cells: html`<td class="muted shape">
            ${shape.join(' × ') || 'scalar'} · ${[...new Set(dtypes)].join(' against ')}
            ${metrics.equality === 0 ? html`· <span class="identical">identical</span>` : nothing}
          </td>
          ${COLUMNS.map(([, , text]) => html`<td class="number">${text(output)}</td>`)}
          ${labelled ? html`<td class="number">${accuracy ? accuracyText(accuracy) : '–'}</td>` : nothing}`,
      };
    });
    return html`<section class="card outputs">
      <div class="scroll">
        <table aria-label="Outputs">
          <thead>
            <tr>
              <th>Output</th>
              <th class="shape">Shape</th>
              ${COLUMNS.map(([heading, meaning]) => html`<th class="number" title=${meaning}>${heading}</th>`)}
              ${labelled ? html`<th class="number" title="Top-1 accuracy on the labels">Accuracy</th>` : nothing}
            </tr>
          </thead>
          ${pickableRows(rows)}
        </table>
      </div>
    </section>`;
  }

  private detail(detail: OutputDetail): TemplateResult {
    // A threshold is on the scale of one metric, and means nothing for another.
    const pickMetric = (event: Event) =>
      this.change({ metric: (event.target as HTMLSelectElement).value, threshold: undefined, sample: undefined });
    return html`<section class="card stack">
        <div class="heading">
          <h2>${detail.name}</h2>
          <label>
            <span>Error of each sample</span>
            <select aria-label="Error of each sample" @change=${pickMetric}>
              ${Object.entries(ERROR_METRICS).map(
                ([value, text]) =>
                  html`<option value=${value} .selected=${live(value === this.metric)}>${text}</option>`,
              )}
            </select>
          </label>
        </div>
        ${distributionView(detail, nonNegative(this.state.threshold) ?? detail.threshold, this.actions)}
      </section>
      ${worstView(detail, this.actions)}`;
  }
}

function accuracyText([candidate, reference]: [number, number]): TemplateResult {
  return html`${formatShare(candidate)} <span class="muted">against ${formatShare(reference)}</span>`;
}
