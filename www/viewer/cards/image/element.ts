/** Images: the runs side by side at one step, and a dialog that enlarges one. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import type { Series } from '../../../protocol/data.js';
import type { RunRef } from '../../../protocol/queries.js';
import type { Subject } from '../../model/groups.js';
import { valueOf } from '../../ui/context.js';
import { define } from '../../ui/define.js';
import { iconButton } from '../../ui/icons.js';
import { runLabel } from '../shared/card.js';
import { MediaCard } from '../shared/media-card.js';
import type { SampleAddress } from '../shared/sample.js';
import type { Shown } from '../shared/stepper.js';
import './sample.js';

interface Images {
  count: number;
  width: number;
  height: number;
}

@define('tensorpane-images')
export class ImageCard extends MediaCard<Images> {
  static override styles = [
    MediaCard.styles,
    css`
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

  @state() private zoomed: { run: string; sample: number; scale: number } | undefined;
  @query('dialog') private dialog?: HTMLDialogElement;

  protected read(run: RunRef, signal: AbortSignal): Promise<Series<Images[]>> {
    return this.context.backend.query({ type: 'images', run, tag: this.card.path }, signal);
  }

  protected across(samples: number): number {
    return samples <= 3 ? Math.max(1, samples) : Math.ceil(Math.sqrt(samples));
  }

  protected override updated(): void {
    if (this.dialog?.isConnected && !this.dialog.open) this.dialog.showModal();
  }

  protected renderSample(address: SampleAddress, { label }: Subject): TemplateResult {
    const zoom = () => {
      this.zoomed = { run: label, sample: address.sample, scale: 1 };
    };
    return html`<button aria-label="Zoom into sample ${address.sample + 1} of ${label}" @click=${zoom}>
      <tensorpane-image .address=${address}></tensorpane-image>
    </button>`;
  }

  protected override renderOverlay(shown: Shown<Images>[], slider: TemplateResult): unknown {
    const { zoomed } = this;
    const { subject, record } = shown.find(({ subject }) => subject.label === zoomed?.run) ?? {};
    if (!zoomed || !subject) return nothing;
    const scale = (event: Event) => {
      this.zoomed = { ...zoomed, scale: Number(valueOf(event)) };
    };
    const closed = () => {
      this.zoomed = undefined;
    };
    const size = `width:${zoomed.scale * 100}%;height:${zoomed.scale * 100}%`;
    return html`<dialog aria-label=${this.card.path} @close=${closed}>
      <div class="stepper row">
        <h3 class="clip">${this.card.path}</h3>
        ${runLabel(subject)}
        ${record ? html`<span class="muted">${record.value.width} × ${record.value.height}</span>` : nothing}
        <label>Zoom <input type="range" min="1" max="8" step="0.5" value="1" @input=${scale} /></label>
        ${iconButton('close', 'Close', () => this.dialog?.close())}
      </div>
      <div class="zoomed" tabindex="0">
        ${record && zoomed.sample < record.value.count ? html`<tensorpane-image .style=${size} .address=${this.address({ subject, record }, zoomed.sample)}></tensorpane-image>` : nothing}
      </div>
      ${slider}
    </dialog>`;
  }
}
