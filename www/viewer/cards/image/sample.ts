import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { messageOf } from '../../../base/errors.js';
import { define } from '../../ui/define.js';
import { describeSample, isSameSample, type Loaded, type SampleAddress, SampleElement } from '../shared/sample.js';
import { stepText } from '../shared/stepper.js';
import type { Player, Screen } from './film/player.js';

const SVG_HEAD = 1024;

@define('tensorpane-image')
export class ImageSample extends SampleElement {
  static override styles = [
    SampleElement.styles,
    css`
      :host {
        position: relative;
      }
      .stale {
        position: absolute;
        inset: 0;
        display: grid;
        place-content: center;
        background: color-mix(in srgb, var(--surface) 60%, transparent);
        animation: 0s 100ms backwards wait;
      }
      .stale p {
        color: var(--text);
        background: var(--surface);
        border-radius: 6px;
      }
      .film {
        height: 100%;
      }
      .ended::after {
        content: 'ended';
        position: absolute;
        inset: auto 4px 4px auto;
        padding: 0 5px;
        background: var(--surface);
        border-radius: 4px;
      }
      @keyframes wait {
        from {
          opacity: 0;
        }
      }
      img.small,
      canvas {
        image-rendering: pixelated;
      }
    `,
  ];

  @property({ attribute: false }) playerOf!: () => Promise<Player>;
  protected readonly kind = 'image';
  /** Browsers tell image formats apart themselves. */
  protected readonly mimeType = 'image/png';
  /** Set when the page's policy forbids images from Blobs, and a canvas shows it instead. */
  @state() private bitmap: ImageBitmap | undefined;
  @state() private failure: string | undefined;
  /** A picture stays until the next is read and decoded, so that dragging the slider does not flicker. */
  @state() private painted: SampleAddress | undefined;
  /** Set for a GIF that has several frames. */
  @state() private screen: Screen | undefined;
  private examined: Loaded | undefined;
  @query('canvas') private canvas?: HTMLCanvasElement;

  protected override release(): void {
    super.release();
    this.bitmap = undefined;
    this.failure = undefined;
    this.screen?.close();
    this.screen = undefined;
  }

  private async lookForFilm(shown: Loaded): Promise<void> {
    if ((await shown.blob.slice(0, 3).text()) !== 'GIF') return;
    const fail = (cause: string) => {
      if (shown === this.shown) this.failure = `The video cannot be played: ${cause}`;
    };
    try {
      const [player, bytes] = await Promise.all([this.playerOf(), shown.blob.arrayBuffer()]);
      if (shown !== this.shown) return;
      this.screen = player.open(bytes, describeSample(shown.address), fail);
      if (this.screen) this.painted = shown.address;
    } catch (error) {
      fail(messageOf(error));
    }
  }

  private async decode(): Promise<void> {
    const { shown } = this;
    if (!shown) return;
    try {
      const bitmap = await createImageBitmap(shown.blob);
      if (shown !== this.shown) return;
      this.bitmap = bitmap;
      this.painted = shown.address;
    } catch (error) {
      const isSvg = /<svg[\s>]/.test(await shown.blob.slice(0, SVG_HEAD).text());
      if (shown !== this.shown) return;
      // That is the error for bytes that are no image, and its own message adds nothing.
      const isUndecodable = error instanceof DOMException && error.name === 'InvalidStateError';
      if (isSvg) this.failure = 'SVG is not shown, since it can hold scripts';
      else this.failure = isUndecodable ? 'This browser cannot decode the image' : messageOf(error);
    }
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has('bitmap') && this.bitmap) this.canvas?.getContext('2d')?.drawImage(this.bitmap, 0, 0);
    if (this.shown && this.shown !== this.examined) void this.lookForFilm(this.shown);
    this.examined = this.shown;
  }

  private renderStale(): unknown {
    const { painted, address } = this;
    if (!painted || isSameSample(painted, address)) return nothing;
    const isOnlyEarlier = painted.label === address.label && painted.sample === address.sample;
    const what = isOnlyEarlier ? `step ${stepText(painted.step)}` : describeSample(painted);
    return html`<div class="stale"><p>Loading… This is still ${what}</p></div>`;
  }

  protected renderSample(shown: Loaded): TemplateResult {
    if (this.failure) return this.renderError(this.failure);
    return html`${this.screen?.element ?? this.renderPicture(shown)}${this.renderStale()}`;
  }

  private renderPicture({ url, address }: Loaded): TemplateResult {
    const { bitmap } = this;
    const label = describeSample(address);
    if (bitmap)
      return html`<canvas role="img" aria-label=${label} width=${bitmap.width} height=${bitmap.height}></canvas>`;
    const loaded = ({ target }: { target: HTMLImageElement }) => {
      target.classList.toggle('small', target.naturalWidth * 2 <= Math.max(target.width, 256));
      this.painted = address;
    };
    return html`<img alt=${label} src=${url} @load=${loaded} @error=${this.decode} />`;
  }
}
