/** One run's text of one tag, the latest first. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { count } from '../../../base/format.js';
import type { NestedText, Series } from '../../../protocol/data.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { CardElement } from '../shared/card.js';
import { markdown, plainText } from './markdown.js';

const PAGE = 5;
/** A larger table is shown as tab-separated lines. */
const MAX_CELLS = 400;

function renderText(text: NestedText): unknown {
  if (typeof text === 'string') return markdown(text);
  // PyTorch wraps every string in a list.
  if (text.length === 1 && typeof text[0] === 'string') return markdown(text[0]);
  const rows = text.map((row) =>
    typeof row === 'string' ? [row] : row.map((cell) => (typeof cell === 'string' ? cell : JSON.stringify(cell))),
  );
  if (rows.length * (rows[0]?.length ?? 0) > MAX_CELLS) return plainText(rows.map((row) => row.join('\t')).join('\n'));
  const cells = (row: string[]) => row.map((cell) => html`<td>${markdown(cell)}</td>`);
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
  @state() private shown = PAGE;

  protected override willUpdate(): void {
    const { logs, revision } = this.context;
    this.data.ask([logs, revision], () => logs.text(this.subject?.runs[0].name ?? '', this.card.path));
  }

  protected renderBody(): TemplateResult {
    const { steps = [], values = [], superseded = [] } = this.data.value ?? {};
    const indices = Array.from({ length: Math.min(this.shown, values.length) }, (_, back) => values.length - 1 - back);
    const entry = (i: number) =>
      html`<article>
        <small class="muted">Step ${steps[i]}${superseded[i] ? ', superseded' : ''}</small
        >${guard([JSON.stringify(values[i])], () => renderText(values[i]))}
      </article>`;
    const rest = values.length - indices.length;
    return html`<div class="body" tabindex="0" role="group" aria-label="Text of ${this.card.path}">
      ${this.data.error ?? indices.map(entry)}
      ${rest > 0 ? html`<button @click=${() => (this.shown += Math.min(50, this.shown))}>Show more of ${count(rest, 'earlier step')}</button>` : nothing}
    </div>`;
  }
}
