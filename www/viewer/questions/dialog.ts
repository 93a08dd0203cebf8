/** A modal dialog that opens when it is added to the page. */
import { css, type CSSResultGroup, html, type TemplateResult } from 'lit';
import { query } from 'lit/decorators.js';
import { Part } from '../ui/context.js';
import { iconButton } from '../ui/icons.js';
import { base } from '../ui/styles.js';

export abstract class DialogElement extends Part {
  static override styles: CSSResultGroup = [
    base,
    css`
      :host {
        display: contents;
      }
      dialog {
        width: var(--width, 520px);
        max-width: calc(100vw - 24px);
        max-height: 84dvh;
        margin-top: min(10dvh, 12vw);
        padding: 12px 16px 16px;
        color: inherit;
        background: var(--surface);
        border: 1px solid var(--border);
        border-radius: var(--radius);
        box-shadow: 0 12px 40px #0004;
      }
      dialog::backdrop {
        background: #0006;
      }
      label.stack {
        display: grid;
        gap: 4px;
      }
      p {
        margin: 0;
      }
      .controls {
        gap: 6px;
      }
    `,
  ];

  @query('dialog') private dialog!: HTMLDialogElement;

  protected abstract heading(): string;
  protected abstract renderBody(): unknown;

  protected readonly close = (): void => this.dialog.close();

  protected override firstUpdated(): void {
    this.dialog.showModal();
  }

  protected override render(): TemplateResult {
    return html`<dialog aria-labelledby="heading" @close=${() => this.context.show()}>
      <div class="stack">
        <div class="row">
          <h2 id="heading" class="grow clip">${this.heading()}</h2>
          ${iconButton('close', 'Close', this.close)}
        </div>
        ${this.renderBody()}
      </div>
    </dialog>`;
  }
}
