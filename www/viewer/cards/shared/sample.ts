/** One image or audio clip, read from its file when it is shown and let go when it is not. */
import { css, type CSSResultGroup, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import type { Backend } from '../../../protocol/backend.js';
import type { RunRef } from '../../../protocol/queries.js';
import { Latest } from '../../ui/latest.js';

export interface SampleAddress {
  backend: Backend;
  run: RunRef;
  /** The run, as the user knows it. */
  label: string;
  tag: string;
  index: number;
  step: number;
  sample: number;
}

export abstract class SampleElement extends LitElement {
  static override styles: CSSResultGroup = css`
    :host {
      display: block;
      min-width: 0;
      min-height: 0;
    }
    img,
    canvas,
    audio {
      display: block;
      width: 100%;
      height: 100%;
      object-fit: contain;
    }
    p {
      margin: 0;
      padding: 6px;
      color: var(--muted);
      white-space: normal;
      overflow-wrap: anywhere;
    }
  `;

  @property({ attribute: false }) address!: SampleAddress;
  protected shown: { blob: Blob; url: string } | undefined;
  private readonly blob = new Latest<Blob>(this);

  protected abstract readonly kind: 'image' | 'audio';
  /** A fixed type keeps a logged page or SVG from ever running. */
  protected abstract readonly mimeType: string;
  protected abstract renderSample(url: string, label: string): unknown;

  protected override willUpdate(): void {
    const { backend, run, tag, index, step, sample } = this.address;
    this.blob.ask([backend, JSON.stringify(run), tag, index, step, sample], async (signal) => {
      const bytes = await backend.query({ type: 'media', kind: this.kind, run, tag, index, sample }, signal);
      return new Blob([bytes as BlobPart], { type: this.mimeType });
    });
    const blob = this.blob.value;
    if (blob === this.shown?.blob || !this.isConnected) return;
    this.release();
    this.shown = blob && { blob, url: URL.createObjectURL(blob) };
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.release();
  }

  protected release(): void {
    if (this.shown) URL.revokeObjectURL(this.shown.url);
    this.shown = undefined;
  }

  protected renderError(message: string): TemplateResult {
    return html`<p title=${message}>${message}</p>`;
  }

  protected override render(): unknown {
    const { label, tag, step, sample } = this.address;
    if (this.blob.error) return this.renderError(this.blob.error);
    if (!this.shown) return nothing;
    return this.renderSample(this.shown.url, `${tag} of ${label} at step ${step}, sample ${sample + 1}`);
  }
}
