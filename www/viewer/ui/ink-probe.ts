import { css, html, type ReactiveControllerHost } from 'lit';
import { mix, PAPER, type Rgb } from '../model/colors.js';
import { unlessEqual } from '../model/memo.js';

/** Follows the theme through an element whose colours have a transition, which ends whatever changed them. */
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
    }
  `;

  ink = PAPER;
  private known = false;

  constructor(private readonly host: ReactiveControllerHost & HTMLElement) {
    host.addController(this);
  }

  hostUpdated(): void {
    if (!this.known) this.read();
  }

  render() {
    return html`<span class="probe" @transitionend=${() => this.read()}></span>`;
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
