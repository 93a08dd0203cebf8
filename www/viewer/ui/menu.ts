/** A button with a panel of actions and settings. */
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { define } from './define.js';
import { base } from './styles.js';

const WIDTH = 290;
/** The least gap between the panel and the window's sides. */
const EDGE = 8;

export const itemStyles = css`
  .item {
    justify-content: start;
    width: 100%;
    padding: 0 8px;
    text-align: start;
    background: none;
    border: 0;
  }
  .item .muted {
    margin-inline-start: auto;
  }
`;

@define('tensorpane-menu')
export class Menu extends LitElement {
  static override styles = [
    base,
    itemStyles,
    css`
      :host {
        display: inline-flex;
        min-width: 0;
      }
      [popover] {
        inset: auto;
        width: ${WIDTH}px;
        max-width: calc(100vw - 16px);
        margin: 0;
        padding: 6px;
        color: inherit;
        background: var(--surface);
        border: 1px solid var(--border);
        border-radius: var(--radius);
        box-shadow: 0 6px 24px #0003;
      }
      .field {
        display: flex;
        gap: 8px;
        align-items: center;
        min-height: 32px;
        padding: 0 8px;
      }
      .field > span:first-child {
        flex: 1;
        white-space: nowrap;
      }
      .field input[type='text'] {
        width: 76px;
      }
      .field select {
        max-width: 56%;
      }
      p {
        margin: 0;
        padding: 4px 8px;
        color: var(--muted);
        overflow-wrap: anywhere;
      }
      hr {
        margin: 6px -6px;
        border: 0;
        border-top: 1px solid var(--border);
      }
    `,
  ];

  /** The button's name, if its face does not say it. */
  @property() label = '';
  @property({ attribute: false }) face: unknown;
  @property({ type: Boolean }) quiet = false;
  /** Called only while the panel is open. */
  @property({ attribute: false }) content: () => unknown = () => nothing;
  @state() private open = false;
  @query('[popovertarget]') private opener!: HTMLElement;
  @query('[popover]') private panel!: HTMLElement;

  protected override render(): TemplateResult {
    return html`<button
        class=${this.quiet ? 'quiet' : ''}
        popovertarget="panel"
        aria-label=${this.label || nothing}
        title=${this.label || nothing}
      >
        ${this.face}
      </button>
      <div id="panel" popover @beforetoggle=${this.onToggle} @click=${this.onClick}>
        ${this.open ? this.content() : nothing}
      </div>`;
  }

  protected override updated(): void {
    if (!this.open) return;
    const { top, bottom, left, right } = this.getBoundingClientRect();
    const below = innerHeight - bottom - 12;
    const above = top - 12;
    const start = left + WIDTH < innerWidth && !this.quiet ? left : right - WIDTH;
    const down = below > 380 || below > above;
    Object.assign(this.panel.style, {
      left: `${Math.max(EDGE, Math.min(start, innerWidth - WIDTH - EDGE))}px`,
      top: down ? `${bottom + 4}px` : '',
      bottom: down ? '' : `${innerHeight - top + 4}px`,
      maxHeight: `${down ? below : above}px`,
    });
  }

  private onToggle(event: ToggleEvent): void {
    this.open = event.newState === 'open';
  }

  private onClick(event: Event): void {
    if (!this.isConnected || !event.composedPath().some((node) => (node as Element).classList?.contains('closes')))
      return;
    // The item goes away with the panel, and the keyboard should carry on from the button.
    if (this.panel.matches(':focus-within')) this.opener.focus({ preventScroll: true });
    this.panel.togglePopover(false);
  }
}

export function item(label: string, action: () => void, hint = ''): TemplateResult {
  return html`<button class="item closes" @click=${action}>
    <span class="clip">${label}</span> <span class="muted">${hint}</span>
  </button>`;
}
