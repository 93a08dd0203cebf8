/** The sidebar's edge, which sets its width. It stands between the sidebar and the rest. */
import { css, html, type TemplateResult } from 'lit';
import { Part } from '../ui/context.js';
import { define } from '../ui/define.js';
import { Viewport } from '../ui/viewport.js';
import { measureNames, nameRows, widthForAll } from './name-fit.js';

export const SIDEBAR = { usual: 264, least: 180, mostPercent: 60 };
const KEY_STEP = 24;
/** The sidebar's border and its list's scroll bar. */
const SIDEBAR_FRAME = 14;

@define('tensorpane-splitter')
export class Splitter extends Part {
  static override styles = css`
    :host {
      position: relative;
      z-index: 3;
      flex: none;
      width: 0;
    }
    div {
      position: absolute;
      inset-block: 0;
      /* It lies mostly outside, so that the list's scroll bar stays in reach. */
      inset-inline: -2px -7px;
      cursor: col-resize;
      touch-action: none;
      outline: none;
    }
    div::before {
      position: absolute;
      inset-block: 0;
      inset-inline-start: 0;
      width: 3px;
      content: '';
    }
    div::after {
      position: absolute;
      inset-inline-start: -1px;
      top: calc(50% - 16px);
      width: 5px;
      height: 32px;
      content: '';
      background: color-mix(in srgb, var(--muted) 45%, var(--surface));
      border-radius: 3px;
    }
    div:is(:hover, :active, :focus-visible)::before,
    div:is(:hover, :active, :focus-visible)::after {
      background: var(--accent);
    }
    @media (any-pointer: coarse) {
      div::after {
        /* A larger target for a finger, around the grip alone. */
        margin: -16px -14px;
        background-clip: padding-box !important;
        border: solid transparent;
        border-width: 16px 14px;
        border-radius: 17px / 19px;
      }
    }
  `;

  private readonly whole = new Viewport(this, () => this.parentElement);

  private get most(): number {
    return Math.max(SIDEBAR.usual, Math.floor((this.whole.width * SIDEBAR.mostPercent) / 100));
  }

  private get width(): number {
    return this.allowed(this.context.view.sidebarWidth ?? SIDEBAR.usual);
  }

  /** In a right-to-left page the sidebar is on the right. */
  private get outwards(): number {
    return getComputedStyle(this).direction === 'rtl' ? -1 : 1;
  }

  private allowed(width: number): number {
    return Math.round(Math.max(SIDEBAR.least, Math.min(width, this.most)));
  }

  private resize(wanted: number): void {
    const width = this.allowed(wanted);
    if (width !== this.width) this.context.change({ sidebarWidth: width === SIDEBAR.usual ? null : width });
  }

  private fitOrReset(): void {
    const { listed, ink, view, change } = this.context;
    if (view.sidebarWidth !== null) return change({ sidebarWidth: null });
    this.resize(widthForAll(measureNames(nameRows(listed, []), ink.font)) + SIDEBAR_FRAME);
  }

  private onPointerDown(start: PointerEvent): void {
    if (start.button !== 0) return;
    // Or the drag would select text.
    start.preventDefault();
    const handle = start.currentTarget as HTMLElement;
    const { width, outwards } = this;
    const dragging = new AbortController();
    const { signal } = dragging;
    const moved = ({ clientX }: PointerEvent) => this.resize(width + outwards * (clientX - start.clientX));
    handle.setPointerCapture(start.pointerId);
    handle.addEventListener('pointermove', moved, { signal });
    handle.addEventListener('lostpointercapture', () => dragging.abort(), { signal });
  }

  private onKey(event: KeyboardEvent): void {
    const step = this.outwards * KEY_STEP;
    const widths: Partial<Record<string, number>> = {
      ArrowLeft: this.width - step,
      ArrowRight: this.width + step,
      Home: SIDEBAR.least,
      End: this.most,
    };
    const width = widths[event.key];
    if (event.altKey || event.metaKey || (width === undefined && event.key !== 'Enter')) return;
    event.preventDefault();
    if (width === undefined) this.fitOrReset();
    else this.resize(width);
  }

  protected override render(): TemplateResult {
    const action = this.context.view.sidebarWidth === null ? 'fit the names' : 'reset';
    return html`<div
      role="separator"
      tabindex="0"
      aria-orientation="vertical"
      aria-label="Width of the run list"
      aria-valuemin=${SIDEBAR.least}
      aria-valuemax=${this.most}
      aria-valuenow=${this.width}
      aria-valuetext="${this.width} pixels"
      title="Drag to resize. Double-click, or press Enter, to ${action}."
      @pointerdown=${this.onPointerDown}
      @dblclick=${this.fitOrReset}
      @keydown=${this.onKey}
    ></div>`;
  }
}
