/** Zooms and pans the contents of a scrolling box, by wheel, mouse and fingers. */

export const MAX_SCALE = 32;

type Spot = [x: number, y: number];

/** A wheel that turns this far doubles the size. A trackpad's pinch comes as a wheel with Ctrl, in smaller steps. */
const WHEEL_PIXELS = 300;
const PINCH_PIXELS = 70;
const LINE_PIXELS = 33;
/** Two presses this near in time and place are a double click or tap. Not every browser reports the latter. */
const DOUBLE_MS = 350;
const DOUBLE_PIXELS = 24;
const DOUBLE_SCALE = 3;

const distance = ([x1, y1]: Spot, [x2, y2]: Spot) => Math.hypot(x2 - x1, y2 - y1);

export class Magnifier {
  /** 1 fits the box. The box has it as `--scale`. */
  scale = 1;
  private readonly pointers = new Map<number, Spot>();
  private lastPress: { spot: Spot; time: number } | undefined;

  constructor(
    private readonly box: HTMLElement,
    private readonly changed: () => void,
  ) {
    box.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    // Otherwise Chromium takes a quick drag for a fling, and the next tap only ends that.
    box.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
    box.addEventListener('pointerdown', (event) => this.onPress(event));
    box.addEventListener('pointermove', (event) => this.onMove(event));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      box.addEventListener(type, ({ pointerId }) => this.pointers.delete(pointerId));
    }
  }

  /** What lies at `from` in the box comes to lie at `to`. By default, the middle stays. */
  zoom(scale: number, from: Spot = [this.box.clientWidth / 2, this.box.clientHeight / 2], to = from): void {
    const { box, scale: before } = this;
    const { scrollLeft, scrollTop } = box;
    this.scale = Math.min(MAX_SCALE, Math.max(1, scale));
    box.style.setProperty('--scale', String(this.scale));
    const growth = this.scale / before;
    box.scrollTo((scrollLeft + from[0]) * growth - to[0], (scrollTop + from[1]) * growth - to[1]);
    if (growth !== 1) this.changed();
  }

  private spotOf({ clientX, clientY }: MouseEvent): Spot {
    const { left, top } = this.box.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    this.zoom(this.scale * 2 ** (-pixels / (event.ctrlKey ? PINCH_PIXELS : WHEEL_PIXELS)), this.spotOf(event));
  }

  private onPress(event: PointerEvent): void {
    if (event.button !== 0) return;
    const spot = this.spotOf(event);
    const { lastPress } = this;
    this.box.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, spot);
    this.lastPress = this.pointers.size === 1 ? { spot, time: event.timeStamp } : undefined;
    if (!lastPress || !this.lastPress) return;
    if (event.timeStamp - lastPress.time > DOUBLE_MS || distance(lastPress.spot, spot) > DOUBLE_PIXELS) return;
    this.lastPress = undefined;
    this.zoom(this.scale > 1 ? 1 : DOUBLE_SCALE, spot);
  }

  private onMove(event: PointerEvent): void {
    const from = this.pointers.get(event.pointerId);
    if (!from) return;
    const to = this.spotOf(event);
    if (this.lastPress && distance(this.lastPress.spot, to) > DOUBLE_PIXELS) this.lastPress = undefined;
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers.values()].find((spot) => spot !== to);
    if (!other) return this.zoom(this.scale, from, to);
    const between = ([x, y]: Spot): Spot => [(x + other[0]) / 2, (y + other[1]) / 2];
    const spread = Math.max(1, distance(to, other)) / Math.max(1, distance(from, other));
    this.zoom(this.scale * spread, between(from), between(to));
  }
}
