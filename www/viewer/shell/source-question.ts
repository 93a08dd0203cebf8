/** Asks whether what was just chosen is an open source again, where its files do not tell. */
import { css, html, type LitElement, nothing, type ReactiveController } from 'lit';
import { nameAll, quoted } from './source-words.js';

export const questionStyles = css`
  .question {
    width: min(440px, 100vw - 32px);
    padding: 20px;
    color: inherit;
    overflow-wrap: anywhere;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    box-shadow: 0 6px 24px #0003;
  }
  .question::backdrop {
    background: #0005;
  }
  .question p {
    margin: 0;
  }
  .question .controls {
    gap: 8px;
    justify-content: end;
    margin-top: 4px;
  }
`;

export class SourceQuestion implements ReactiveController {
  private asked: { names: string[]; resolve(isUpdate: boolean): void } | undefined;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  /** Resolves to whether these sources are to be updated. */
  ask(names: string[]): Promise<boolean> {
    this.host.requestUpdate();
    return new Promise((resolve) => (this.asked = { names, resolve }));
  }

  /** Does nothing if no question is open. */
  answer(isUpdate: boolean): void {
    if (!this.asked) return;
    this.asked.resolve(isUpdate);
    this.asked = undefined;
    this.dialog?.close();
    this.host.requestUpdate();
  }

  private get dialog(): HTMLDialogElement | null {
    return this.host.renderRoot.querySelector('dialog.question');
  }

  hostUpdated(): void {
    const { dialog } = this;
    if (dialog?.isConnected && !dialog.open) dialog.showModal();
  }

  render(): unknown {
    if (!this.asked) return nothing;
    const { names } = this.asked;
    const all = nameAll(names.map(quoted));
    const heading = names.length === 1 ? `Is this the same ${all} again?` : `Are these the same ${all} again?`;
    return html`<dialog
      class="question"
      aria-labelledby="question"
      aria-describedby="doubt"
      @cancel=${() => this.answer(false)}
    >
      <div class="stack">
        <h2 id="question">${heading}</h2>
        <p id="doubt" class="muted">
          What you chose has the name of what is open, but some files differ, and the browser does not say where they
          are from. Updating shows the new files in place of the earlier ones.
        </p>
        <div class="controls">
          <button @click=${() => this.answer(true)}>Update</button>
          <button class="primary" autofocus @click=${() => this.answer(false)}>Keep both</button>
        </div>
      </div>
    </dialog>`;
  }
}
