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
  /** Tells it from what a rewritten file held in the same place. */
  wallTime: number;
  sample: number;
}

/** A sample and what it is of, which is no longer what is wanted while another loads. */
export interface Loaded {
  address: SampleAddress;
  blob: Blob;
  url: string;
}

function keyOf({ backend, run, tag, index, step, wallTime, sample }: SampleAddress): unknown[] {
  return [backend, JSON.stringify(run), tag, index, step, wallTime, sample];
}

export function isSameSample(a: SampleAddress, b: SampleAddress): boolean {
  const other = keyOf(b);
  return keyOf(a).every((item, i) => Object.is(item, other[i]));
}

export function describeSample({ label, tag, step, sample }: SampleAddress): string {
  return `${tag} of ${label} at step ${step}, sample ${sample + 1}`;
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
  protected shown: Loaded | undefined;
  private readonly data = new Latest<Omit<Loaded, 'url'>>(this);

  protected abstract readonly kind: 'image' | 'audio';
  /** A fixed type keeps a logged page or SVG from ever running. */
  protected abstract readonly mimeType: string;
  protected abstract renderSample(shown: Loaded): unknown;

  protected override willUpdate(): void {
    const { address } = this;
    const { backend, run, tag, index, step, sample } = address;
    this.data.ask(keyOf(address), async (signal) => {
      const bytes = await backend.query({ type: 'media', kind: this.kind, run, tag, index, sample, step }, signal);
      return { address, blob: new Blob([bytes as BlobPart], { type: this.mimeType }) };
    });
    const { value } = this.data;
    if (value?.blob === this.shown?.blob || !this.isConnected) return;
    this.release();
    this.shown = value && { ...value, url: URL.createObjectURL(value.blob) };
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
    if (this.data.error) return this.renderError(this.data.error);
    return this.shown ? this.renderSample(this.shown) : nothing;
  }
}
