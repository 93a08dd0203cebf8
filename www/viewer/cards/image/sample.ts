import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { messageOf } from '../../../base/errors.js';
import { define } from '../../ui/define.js';
import { SampleElement } from '../shared/sample.js';

@define('tensorpane-image')
export class ImageSample extends SampleElement {
  static override styles = [
    SampleElement.styles,
    css`
      img.small,
      canvas {
        image-rendering: pixelated;
      }
    `,
  ];

  protected readonly kind = 'image';
  /** Browsers tell image formats apart themselves. */
  protected readonly mimeType = 'image/png';
  /** Set when the page's policy forbids images from Blobs, and a canvas shows it instead. */
  @state() private bitmap: ImageBitmap | undefined;
  @state() private failure: string | undefined;
  @query('canvas') private canvas?: HTMLCanvasElement;

  protected override release(): void {
    super.release();
    this.bitmap = undefined;
    this.failure = undefined;
  }

  private async decode(): Promise<void> {
    const { shown } = this;
    if (!shown) return;
    try {
      const bitmap = await createImageBitmap(shown.blob);
      if (shown === this.shown) this.bitmap = bitmap;
    } catch (error) {
      if (shown !== this.shown) return;
      // That is the error for bytes that are no image, and its own message adds nothing.
      const isUndecodable = error instanceof DOMException && error.name === 'InvalidStateError';
      this.failure = isUndecodable ? 'This browser cannot decode the image' : messageOf(error);
    }
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has('bitmap') && this.bitmap) this.canvas?.getContext('2d')?.drawImage(this.bitmap, 0, 0);
  }

  protected renderSample(url: string, label: string): TemplateResult {
    const { bitmap, failure } = this;
    if (failure) return this.renderError(failure);
    if (bitmap)
      return html`<canvas role="img" aria-label=${label} width=${bitmap.width} height=${bitmap.height}></canvas>`;
    const loaded = ({ target }: { target: HTMLImageElement }) =>
      target.classList.toggle('small', target.naturalWidth * 2 <= Math.max(target.width, 256));
    return html`<img alt=${label} src=${url} @load=${loaded} @error=${this.decode} />`;
  }
}
