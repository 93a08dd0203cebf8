/** A button with a panel of actions and settings, and a searchable list for inside it. */
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { valueOf } from './context.js';
import { define } from './define.js';
import { base } from './styles.js';

const itemStyles = css`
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
        width: 290px;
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
      <div
        id="panel"
        popover
        @beforetoggle=${(event: ToggleEvent) => (this.open = event.newState === 'open')}
        @click=${this.onClick}
      >
        ${this.open ? this.content() : nothing}
      </div>`;
  }

  protected override updated(): void {
    if (!this.open) return;
    const { top, bottom, left, right } = this.getBoundingClientRect();
    const [below, above] = [innerHeight - bottom - 12, top - 12];
    const down = below > 380 || below > above;
    Object.assign(this.panel.style, {
      left: `${Math.max(8, Math.min(left + 290 < innerWidth && !this.quiet ? left : right - 290, innerWidth - 298))}px`,
      top: down ? `${bottom + 4}px` : '',
      bottom: down ? '' : `${innerHeight - top + 4}px`,
      maxHeight: `${down ? below : above}px`,
    });
  }

  private onClick(event: Event): void {
    if (this.isConnected && event.composedPath().some((node) => (node as Element).classList?.contains('closes')))
      this.panel.togglePopover(false);
  }
}

export function item(label: string, action: () => void, hint = ''): TemplateResult {
  return html`<button class="item closes" @click=${action}>
    <span class="clip">${label}</span> <span class="muted">${hint}</span>
  </button>`;
}

export function checkbox(label: string, checked: boolean, set: (checked: boolean) => void): TemplateResult {
  return html`<label class="field"
    ><input type="checkbox" .checked=${live(checked)} @change=${() => set(!checked)} />${label}</label
  >`;
}

export function select<Key extends string>(
  label: string,
  value: Key,
  choices: [Key, string][],
  set: (value: Key) => void,
): TemplateResult {
  const options = choices.map(
    ([key, name]) => html`<option value=${key} .selected=${live(key === value)}>${name}</option>`,
  );
  return html`<select aria-label=${label} title=${label} @change=${(event: Event) => set(valueOf(event) as Key)}>
    ${options}
  </select>`;
}

export const choicesOf = <Key extends string>(names: Record<Key, string>) => Object.entries(names) as [Key, string][];

const MAX_OPTIONS = 60;

/** Picks from a list that may be very long. */
@define('tensorpane-picker')
export class Picker extends LitElement {
  static override styles = [
    base,
    itemStyles,
    css`
      input[type='search'] {
        width: calc(100% - 16px);
        margin: 4px 8px;
      }
      .scroll {
        max-height: 182px;
      }
      .item {
        height: 26px;
      }
      .clip {
        direction: rtl;
      }
    `,
  ];

  @property() label = '';
  @property({ attribute: false }) options: readonly string[] = [];
  @property({ attribute: false }) chosen: readonly string[] = [];
  @property({ attribute: false }) pick: (option: string) => void = () => undefined;
  /** Whether a pick closes the menu. */
  @property({ type: Boolean }) single = false;
  @state() private text = '';

  protected override render(): TemplateResult {
    const text = this.text.toLowerCase();
    const matches = this.options.filter((option) => option.toLowerCase().includes(text));
    // What is chosen stays in reach, however long the list.
    const shown = new Set([
      ...matches.slice(0, MAX_OPTIONS),
      ...this.chosen.filter((option) => option.toLowerCase().includes(text)),
    ]);
    const button = (option: string) =>
      html`<button
        class=${this.single ? 'item closes' : 'item'}
        title=${option}
        aria-pressed=${this.chosen.includes(option)}
        @click=${() => this.pick(option)}
      >
        <span class="clip"><bdi>${option}</bdi></span>
      </button>`;
    return html`<input
        type="search"
        aria-label=${this.label}
        placeholder=${this.label}
        @input=${(event: Event) => (this.text = valueOf(event))}
      />
      <div class="scroll" role="group" aria-label=${this.label}>
        ${[...shown].map(button)}
        ${matches.length > MAX_OPTIONS ? html`<div class="item muted">Type to find the rest</div>` : nothing}
      </div>`;
  }
}

export function picker(
  label: string,
  options: readonly string[],
  chosen: readonly string[],
  pick: (option: string) => void,
  single = false,
): TemplateResult {
  return html`<tensorpane-picker
    .label=${label}
    .options=${options}
    .chosen=${chosen}
    .pick=${pick}
    ?single=${single}
  ></tensorpane-picker>`;
}
