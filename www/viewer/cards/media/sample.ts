/** One image or audio clip, read from its file when it is shown and let go when it is not. */
import { css, html, LitElement, nothing, type PropertyValues } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import type { Logs } from '../../../lib/logs/types.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';

export interface SampleAddress {
  logs: Logs;
  kind: 'image' | 'audio';
  run: string;
  tag: string;
  index: number;
  step: number;
  sample: number;
}

@define('tensorpane-sample')
export class Sample extends LitElement {
  static override styles = css`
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
    img.small,
    canvas {
      image-rendering: pixelated;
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
  /** Set when the page's policy forbids images from Blobs, and a canvas shows it instead. */
  @state() private bitmap: ImageBitmap | 'undecodable' | undefined;
  @query('canvas') private canvas?: HTMLCanvasElement;
  private readonly blob = new Latest<Blob>(this);
  private shown: { blob: Blob; url: string } | undefined;

  protected override willUpdate(): void {
    const { logs, kind, run, tag, index, step, sample } = this.address;
    this.blob.ask([logs, run, tag, index, step, sample], async () => {
      const bytes = await logs[kind === 'image' ? 'image' : 'audioClip'](run, tag, index, sample);
      // A fixed type keeps a logged page or SVG from ever running. Browsers tell image formats apart themselves.
      return new Blob([bytes as BlobPart], { type: kind === 'image' ? 'image/png' : 'audio/wav' });
    });
    const blob = this.blob.value;
    if (blob === this.shown?.blob || !this.isConnected) return;
    this.release();
    this.shown = blob && { blob, url: URL.createObjectURL(blob) };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.release();
  }

  private release(): void {
    if (this.shown) URL.revokeObjectURL(this.shown.url);
    this.shown = this.bitmap = undefined;
  }

  private async decode(): Promise<void> {
    const { shown } = this;
    const bitmap = shown && (await createImageBitmap(shown.blob).catch(() => 'undecodable' as const));
    if (shown === this.shown) this.bitmap = bitmap;
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has('bitmap') && typeof this.bitmap === 'object')
      this.canvas?.getContext('2d')?.drawImage(this.bitmap, 0, 0);
  }

  protected override render(): unknown {
    const { shown, bitmap } = this;
    const { kind, run, tag, step, sample } = this.address;
    const label = `${tag} of ${run} at step ${step}, sample ${sample + 1}`;
    const error = this.blob.error ?? (bitmap === 'undecodable' ? 'This browser cannot decode the image' : undefined);
    if (error) return html`<p title=${error}>${error}</p>`;
    if (!shown) return nothing;
    if (kind === 'audio') return html`<audio controls aria-label=${label} src=${shown.url}></audio>`;
    if (typeof bitmap === 'object')
      return html`<canvas role="img" aria-label=${label} width=${bitmap.width} height=${bitmap.height}></canvas>`;
    const loaded = ({ target }: { target: HTMLImageElement }) =>
      target.classList.toggle('small', target.naturalWidth * 2 <= Math.max(target.width, 256));
    return html`<img alt=${label} src=${shown.url} @load=${loaded} @error=${() => void this.decode()} />`;
  }
}
