/** A searchable list, for inside a menu. */
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { valueOf } from './context.js';
import { define } from './define.js';
import { itemStyles } from './menu.js';
import { base } from './styles.js';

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

  private onInput(event: Event): void {
    this.text = valueOf(event);
  }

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
    return html`<input type="search" aria-label=${this.label} placeholder=${this.label} @input=${this.onInput} />
      <div class="scroll" role="group" aria-label=${this.label}>
        ${repeat(shown, (option) => option, button)}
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
