/** A modal dialog that opens when it is added to the page. */
import { css, type CSSResultGroup, html, type TemplateResult } from 'lit';
import { query } from 'lit/decorators.js';
import { Part } from '../ui/context.js';
import { dialogStyles } from '../ui/dialog-styles.js';
import { iconButton } from '../ui/icons.js';
import { base } from '../ui/styles.js';

export abstract class DialogElement extends Part {
  static override styles: CSSResultGroup = [
    base,
    dialogStyles,
    css`
      dialog {
        max-height: 84dvh;
        padding: 12px 16px 16px;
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
