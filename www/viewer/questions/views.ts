/** Views under names, and views as files. */
import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { messageOf } from '../../base/errors.js';
import { compactView, defaultView, parseView, viewOfFile } from '../model/view.js';
import type { ViewShelf } from '../ui/context.js';
import { define } from '../ui/define.js';
import { download } from '../ui/download.js';
import { iconButton } from '../ui/icons.js';
import { DialogElement } from './dialog.js';

const MAX_FILE_BYTES = 16 << 20;

@define('tensorpane-views')
export class ViewsDialog extends DialogElement {
  @property({ attribute: false }) shelf: ViewShelf | undefined;
  @state() private error: string | undefined;
  @query('input[type=text]') private nameField?: HTMLInputElement;
  @query('input[type=file]') private fileField!: HTMLInputElement;

  protected heading(): string {
    return 'Saved views';
  }

  private async attempt(work: () => unknown): Promise<void> {
    this.error = undefined;
    try {
      await work();
    } catch (error) {
      this.error = messageOf(error);
    }
    this.requestUpdate();
  }

  private apply(stored: unknown): void {
    const { view, notice } = parseView(stored);
    if (notice) throw new Error(`This view cannot be opened. ${notice}`);
    this.context.change(view);
    this.close();
  }

  private onSave(event: Event): void {
    event.preventDefault();
    const { nameField, shelf } = this;
    if (!nameField) return;
    void this.attempt(() => shelf?.put(nameField.value.trim(), compactView(this.context.view)));
    nameField.value = '';
  }

  private async openFile(): Promise<void> {
    const file = this.fileField.files?.[0];
    this.fileField.value = '';
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is too large to be a view`);
    this.apply(viewOfFile(file.name, await file.text()));
  }

  private saveFile(): void {
    const text = `${JSON.stringify(compactView(this.context.view), null, 2)}\n`;
    download(`${this.nameField?.value.trim() || 'tensorpane'}.view`, 'json', new Blob([text]));
  }

  private renderShelf(shelf: ViewShelf): TemplateResult {
    const row = ({ name, view }: { name: string; view: unknown }) =>
      html`<div class="row">
        <button class="grow" @click=${() => this.attempt(() => this.apply(view))}>
          <span class="clip">${name}</span>
        </button>
        ${iconButton('close', `Forget ${name}`, () => this.attempt(() => shelf.put(name)))}
      </div>`;
    return html`<form class="row" @submit=${this.onSave}>
        <input
          class="grow"
          type="text"
          required
          pattern=".*\\S.*"
          autofocus
          aria-label="Name of the view"
          placeholder="Name this view"
        />
        <button class="primary">Save</button>
      </form>
      ${shelf.list().map(row)}
      <p class="muted">This browser keeps them, and also the last view of these logs.</p>`;
  }

  protected renderBody(): TemplateResult {
    const { shelf, error } = this;
    return html`${shelf ? this.renderShelf(shelf) : nothing}
      ${error ? html`<p class="notice error" role="alert">${error}</p>` : nothing}
      <div class="controls">
        <button @click=${this.saveFile}>Save to a file</button>
        <button @click=${() => this.fileField.click()}>Open a file…</button>
        <span class="grow"></span>
        <button @click=${() => this.apply(defaultView())}>Reset the view</button>
      </div>
      <p class="muted">The command takes such a file too: <code>tensorpane DIR --view FILE</code></p>
      <input type="file" accept=".json" hidden @change=${() => this.attempt(() => this.openFile())} />`;
  }
}
