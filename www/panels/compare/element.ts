import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { count, formatNumber } from '../../base/format.js';
import { define } from '../../viewer/ui/define.js';
import { Latest } from '../../viewer/ui/latest.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import { base } from '../../viewer/ui/styles.js';
import { analysisStyles, nonNegative } from '../shared/array-panel.js';
import { FilePanel } from '../shared/file-panel.js';
import { type DetailActions, detailStyles, distributionView, worstView } from './detail.js';
import type { Reading } from './layout.js';
import type { ArrayFiles } from './load.js';
import { candidatesTable, headline, outputsTable, overviewStyles } from './overview.js';
import { answersIn, arrayQuestion, questionCard, questionStyles, settingsFor } from './questions.js';
import { candidatesFor, doubtOf, guessLabels, guessRoles, roleFor, type Roles } from './roles.js';
import { findSource, listSources, type Source } from './sources.js';
import type { Comparison, ErrorMetric, OutputDetail, OutputSummary, Standing } from './tasks.js';
import { isPrecision, type Precision, TOLERANCES, toleranceText } from './tolerance.js';

/** The pickers have the rest. */
const MAX_OFFERED = 6;

const ERROR_METRICS: Record<ErrorMetric, string> = {
  meanAbsoluteError: 'Mean absolute',
  meanSquaredError: 'Mean squared',
  maxAbsoluteError: 'Largest absolute',
};

const READINGS: Record<Reading, string> = { outputs: 'an output', samples: 'a sample' };

/** A threshold is on the scale of one output and one metric, and means nothing for another. */
const UNTUNED: PanelState = { threshold: undefined, sample: undefined };

const filesOf = ({ id, title, members }: Source): ArrayFiles => ({ id, title, members });

function select(
  label: string,
  options: [value: string, text: string][],
  current: string,
  pick: (value: string) => void,
) {
  return html`<label>
    <span>${label}</span>
    <select aria-label=${label} @change=${(event: Event) => pick((event.target as HTMLSelectElement).value)}>
      ${options.map(([value, text]) => html`<option value=${value} .selected=${live(value === current)}>${text}</option>`)}
    </select>
  </label>`;
}

/** Checks the outputs of a quantised or ported model against those of the original. */
@define('tensorpane-compare')
export class ComparePanel extends FilePanel<typeof import('./tasks.js')> {
  static override styles = [
    base,
    analysisStyles,
    detailStyles,
    overviewStyles,
    questionStyles,
    css`
      .sources select {
        max-width: 280px;
      }
      .heading {
        align-items: center;
      }
      .heading label {
        margin-inline-start: auto;
      }
      .notice.warning {
        background: color-mix(in srgb, var(--warn) 13%, transparent);
      }
      .offers {
        gap: 6px;
      }
      .pairing {
        max-height: 90px;
        overflow-wrap: anywhere;
      }
      ul {
        max-height: 160px;
        margin: 0;
        padding: 0;
        overflow-wrap: anywhere;
        list-style: none;
      }
      .warnings {
        gap: 6px;
      }
      @container (max-width: 520px) {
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
  private readonly standings = new Latest<Standing[]>(this);
  private sources: Source[] = [];
  private roles: Roles = {};
  private candidates: Source[] = [];
  private labels: Source | undefined;
  /** By path, how many files were open when one came. */
  private readonly arrivals = new Map<string, number>();
  private doubt: ReturnType<typeof doubtOf>;

  private readonly actions: DetailActions = {
    setThreshold: (threshold) => this.change({ output: this.shownOutput, threshold }),
    setSample: (sample) => this.change({ output: this.shownOutput, sample }),
  };

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { state } = this;
    const differs = (...keys: string[]) =>
      changed.has('state') && keys.some((key) => changed.get('state')?.[key] !== state[key]);
    const relisted = changed.has('files') || differs('reading');
    if (relisted) {
      const { size } = this.arrivals;
      for (const { path } of this.files) if (!this.arrivals.has(path)) this.arrivals.set(path, size);
      const reading = state.reading === 'outputs' || state.reading === 'samples' ? state.reading : undefined;
      this.sources = listSources(this.files, reading);
    }
    if (relisted || differs('candidate', 'reference', 'labels')) this.assignRoles();
    this.ask();
  }

  private assignRoles(): void {
    const { sources, state } = this;
    const chosen = { candidate: findSource(sources, state.candidate), reference: findSource(sources, state.reference) };
    this.roles = guessRoles(sources, chosen);
    const { candidate, reference } = this.roles;
    this.labels =
      state.labels === '' ? undefined : (findSource(sources, state.labels) ?? guessLabels(sources, this.roles));
    this.candidates = candidate && reference ? candidatesFor(sources, candidate, reference) : [];
    const isGuessed = !chosen.candidate || !chosen.reference;
    this.doubt = candidate && reference && isGuessed ? doubtOf(candidate, reference) : undefined;
  }

  private ask(): void {
    const { state, candidates, labels } = this;
    const { candidate, reference } = this.roles;
    const common = {
      answers: answersIn(state),
      inOrder: state.inOrder === true,
      metric: this.metric,
      precision: this.precision,
    };
    const view = {
      output: typeof state.output === 'string' ? state.output : undefined,
      threshold: nonNegative(state.threshold),
      sample: nonNegative(state.sample),
    };
    const isReady = candidate && reference && this.doubt !== 'pair';
    const question = isReady && { ...common, reference: filesOf(reference), labels: labels && filesOf(labels) };
    const key = [isReady, reference, labels, JSON.stringify(common)];
    this.comparison.ask([...key, candidate, ...Object.values(view)], async (signal) =>
      question ? this.run(signal, 'compare', { ...question, ...view, candidate: filesOf(candidate) }) : undefined,
    );
    this.standings.ask([...key, ...candidates], async (signal) =>
      question && candidates.length > 1 ? this.run(signal, 'rank', candidates.map(filesOf), question) : [],
    );
  }

  /** Which output a threshold or a sample is for, if there is a choice. */
  private get shownOutput(): string | undefined {
    const { outputs = [], detail } = this.comparison.value ?? {};
    return outputs.length > 1 ? detail?.name : undefined;
  }

  private get metric(): ErrorMetric {
    const metric = String(this.state.metric);
    return Object.hasOwn(ERROR_METRICS, metric) ? (metric as ErrorMetric) : 'meanAbsoluteError';
  }

  private get precision(): Precision | undefined {
    return isPrecision(this.state.precision) ? this.state.precision : undefined;
  }

  /** Both sides are pinned, or one would be guessed afresh and could change under the user. */
  private assign({ candidate, reference }: Roles): void {
    const isSamePair = [candidate, reference].every((side) => Object.values(this.roles).includes(side));
    this.change({
      candidate: candidate?.id,
      reference: reference?.id,
      inOrder: isSamePair ? this.state.inOrder : undefined,
    });
  }

  protected override render(): TemplateResult {
    const { candidate, reference } = this.roles;
    const swap = () => this.assign({ candidate: reference, reference: candidate });
    return html`<div class="stack">
      <div class="controls sources">
        ${this.picker('Candidate', candidate, (candidate) => this.assign({ candidate, reference }))}
        ${this.picker('Reference', reference, (reference) => this.assign({ candidate, reference }))}
        <button aria-label="Swap candidate and reference" ?disabled=${!candidate && !reference} @click=${swap}>
          Swap
        </button>
        ${this.picker('Labels', this.labels, (labels) => this.change({ labels: labels?.id ?? '', inOrder: undefined }))}
        ${this.readingPicker()}
      </div>
      ${this.offers()} ${candidate && reference ? this.body(candidate, reference) : this.missing()}
    </div>`;
  }

  private picker(label: string, current: Source | undefined, pick: (source?: Source) => void): TemplateResult {
    const options = this.sources.map(({ id, title, members }): [string, string] => [
      id,
      members.length > 1 ? `${title} (${count(members.length, 'file')})` : title,
    ]);
    if (label === 'Labels' || !current) options.unshift(['', 'None']);
    return select(label, options, current?.id ?? '', (id) => pick(findSource(this.sources, id)));
  }

  private readingPicker(): TemplateResult | typeof nothing {
    const current = this.roles.reference?.reading ?? this.roles.candidate?.reading;
    const pick = (reading: string) => this.change({ reading, output: undefined, ...UNTUNED });
    return current ? select('Each file is', Object.entries(READINGS), current, pick) : nothing;
  }

  /** Whatever is open but not on show, such as a file that was just dropped. */
  private offers(): TemplateResult | typeof nothing {
    const shown = [...this.candidates, this.roles.candidate, this.roles.reference, this.labels];
    const isWanted = ({ role }: Source) => role === 'model' || (role === 'labels' && this.state.labels !== '');
    const rest = this.sources.filter((source) => isWanted(source) && !shown.includes(source));
    if (rest.length === 0) return nothing;
    const show = (source: Source) => {
      if (source.role === 'labels') return this.change({ labels: source.id, inOrder: undefined });
      const fresh = { labels: undefined, output: undefined, inOrder: undefined, ...UNTUNED };
      this.change({ ...fresh, candidate: undefined, reference: undefined, [roleFor(source)]: source.id });
    };
    const arrival = ({ file }: Source) => this.arrivals.get(file.path)!;
    const offered = rest.toSorted((a, b) => arrival(b) - arrival(a)).slice(0, MAX_OFFERED);
    return html`<div class="controls offers" role="group" aria-label="Also open">
      <span class="muted">Also open</span>
      ${offered.map((source) => html`<button class="offer" @click=${() => show(source)}><span class="clip">${source.title}</span></button>`)}
      ${rest.length > offered.length ? html`<span class="muted">and ${rest.length - offered.length} more</span>` : nothing}
    </div>`;
  }

  private missing(): TemplateResult {
    const { candidate, reference } = this.roles;
    const wanted = candidate
      ? `the original model's outputs, to compare ${candidate.title} with`
      : reference
        ? `the outputs to check against ${reference.title}`
        : 'the outputs of two models';
    return html`<p class="notice" role="status">
      Add ${wanted}: an .npy or .npz file, or a folder with one for each output or sample. Labels are optional, and add
      accuracy.
    </p>`;
  }

  private body(candidate: Source, reference: Source): TemplateResult {
    const choices = html`<div class="controls">
      <button @click=${() => this.assign({ candidate, reference })}>${reference.title} is the original</button>
      <button @click=${() => this.assign({ candidate: reference, reference: candidate })}>
        ${candidate.title} is the original
      </button>
    </div>`;
    if (this.doubt === 'pair') {
      const text = `Do ${reference.title} and ${candidate.title} hold the same output of two models? Their names do not say.`;
      return questionCard(text, true, choices);
    }
    const guess = `The names do not say which model is the original. The figures take ${reference.title} for it.`;
    const pick = (candidate: Source) => {
      this.assign({ candidate, reference });
      this.change({ sample: undefined });
    };
    return html`${this.doubt ? questionCard(guess, false, choices) : nothing}
    ${this.candidates.length > 1 ? candidatesTable(this.candidates, this.standings.value ?? [], candidate, pick) : nothing}
    ${this.results(candidate)}`;
  }

  private results(candidate: Source): TemplateResult {
    const { value, error, pending } = this.comparison;
    if (error) return html`<p class="notice error" role="alert">${error}</p>`;
    if (value?.candidate !== candidate.id) return html`<p class="muted" role="status">Comparing…</p>`;
    const { outputs, skipped, warnings, questions, orderQuestion, detail } = value;
    const isAsking = questions.length > 0 || orderQuestion !== undefined;
    const summary = outputs.find(({ name }) => name === detail?.name);
    return html`<div class="stack" aria-busy=${pending}>
      ${orderQuestion ? this.orderQuestion(orderQuestion) : nothing}
      ${questions.map((question) => arrayQuestion(question, (answer) => this.change(settingsFor(this.state, answer))))}
      ${
        warnings.length
          ? html`<ul class="stack scroll warnings" tabindex="0" aria-label="Warnings">
              ${warnings.map((warning) => html`<li class="notice warning">${warning}</li>`)}
            </ul>`
          : nothing
      }
      ${detail ? this.overview(value, detail) : nothing}
      ${detail || isAsking ? nothing : html`<p class="notice error" role="alert">No output could be paired.</p>`}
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
      ${detail && summary ? this.detail(detail, summary) : nothing}
    </div>`;
  }

  private orderQuestion(text: string): TemplateResult {
    const inOrder = this.state.inOrder === true;
    const toggle = () => this.change({ inOrder: !inOrder || undefined });
    const button = html`<div class="controls">
      <button aria-pressed=${inOrder} @click=${toggle}>Yes, pair them in order</button>
    </div>`;
    return questionCard(text, !inOrder, button);
  }

  private overview(comparison: Comparison, detail: OutputDetail): TemplateResult {
    const { outputs, pairing } = comparison;
    const pickOutput = (output: string) => {
      if (output !== detail.name) this.change({ output, ...UNTUNED });
    };
    const precisions = (Object.keys(TOLERANCES) as Precision[]).map((name): [string, string] => [
      name,
      `${name} (${toleranceText(name)})`,
    ]);
    const pickPrecision = (precision: string) =>
      this.change({ precision: precision || undefined, threshold: undefined });
    return html`<section class="card stack outputs">
      <div class="heading">
        ${headline(comparison)}
        ${select('Tolerance', [['', 'By dtype and name'], ...precisions], this.precision ?? '', pickPrecision)}
      </div>
      ${outputsTable(outputs, detail.name, pickOutput)}
      ${pairing.length ? html`<p class="muted scroll pairing" tabindex="0">${pairing.join(' ')}</p>` : nothing}
    </section>`;
  }

  private detail(detail: OutputDetail, { precision, tolerance }: OutputSummary): TemplateResult {
    const threshold = nonNegative(this.state.threshold) ?? detail.threshold;
    const basis =
      precision === 'exact'
        ? 'The tolerance is an exact match.'
        : `The tolerance for ${precision} is ${toleranceText(precision)} of the reference's typical size, which allows an error below ${formatNumber(tolerance)}.`;
    return html`<section class="card stack">
        <div class="heading">
          <h2>${detail.name}</h2>
          ${select('Error of each sample', Object.entries(ERROR_METRICS), this.metric, (metric) => this.change({ metric, ...UNTUNED }))}
        </div>
        ${distributionView(detail, { threshold, tolerance, basis }, this.actions)}
      </section>
      ${worstView(detail, this.actions)}`;
  }
}
