/** A dialog that enlarges the picture in it. */
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { valueOf } from '../../../ui/context.js';
import { define } from '../../../ui/define.js';
import { iconButton } from '../../../ui/icons.js';
import { base } from '../../../ui/styles.js';
import { Magnifier, MAX_SCALE } from './magnifier.js';

const KEY_FACTOR = 1.5;

@define('tensorpane-lightbox')
export class Lightbox extends LitElement {
  static override styles = [
    base,
    css`
      :host {
        display: contents;
      }
      dialog {
        width: 92vw;
        max-width: none;
        height: 90dvh;
        padding: 0;
        color: inherit;
        background: var(--surface);
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      dialog::backdrop {
        background: #0008;
      }
      .sheet {
        display: flex;
        flex-direction: column;
        height: 100%;
      }
      header {
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto;
        align-items: center;
        padding: 6px 6px 8px 12px;
      }
      ::slotted([slot='caption']) {
        grid-column: 1 / -1;
      }
      .box {
        flex: 1;
        min-height: 0;
        margin: 0 12px 10px;
        overflow: auto;
        scrollbar-width: none;
        background: var(--hover);
        outline-offset: 1px;
        touch-action: none;
        cursor: zoom-in;
        -webkit-user-select: none;
        user-select: none;
      }
      .box.zoomed {
        cursor: grab;
      }
      .box.coarse {
        image-rendering: pixelated;
      }
      .box ::slotted(*) {
        width: calc(var(--scale, 1) * 100%);
        height: calc(var(--scale, 1) * 100%);
      }
      footer {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
      }
      ::slotted([slot='steps']) {
        flex: 1 1 260px;
      }
      footer label {
        padding: 0 12px 8px;
        color: var(--muted);
      }
      @media (pointer: coarse) {
        header button.quiet {
          height: 40px;
          padding: 0 12px;
        }
      }
    `,
  ];

  @property({ attribute: false }) name = '';
  /** The picture's own, in pixels. */
  @property({ attribute: false }) size: [width: number, height: number] = [0, 0];
  /** Goes to the next or the previous picture, if there are others. */
  @property({ attribute: false }) turn: ((by: 1 | -1) => void) | undefined;
  @property({ attribute: false }) closed: () => void = () => undefined;
  @query('dialog') private dialog!: HTMLDialogElement;
  @query('.box') private box!: HTMLElement;
  private magnifier: Magnifier | undefined;
  /** A drag that merely ends outside is no click there. */
  private pressedOutside = false;

  private get scale(): number {
    return this.magnifier?.scale ?? 1;
  }

  /** Whether each of the picture's pixels covers several, and should stay a square. */
  private get isCoarse(): boolean {
    if (!this.magnifier) return false;
    const [width, height] = this.size;
    return this.scale * Math.min(this.box.clientWidth / width, this.box.clientHeight / height) >= 2;
  }

  protected override firstUpdated(): void {
    this.magnifier = new Magnifier(this.box, () => this.requestUpdate());
    if (this.isConnected) this.dialog.showModal();
  }

  protected override updated(): void {
    this.box.classList.toggle('zoomed', this.scale > 1);
    this.box.classList.toggle('coarse', this.isCoarse);
  }

  /** Taken out of the page, as when its run or its card goes, the dialog is no longer modal and does not say so. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.closed();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    // Sliders need the arrows, and so does a zoomed picture, to pan.
    const arrowsTurn = this.scale === 1 && !(event.composedPath()[0] instanceof HTMLInputElement);
    if (key === '+' || key === '=') this.magnifier?.zoom(this.scale * KEY_FACTOR);
    else if (key === '-') this.magnifier?.zoom(this.scale / KEY_FACTOR);
    else if (key === '0') this.magnifier?.zoom(1);
    else if (key === 'ArrowLeft' && arrowsTurn) this.turn?.(-1);
    else if (key === 'ArrowRight' && arrowsTurn) this.turn?.(1);
    else return;
    event.preventDefault();
  }

  private onPress({ target }: PointerEvent): void {
    this.pressedOutside = target === this.dialog;
  }

  private onClick({ target }: MouseEvent): void {
    if (target === this.dialog && this.pressedOutside) this.dialog.close();
  }

  protected override render(): TemplateResult {
    const { turn, scale } = this;
    const slid = (event: Event) => this.magnifier?.zoom(2 ** Number(valueOf(event)));
    return html`<dialog
      aria-label=${this.name}
      @close=${() => this.closed()}
      @keydown=${this.onKey}
      @pointerdown=${this.onPress}
      @click=${this.onClick}
    >
      <div class="sheet">
        <header>
          <h3 class="clip" title=${this.name}>${this.name}</h3>
          <div class="row">
            ${turn ? [iconButton('previous', 'Previous picture', () => turn(-1)), iconButton('next', 'Next picture', () => turn(1))] : nothing}
            ${iconButton('close', 'Close', () => this.dialog.close())}
          </div>
          <slot name="caption"></slot>
        </header>
        <div
          class="box"
          role="group"
          tabindex="0"
          autofocus
          aria-label="Picture. Plus and minus zoom, and 0 resets. Arrow keys pan it, or else go to the other pictures."
          @dragstart=${(event: Event) => event.preventDefault()}
        >
          <slot></slot>
        </div>
        <footer>
          <slot name="steps"></slot>
          <label
            >Zoom
            <input
              type="range"
              max=${Math.log2(MAX_SCALE)}
              step="0.25"
              aria-valuetext="${scale.toFixed(1)} times"
              .value=${live(String(Math.log2(scale)))}
              @input=${slid}
          /></label>
        </footer>
      </div>
    </dialog>`;
  }
}
