/** Shows what a report will hold, what it will leave out and how large it is, before it is saved. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { groupBy } from '../../../base/collections.js';
import { count, formatBytes } from '../../../base/format.js';
import { dirName } from '../../../base/paths.js';
import { DEFAULT_MEDIA_MIB } from '../../../export/report-plan.js';
import { firstNames, type SummaryLine } from '../../../export/report-summary.js';
import type { Attachment } from '../../../protocol/state.js';
import { valueOf } from '../../ui/context.js';
import { select } from '../../ui/controls.js';
import { define } from '../../ui/define.js';
import { dialogStyles } from '../../ui/dialog-styles.js';
import { download } from '../../ui/download.js';
import { SteadyElement } from '../../ui/steady.js';
import { base } from '../../ui/styles.js';
import { Draft, type ReportRequest } from './draft.js';

const MEDIA = [0, DEFAULT_MEDIA_MIB, 250].map((size): [string, string] => [
  String(size),
  size ? `Up to ${size} MiB` : 'Leave out',
]);
/** With more files than this, they are chosen by the folder. */
const MAX_SINGLE_FILES = 12;
const MAX_LISTED_NAMES = 1000;

function renderLine({ what, names }: SummaryLine): TemplateResult {
  if (names.length === 0) return html`<li class="line">${what}</li>`;
  return html`<li>
    <details>
      <summary class="line">${what} <span class="muted clip">${names.slice(0, 20).join(', ')}</span></summary>
      <p class="names muted">${firstNames(names, MAX_LISTED_NAMES)}</p>
    </details>
  </li>`;
}

function renderLines(heading: string, lines: SummaryLine[]): TemplateResult {
  return html`<section aria-label=${heading}>
    <h3>${heading}</h3>
    <ul>
      ${lines.length > 0 ? lines.map(renderLine) : html`<li class="line muted">Nothing</li>`}
    </ul>
  </section>`;
}

function renderFiles(draft: Draft): TemplateResult {
  const { loose, chosen } = draft;
  const keyOf = ({ path }: Attachment) => (loose.length > MAX_SINGLE_FILES ? dirName(path) : path);
  function renderChoice([key, files]: [string, Attachment[]]): TemplateResult {
    const paths = new Set(files.map(({ path }) => path));
    const isChosen = files.every(({ path }) => chosen.has(path));
    const toggle = () => {
      const others = [...chosen].filter((path) => !paths.has(path));
      draft.change({ chosen: new Set(isChosen ? others : [...others, ...paths]) });
    };
    const name = files.length === 1 ? files[0].path : `${count(files.length, 'file')} in ${key || '.'}/`;
    return html`<label class="line" title=${name}>
      <input type="checkbox" .checked=${live(isChosen)} @change=${toggle} />
      <span class="grow clip">${name}</span>
      <span class="muted">${formatBytes(files.reduce((sum, { size }) => sum + size, 0))}</span>
    </label>`;
  }
  return html`<section role="group" aria-labelledby="files">
    <h3 id="files">Also include <span class="muted hint">files that are not one run's own</span></h3>
    ${Array.from(groupBy(loose, keyOf), renderChoice)}
  </section>`;
}

/** It opens when it is added to the page, and removes itself when it closes. */
@define('tensorpane-report-dialog')
export class ReportDialog extends SteadyElement {
  static override styles = [
    base,
    dialogStyles,
    css`
      dialog {
        max-height: none;
        padding: 0;
      }
      form {
        display: flex;
        flex-direction: column;
        max-height: 84dvh;
      }
      h2,
      footer {
        padding: 14px 16px;
      }
      .stack {
        gap: 14px;
        padding: 1px 16px 16px;
      }
      footer {
        gap: 8px;
        border-top: 1px solid var(--border);
      }
      h3 {
        margin-bottom: 2px;
      }
      .hint {
        font-weight: 400;
      }
      ul {
        margin: 0;
        padding: 0;
        list-style: none;
      }
      .line {
        display: flex;
        gap: 8px;
        align-items: center;
        min-height: 26px;
        white-space: nowrap;
      }
      summary {
        cursor: pointer;
      }
      summary::after {
        flex: none;
        width: 6px;
        height: 6px;
        margin-inline: auto 4px;
        color: var(--muted);
        content: '';
        border: solid;
        border-width: 0 1.4px 1.4px 0;
        rotate: 45deg;
      }
      [open] > summary::after {
        rotate: 225deg;
      }
      details[open] .clip {
        display: none;
      }
      .names {
        margin: 0 0 6px;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false }) request!: ReportRequest;
  @query('dialog') private dialog!: HTMLDialogElement;
  private draft!: Draft;
  /** The user pressed Save before the report was made. */
  private isWanted = false;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.draft?.abandon();
  }

  protected override willUpdate(): void {
    this.draft ??= new Draft(this.request, () => this.onDraft());
  }

  protected override firstUpdated(): void {
    this.dialog.showModal();
  }

  private onDraft(): void {
    if (this.draft.error) this.isWanted = false;
    if (this.isWanted) this.save();
    this.requestUpdate();
  }

  private save(): void {
    const { file, title } = this.draft;
    this.isWanted = !file;
    if (!file) return this.requestUpdate();
    download(`${title}-report`, 'html', file);
    this.dialog.close();
  }

  private onSubmit(event: Event): void {
    event.preventDefault();
    this.save();
  }

  private onTitle(event: Event): void {
    this.draft.title = valueOf(event);
    this.requestUpdate();
  }

  private get status(): string {
    const { file, error } = this.draft;
    if (file) return `One HTML file of ${formatBytes(file.size)}`;
    if (error) return '';
    return this.isWanted ? 'Saving when it is ready…' : 'Working out the size…';
  }

  protected override render(): TemplateResult {
    const { draft } = this;
    const { summary, error } = draft;
    const setMedia = (size: string) => draft.change({ mediaMib: Number(size) });
    const media = html`<div class="line">
      <span class="grow">Images, audio and arrays</span>
      ${select('Images, audio and arrays', String(draft.mediaMib), MEDIA, setMedia)}
    </div>`;
    // Offered once the contents are listed, which also moves the footer.
    const save = html`<button class="primary" ?disabled=${error !== undefined}>Save</button>`;
    return html`<dialog aria-labelledby="heading" @close=${() => this.remove()}>
      <form @submit=${this.onSubmit}>
        <h2 id="heading">Save a report</h2>
        <div class="stack scroll">
          <label class="line">
            Title <input class="grow" type="text" autofocus .value=${live(draft.title)} @input=${this.onTitle} />
          </label>
          ${draft.hasMedia ? media : nothing} ${draft.loose.length > 0 ? renderFiles(draft) : nothing}
          ${summary ? [renderLines('Goes in', summary.included), renderLines('Left out', summary.leftOut)] : nothing}
          ${error ? html`<p class="notice error" role="alert">The report cannot be made. ${error}</p>` : nothing}
        </div>
        <footer class="row">
          <span class="grow" role="status">${this.status}</span>
          <button type="button" @click=${() => this.dialog.close()}>Cancel</button>
          ${summary ? save : nothing}
        </footer>
      </form>
    </dialog>`;
  }
}
