/** One run's text of one tag, the latest first. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { count } from '../../../base/format.js';
import type { NestedText, Series } from '../../../protocol/data.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { CardElement } from '../shared/card.js';
import { Formatter, proseStyles } from '../shared/prose.js';
import { countRecords, inStepOrder } from '../shared/records.js';
import { stepText } from '../shared/stepper.js';
import { rawStyles, renderRaw, renderText } from './tensor.js';

const PAGE = 5;

@define('tensorpane-text')
export class TextCard extends CardElement<'raw'> {
  static override styles: CSSResultGroup = [
    CardElement.styles,
    proseStyles,
    rawStyles,
    css`
      article {
        padding: 6px 0 8px;
        overflow-wrap: anywhere;
      }
      article + article {
        border-top: 1px solid var(--border);
      }
      small {
        display: block;
      }
    `,
  ];

  private readonly data = new Latest<Series<NestedText[]>>(this);
  private readonly formatter = new Formatter(this);
  @state() private shown = PAGE;

  protected override willUpdate(): void {
    const { backend } = this.context;
    const revision = this.context.revisionOf(this.subject ? [this.subject] : [], [this.card.path]);
    const run = this.specOf();
    this.data.ask([backend, revision, JSON.stringify(run)], (signal) =>
      backend.query({ type: 'text', run, tag: this.card.path }, signal),
    );
    if (!this.isRaw) this.formatter.load();
  }

  private get isRaw(): boolean {
    return this.settings.raw === true;
  }

  protected override renderOffers(): TemplateResult {
    const { isRaw } = this;
    return html`<button
      class="offer"
      title="Show the text exactly as it was logged"
      aria-pressed=${isRaw}
      @click=${() => this.set({ raw: !isRaw || undefined })}
    >
      Raw
    </button>`;
  }

  private showMore(): void {
    this.shown += Math.min(50, this.shown);
  }

  private renderEntries(): unknown {
    const { isRaw } = this;
    const { format } = this.formatter;
    const failure = isRaw ? undefined : this.formatter.failure;
    const draw = isRaw ? renderRaw : format && ((text: NestedText) => renderText(text, format));
    if (!this.data.value || !draw) return nothing;
    const { steps, values, superseded } = this.data.value;
    const all = inStepOrder(this.data.value, this.everyPoint);
    const indices = all.slice(-this.shown).reverse();
    const entry = (i: number) =>
      html`<article class="prose">
        <small class="muted">Step ${stepText(steps[i])}${superseded[i] ? ', superseded' : ''}</small
        >${guard([JSON.stringify(values[i]), isRaw], () => draw(values[i]))}
      </article>`;
    const rest = all.length - indices.length;
    return html`${failure === undefined ? nothing : html`<p class="notice" title=${failure}>The Markdown parser could not be loaded, so this is plain text.</p>`}
    ${indices.map(entry)}
    ${rest > 0 ? html`<button @click=${this.showMore}>Show more of ${count(rest, 'earlier step')}</button>` : nothing}`;
  }

  protected renderBody(): TemplateResult {
    const { value } = this.data;
    return html`<div class="body" tabindex="0" role="group" aria-label="Text of ${this.card.path}">
        ${this.data.error ?? this.renderEntries()}
      </div>
      ${value ? this.renderRestartNotes([{ label: '', counts: countRecords(value) }]) : nothing}`;
  }
}
