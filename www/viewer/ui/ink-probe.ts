import { css, html, type ReactiveControllerHost } from 'lit';
import { mix, PAPER, type Rgb } from '../model/colors.js';
import { unlessEqual } from '../model/memo.js';

/**
 * Follows the theme through an element whose colours have a transition, which ends whatever changed them. A hidden
 * element has no transitions, so it is also read whenever it is shown.
 */
export class InkProbe {
  static readonly styles = css`
    .probe {
      position: absolute;
      color: var(--text);
      visibility: hidden;
      background: var(--surface);
      border-color: var(--muted) var(--border) Canvas;
      transition:
        color 1ms,
        background-color 1ms,
        border-color 1ms;
      /* It starts over when the element is attached or displayed again. */
      animation: shown 1ms;
    }
    @keyframes shown {
      from {
        opacity: 0;
      }
    }
  `;

  ink = PAPER;
  private known = false;
  /** Under `content-visibility`, as in a closed `<details>`, an element stays displayed but is not styled. */
  private sight: IntersectionObserver | undefined;

  constructor(private readonly host: ReactiveControllerHost & HTMLElement) {
    host.addController(this);
  }

  hostConnected(): void {
    this.sight = new IntersectionObserver(() => this.read());
    this.sight.observe(this.host);
  }

  hostDisconnected(): void {
    this.sight?.disconnect();
  }

  hostUpdated(): void {
    if (!this.known) this.read();
  }

  render() {
    const read = () => this.read();
    return html`<span class="probe" @transitionend=${read} @animationend=${read}></span>`;
  }

  private read(): void {
    const probe = this.host.shadowRoot?.querySelector('.probe');
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    if (!probe?.isConnected || !canvas) return;
    const style = getComputedStyle(probe);
    // Painting resolves any notation, and any transparency.
    const resolve = (...layers: string[]): Rgb => {
      for (const layer of [style.borderBottomColor, style.backgroundColor, ...layers]) {
        canvas.fillStyle = layer;
        canvas.fillRect(0, 0, 1, 1);
      }
      const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
      return (red << 16) | (green << 8) | blue;
    };
    const surface = resolve();
    const text = resolve(style.color);
    const muted = resolve(style.borderTopColor);
    const border = resolve(style.borderLeftColor);
    const dark = ((surface >> 8) & 255) < 128;
    this.known = true;
    this.ink = unlessEqual(this.ink, {
      dark,
      surface,
      text,
      muted,
      grid: mix(surface, border, 0.65),
      font: style.fontFamily,
    });
    this.host.requestUpdate();
  }
}
