/** One run's text of one tag, the latest first. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { count } from '../../../base/format.js';
import type { NestedText, Series } from '../../../protocol/data.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { CardElement } from '../shared/card.js';
import { countRecords, inStepOrder } from '../shared/records.js';
import { plainText } from './plain-text.js';

const PAGE = 5;
/** A larger table is shown as tab-separated lines. */
const MAX_CELLS = 400;

type Formatter = (text: string) => Node;

function renderText(text: NestedText, format: Formatter): unknown {
  if (typeof text === 'string') return format(text);
  // PyTorch wraps every string in a list.
  if (text.length === 1 && typeof text[0] === 'string') return format(text[0]);
  const rows = text.map((row) =>
    typeof row === 'string' ? [row] : row.map((cell) => (typeof cell === 'string' ? cell : JSON.stringify(cell))),
  );
  if (rows.length * (rows[0]?.length ?? 0) > MAX_CELLS) return plainText(rows.map((row) => row.join('\t')).join('\n'));
  const cells = (row: string[]) => row.map((cell) => html`<td>${format(cell)}</td>`);
  return html`<table>
    ${rows.map(
      (row) =>
        html`<tr>
          ${cells(row)}
        </tr>`,
    )}
  </table>`;
}

@define('tensorpane-text')
export class TextCard extends CardElement {
  static override styles: CSSResultGroup = [
    CardElement.styles,
    css`
      article {
        padding: 6px 0 8px;
        overflow-wrap: anywhere;
      }
      article + article {
        border-top: 1px solid var(--border);
      }
      article :is(h1, h2, h3, h4, p, ul, ol, table, pre, blockquote) {
        display: revert;
        margin-block: 4px;
      }
      article :is(h1, h2) {
        font-size: 14px;
      }
      p,
      pre {
        white-space: pre-wrap;
      }
      td,
      th {
        padding: 0 8px;
        overflow-wrap: normal;
        border: 1px solid var(--border);
      }
      small {
        display: block;
      }
    `,
  ];

  private readonly data = new Latest<Series<NestedText[]>>(this);
  /** The Markdown parser is large, and most logs have no text, so it loads with the first card. */
  private readonly formatter = new Latest<Formatter>(this);
  @state() private shown = PAGE;

  protected override willUpdate(): void {
    const { backend, revision } = this.context;
    const run = this.specOf();
    this.data.ask([backend, revision, JSON.stringify(run)], (signal) =>
      backend.query({ type: 'text', run, tag: this.card.path }, signal),
    );
    this.formatter.ask([], async () => (await import('./markdown.js')).markdown);
  }

  private showMore(): void {
    this.shown += Math.min(50, this.shown);
  }

  private renderEntries(): unknown {
    const failure = this.formatter.error;
    const format = failure === undefined ? this.formatter.value : plainText;
    if (!this.data.value || !format) return nothing;
    const { steps, values, superseded } = this.data.value;
    const all = inStepOrder(this.data.value, this.everyPoint);
    const indices = all.slice(-this.shown).reverse();
    const entry = (i: number) =>
      html`<article>
        <small class="muted">Step ${steps[i]}${superseded[i] ? ', superseded' : ''}</small
        >${guard([JSON.stringify(values[i])], () => renderText(values[i], format))}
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
