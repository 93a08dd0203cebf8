/** Pans and zooms a picture by mouse, touch and keyboard. Its subject moves the picture, with no new render. */
import { html, type TemplateResult } from 'lit';

interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

export interface Subject {
  size(): Size;
  show(scale: number, offset: Point): void;
  maxScale: number;
  /** The room to leave around what is fitted or revealed. */
  margin: number;
  /** What the wheel does by itself. With Ctrl it zooms, which is how a pinch on a trackpad comes. */
  wheel: 'pans' | 'zooms';
}

const MIN_SCALE = 0.02;
/** Below this, names cannot be read. */
const READABLE_SCALE = 0.7;
const KEY_STEP = 60;
const ZOOM_STEP = 1.3;
/** A press that moves less is a click. */
const SLOP = 4;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export class Camera {
  /** Whether the latest press moved the picture, and so was no click. */
  wasDragged = false;
  private scale = 1;
  private offset: Point = { x: 0, y: 0 };
  private readonly pointers = new Map<number, Point>();

  constructor(
    private readonly frame: GlobalEventHandlers & Element,
    private readonly subject: Subject,
  ) {
    frame.addEventListener('pointerdown', (event) => this.onPress(event));
    frame.addEventListener('pointermove', (event) => this.onMove(event));
    for (const type of ['pointerup', 'pointercancel', 'pointerleave'] as const) {
      frame.addEventListener(type, ({ pointerId }) => this.pointers.delete(pointerId));
    }
    frame.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    frame.addEventListener('keydown', (event) => this.onKey(event));
  }

  private get window(): Size {
    return this.frame.getBoundingClientRect();
  }

  /** All of it; or, if `readable` and that would be too small, its top. */
  fit({ readable = false } = {}): void {
    const [size, { width, height }] = [this.subject.size(), this.window];
    const { margin } = this.subject;
    const whole = Math.min(1, (width - 2 * margin) / size.width, (height - 2 * margin) / size.height);
    this.scale = Math.max(whole, readable ? READABLE_SCALE : MIN_SCALE);
    const y = Math.max(margin, (height - size.height * this.scale) / 2);
    this.offset = { x: (width - size.width * this.scale) / 2, y };
    this.pan(0, 0);
  }

  /** After a new layout, keeps what was at one point of the picture, and is now at another, where it is on screen. */
  follow(before: Point, now: Point): void {
    this.pan((before.x - now.x) * this.scale, (before.y - now.y) * this.scale);
  }

  /** Moves as little as it takes. Of a box that does not fit, its top shows. */
  reveal(box: Point & Size, { readable = false } = {}): void {
    if (readable && this.scale < READABLE_SCALE) this.zoom(1 / this.scale);
    const { scale, offset, window } = this;
    const { margin } = this.subject;
    const shift = (start: number, length: number, room: number) =>
      Math.max(Math.min(0, room - margin - start - length), margin - start);
    const [left, top] = [offset.x + box.x * scale, offset.y + box.y * scale];
    this.pan(shift(left, box.width * scale, window.width), shift(top, box.height * scale, window.height));
  }

  zoom(factor: number, around: Point = { x: this.window.width / 2, y: this.window.height / 2 }): void {
    const scale = Math.max(MIN_SCALE, Math.min(this.subject.maxScale, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.offset.x - around.x) * growth, (this.offset.y - around.y) * growth);
  }

  private pan(dx: number, dy: number): void {
    this.offset = { x: this.offset.x + dx, y: this.offset.y + dy };
    this.subject.show(this.scale, this.offset);
  }

  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.frame.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  private onPress(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.wasDragged = this.pointers.size > 0;
    this.pointers.set(event.pointerId, this.pointOf(event));
  }

  private onMove(event: PointerEvent): void {
    const [before, now] = [this.pointers.get(event.pointerId), this.pointOf(event)];
    const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!before || (!this.wasDragged && apart(before, now) < SLOP)) return;
    this.wasDragged = true;
    // Only now, since a captured pointer's click would not reach the box under it.
    this.frame.setPointerCapture(event.pointerId);
    const other = [...this.pointers.values()].find((point) => point !== before);
    this.pointers.set(event.pointerId, now);
    if (other) this.zoom(apart(now, other) / Math.max(1, apart(before, other)), other);
    else this.pan(now.x - before.x, now.y - before.y);
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey || this.subject.wheel === 'zooms')
      this.zoom(Math.exp(-Math.max(-30, Math.min(30, dy)) / 100), this.pointOf(event));
    else this.pan(-dx, -dy);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const arrow = ARROWS[key];
    if (arrow) this.pan(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    else if (key === '+' || key === '=') this.zoom(ZOOM_STEP);
    else if (key === '-') this.zoom(1 / ZOOM_STEP);
    else if (key === '0') this.fit();
    else return;
    event.preventDefault();
  }
}

export function zoomButtons(camera: () => Camera | undefined): TemplateResult {
  return html`<div class="zoom row">
    <button aria-label="Zoom out" @click=${() => camera()?.zoom(1 / ZOOM_STEP)}>−</button>
    <button aria-label="Zoom in" @click=${() => camera()?.zoom(ZOOM_STEP)}>+</button>
    <button @click=${() => camera()?.fit()}>Fit</button>
  </div>`;
}
