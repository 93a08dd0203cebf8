/** Images or audio: the runs side by side at one step. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { valueOf } from '../../ui/context.js';
import { define } from '../../ui/define.js';
import { iconButton } from '../../ui/icons.js';
import { Latest } from '../../ui/latest.js';
import { CardElement, runLabel, runsWith } from '../shared/card.js';
import { MAX_RUNS, type Shown, Stepper } from '../shared/stepper.js';
import './sample.js';
import type { SampleAddress } from './sample.js';

type Media = { count: number; width?: number; height?: number };

/** A step's samples are shown this many at a time. */
const PAGE = 9;

@define('tensorpane-media')
export class MediaCard extends CardElement {
  static override styles: CSSResultGroup = [
    CardElement.styles,
    css`
      .body {
        display: grid;
        grid-auto-rows: minmax(130px, 1fr);
        grid-template-columns: repeat(var(--columns, 1), minmax(0, 1fr));
        gap: 8px 12px;
      }
      .body.audio {
        grid-auto-rows: max-content;
      }
      figure {
        display: flex;
        flex-direction: column;
        gap: 4px;
        margin: 0;
      }
      figure.dimmed {
        opacity: 0.3;
      }
      figcaption {
        font-size: 12px;
        color: var(--muted);
        white-space: nowrap;
      }
      figcaption button {
        height: 18px;
      }
      .samples {
        display: grid;
        flex: 1;
        grid-auto-rows: minmax(0, 1fr);
        grid-template-columns: repeat(var(--across, 1), minmax(0, 1fr));
        gap: 4px;
        min-height: 0;
      }
      .audio .samples {
        grid-auto-rows: 36px;
      }
      .samples button {
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 1fr);
        align-items: stretch;
        height: auto;
        padding: 0;
        cursor: zoom-in;
        background: var(--hover);
        border: 0;
      }
      dialog {
        width: 92vw;
        height: 90vh;
        padding: 12px 0 0;
        color: inherit;
        background: var(--surface);
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      dialog[open] {
        display: flex;
        flex-direction: column;
      }
      dialog::backdrop {
        background: #0008;
      }
      .zoomed {
        flex: 1;
        min-height: 0;
        margin: 0 12px 10px;
        overflow: auto;
        background: var(--hover);
      }
    `,
  ];

  private readonly data = new Latest<Stepper<Media>>(this);
  @state() private page = 0;
  @state() private zoomed: { run: string; sample: number; scale: number } | undefined;
  @query('dialog') private dialog?: HTMLDialogElement;

  protected override willUpdate(): void {
    const { logs, revision, drawnRuns } = this.context;
    const { kind, path } = this.card;
    this.data.ask([logs, revision, drawnRuns], () =>
      Stepper.load<Media>(runsWith(this.context, this.card).slice(0, MAX_RUNS), (run) =>
        kind === 'image' ? logs.images(run, path) : logs.audio(run, path),
      ),
    );
  }

  protected override updated(): void {
    if (this.dialog?.isConnected && !this.dialog.open) this.dialog.showModal();
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  private address({ subject, record }: Required<Shown<Media>>, sample: number): SampleAddress {
    const { kind, path: tag } = this.card;
    return {
      logs: this.context.logs,
      kind: kind as SampleAddress['kind'],
      run: subject.runs[0].name,
      tag,
      index: record.index,
      step: record.step,
      sample,
    };
  }

  private renderRun({ subject, record }: Shown<Media>, latestStep: number): TemplateResult {
    const { link } = this.context;
    const total = record?.value.count ?? 0;
    const first = (this.page % Math.max(1, Math.ceil(total / PAGE))) * PAGE;
    const samples = Array.from({ length: Math.min(PAGE, total - first) }, (_, i) => first + i);
    const isImage = this.card.kind === 'image';
    const one = (sample: number) => {
      const element =
        record && html`<tensorpane-sample .address=${this.address({ subject, record }, sample)}></tensorpane-sample>`;
      const zoom = () => (this.zoomed = { run: subject.label, sample, scale: 1 });
      return isImage
        ? html`<button aria-label="Zoom into sample ${sample + 1} of ${subject.label}" @click=${zoom}>
            ${element}
          </button>`
        : element;
    };
    return html`<figure class=${link.runs.size > 0 && !link.includes(subject.runs) ? 'dimmed' : ''}>
      <figcaption class="row">
        ${runLabel(subject)} ${record && record.step !== latestStep ? `at step ${record.step}` : nothing}
        ${total > PAGE ? html`<button class="quiet" title="Next samples" @click=${() => this.page++}>${first + 1}–${first + samples.length} of ${total} ›</button>` : nothing}
      </figcaption>
      <div
        class="samples"
        .style=${`--across:${isImage ? (samples.length <= 3 ? samples.length : Math.ceil(Math.sqrt(samples.length))) || 1 : 1}`}
      >
        ${total > 0 ? samples.map(one) : html`<span class="muted">${record ? 'No samples at this step' : 'Nothing yet at this step'}</span>`}
      </div>
    </figure>`;
  }

  private renderZoomed(shown: Shown<Media>[], slider: TemplateResult): unknown {
    const { zoomed } = this;
    const { subject, record } = shown.find(({ subject }) => subject.label === zoomed?.run) ?? {};
    if (!zoomed || !subject) return nothing;
    const scale = (event: Event) => (this.zoomed = { ...zoomed, scale: Number(valueOf(event)) });
    const size = `width:${zoomed.scale * 100}%;height:${zoomed.scale * 100}%`;
    return html`<dialog aria-label=${this.card.path} @close=${() => (this.zoomed = undefined)}>
      <div class="stepper row">
        <h3 class="clip">${this.card.path}</h3>
        ${runLabel(subject)}
        ${record ? html`<span class="muted">${record.value.width} × ${record.value.height}</span>` : nothing}
        <label>Zoom <input type="range" min="1" max="8" step="0.5" value="1" @input=${scale} /></label>
        ${iconButton('close', 'Close', () => this.dialog?.close())}
      </div>
      <div class="zoomed" tabindex="0">
        ${record && zoomed.sample < record.value.count ? html`<tensorpane-sample .style=${size} .address=${this.address({ subject, record }, zoomed.sample)}></tensorpane-sample>` : nothing}
      </div>
      ${slider}
    </dialog>`;
  }

  protected renderBody(): unknown {
    const { value, error } = this.data;
    if (!value) return error ? html`<p class="empty">${error}</p>` : nothing;
    const shown = value.at(this.settings.step);
    const latest = Math.max(...shown.map(({ record }) => record?.step ?? -Infinity));
    const slider = value.slider(
      this.card.path,
      this.settings.step,
      (step) => this.set({ step }),
      runsWith(this.context, this.card).length,
    );
    return html`<div class="body ${this.card.kind}">${shown.map((run) => this.renderRun(run, latest))}</div>
      ${slider} ${this.renderZoomed(shown, slider)}`;
  }
}
