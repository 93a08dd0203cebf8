/** Showing Markdown. Its parser and sanitiser are large, and most logs have none, so they load on first use. */
import { css, html, LitElement, nothing, type ReactiveControllerHost } from 'lit';
import { property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { base } from '../../ui/styles.js';
import { plainText } from './plain-text.js';

export type Format = (text: string) => Node;

export class Formatter {
  private readonly loaded: Latest<Format>;

  constructor(host: ReactiveControllerHost) {
    this.loaded = new Latest(host);
  }

  /** Call it from `willUpdate`. */
  load(): void {
    this.loaded.ask([], async () => (await import('./markdown.js')).markdown);
  }

  /** Why `format` gives plain text. */
  get failure(): string | undefined {
    return this.loaded.error;
  }

  /** Nothing while it loads. */
  get format(): Format | undefined {
    return this.failure === undefined ? this.loaded.value : plainText;
  }
}

export const proseStyles = css`
  .prose {
    overflow-wrap: anywhere;
  }
  .prose :is(h1, h2, h3, h4, h5, h6, p, ul, ol, table, pre, blockquote) {
    display: revert;
    margin-block: 4px;
  }
  .prose :is(h1, h2) {
    font-size: 14px;
  }
  .prose :is(p, pre) {
    white-space: pre-wrap;
  }
  .prose :is(td, th) {
    padding: 0 8px;
    overflow-wrap: normal;
    border: 1px solid var(--border);
  }
`;

@define('tensorpane-prose')
export class Prose extends LitElement {
  static override styles = [
    base,
    proseStyles,
    css`
      :host {
        display: block;
        overflow-x: auto;
      }
    `,
  ];

  @property({ attribute: false }) text = '';
  private readonly formatter = new Formatter(this);

  protected override willUpdate(): void {
    this.formatter.load();
  }

  protected override render(): unknown {
    const { format } = this.formatter;
    return format ? html`<div class="prose">${guard([this.text], () => format(this.text))}</div>` : nothing;
  }
}
