/** Recognises what a mouse, a pen or fingers do on a plot. */
import type { Pointer } from './figure.js';
import { distance, isWithin, pannedRegion, pinchedRegion, selectedRegion } from './gesture-regions.js';
import { type Grip, type Region, scaled, shifted, type Zoomer } from './zoom.js';

export interface GestureTarget {
  /** Absent if the plot cannot be zoomed. */
  zoomer: Zoomer | undefined;
  /** The plot area, inside the axes. */
  area(): DOMRect | undefined;
  /** Asks for the values at a place, or for none. */
  point(at?: Pointer, byFinger?: boolean): void;
  click(at: Pointer, byFinger: boolean): void;
  /** Shows what a drag has selected so far. */
  outline(region?: Region): void;
}

/** How many pixels a press may move and still be a click. */
const SLOP = { mouse: 4, finger: 10 };
/** Marks on the plot's edge reach this far out of it. */
const RIM = 5;
const DOUBLE_TAP = { ms: 350, pixels: 32 };
/** A notch of a wheel is worth about a hundred pixels, and a trackpad's pinch sends a few at a time. */
const WHEEL = { mostPixels: 25, pixelsPerDoubling: 70, pixelsPerLine: 16 };

/** From the first pointer's going down until the last one's going up. */
interface Press {
  /** `spent` ignores the rest of the press. */
  mode: 'still' | 'select' | 'pan' | 'pinch' | 'read' | 'spent';
  byFinger: boolean;
  /** As it was at the start, since zooming can move it. */
  area: DOMRect;
  pointers: Map<number, { start: Pointer; now: Pointer }>;
  grip?: Grip;
  listening: AbortController;
}

const placeIn = (area: DOMRect, { clientX, clientY }: MouseEvent): Pointer => [clientX - area.left, clientY - area.top];

const keptIn = ({ width, height }: DOMRect, [left, top]: Pointer): Pointer => [
  Math.max(0, Math.min(left, width)),
  Math.max(0, Math.min(top, height)),
];

/** `surface` needs `touch-action: pan-y`, which leaves upright swipes to the browser. */
export class Gestures {
  private press: Press | undefined;
  private lastTap: { at: Pointer; time: number } | undefined;
  /** How many of the latest presses in a row were clicks of a mouse. */
  private clicks = 0;

  constructor(
    private readonly surface: HTMLElement,
    private readonly target: GestureTarget,
  ) {
    surface.addEventListener('pointerdown', (event) => this.onDown(event));
    surface.addEventListener('pointermove', (event) => this.onMove(event));
    surface.addEventListener('pointerup', (event) => this.onUp(event));
    surface.addEventListener('pointercancel', () => this.cancel());
    surface.addEventListener('pointerleave', (event) => {
      if (event.pointerType !== 'touch') target.point();
    });
    surface.addEventListener('dblclick', () => {
      if (this.clicks >= 2) target.zoomer?.reset();
    });
    if (!target.zoomer) return;
    surface.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    // Safari would take two fingers that move up or down for a scroll.
    const keepPinch = (event: TouchEvent) => {
      if (this.press?.mode === 'pinch' && event.cancelable) event.preventDefault();
    };
    surface.addEventListener('touchmove', keepPinch, { passive: false });
  }

  /** Forgets the press, and leaves the zoom as it is. */
  release(): void {
    this.press?.listening.abort();
    this.press = undefined;
    this.target.outline();
    delete this.surface.dataset.gesture;
  }

  private cancel(): void {
    this.press?.grip?.restore();
    this.clicks = 0;
    this.release();
    this.target.point();
  }

  private enter(press: Press, mode: Press['mode']): void {
    press.mode = mode;
    press.grip = mode === 'pan' || mode === 'pinch' ? this.target.zoomer?.grip() : undefined;
    this.surface.dataset.gesture = mode;
    this.target.point();
  }

  private begin(area: DOMRect, byFinger: boolean): Press {
    const listening = new AbortController();
    const { signal } = listening;
    const escape = (event: KeyboardEvent) => {
      if (event.key !== 'Escape') return;
      // A dialog around the chart stays open.
      event.preventDefault();
      event.stopPropagation();
      this.cancel();
    };
    addEventListener('keydown', escape, { signal, capture: true });
    // In these cases no release will be heard.
    for (const type of byFinger ? [] : ['blur', 'contextmenu']) addEventListener(type, () => this.cancel(), { signal });
    return { mode: 'still', byFinger, area, pointers: new Map(), listening };
  }

  private onDown(event: PointerEvent): void {
    const area = this.target.area();
    if (!area || event.button !== 0) return;
    if (event.isPrimary) this.release();
    const press = (this.press ??= this.begin(area, event.pointerType === 'touch'));
    if (press.pointers.size >= 2) return;
    this.surface.setPointerCapture(event.pointerId);
    const at = placeIn(press.area, event);
    press.pointers.set(event.pointerId, { start: at, now: at });
    if (press.pointers.size < 2) return;
    for (const pointer of press.pointers.values()) pointer.start = pointer.now;
    this.enter(press, 'pinch');
  }

  private onMove(event: PointerEvent): void {
    if (this.press) return this.follow(this.press, event);
    const area = this.target.area();
    if (!area || event.pointerType === 'touch') return;
    const at = placeIn(area, event);
    this.target.point(isWithin(at, area, RIM) ? keptIn(area, at) : undefined);
  }

  private dragMode({ byFinger }: Press, start: Pointer, now: Pointer, shift: boolean): Press['mode'] {
    const { zoomer } = this.target;
    if (!byFinger) return !zoomer ? 'read' : shift ? 'pan' : 'select';
    if (Math.abs(now[1] - start[1]) > Math.abs(now[0] - start[0])) return 'spent';
    return zoomer?.zoomed.x ? 'pan' : 'read';
  }

  private follow(press: Press, event: PointerEvent): void {
    const { target } = this;
    const { area, byFinger, pointers } = press;
    const pointer = pointers.get(event.pointerId);
    if (!pointer) return;
    pointer.now = placeIn(area, event);
    const { start, now } = pointer;
    if (press.mode === 'still' && distance(start, now) > (byFinger ? SLOP.finger : SLOP.mouse))
      this.enter(press, this.dragMode(press, start, now, event.shiftKey));
    if (press.mode === 'read') target.point(keptIn(area, now), byFinger);
    else if (press.mode === 'select') target.outline(selectedRegion(start, now, area));
    else if (press.mode === 'pan' && target.zoomer) {
      const { x, y } = target.zoomer.zoomed;
      press.grip?.show(pannedRegion(start, now, area, { x, y: y && !byFinger }));
    } else if (press.mode === 'pinch') {
      const starts = Array.from(pointers.values(), ({ start }) => start);
      const ends = Array.from(pointers.values(), ({ now }) => now);
      press.grip?.show(pinchedRegion(starts, ends, area));
    }
  }

  private onUp(event: PointerEvent): void {
    const { press } = this;
    const pointer = press?.pointers.get(event.pointerId);
    if (!press || !pointer) return;
    // A flick can end far from its last move.
    this.follow(press, event);
    press.pointers.delete(event.pointerId);
    if (press.pointers.size > 0) return this.enter(press, 'spent');
    this.release();
    const { mode, area, byFinger } = press;
    this.clicks = mode === 'still' && !byFinger ? this.clicks + 1 : 0;
    if (mode === 'select') this.target.zoomer?.grip()?.show(selectedRegion(pointer.start, pointer.now, area));
    if (mode !== 'still') return;
    if (byFinger && this.isSecondTap([event.clientX, event.clientY], event.timeStamp) && this.target.zoomer) {
      this.target.point();
      this.target.zoomer.reset();
    } else if (isWithin(pointer.start, area, byFinger ? 3 * RIM : RIM))
      this.target.click(keptIn(area, pointer.start), byFinger);
    else this.target.point();
  }

  private isSecondTap(at: Pointer, time: number): boolean {
    const first = this.lastTap;
    const isSecond = !!first && time - first.time < DOUBLE_TAP.ms && distance(first.at, at) < DOUBLE_TAP.pixels;
    this.lastTap = isSecond ? undefined : { at, time };
    return isSecond;
  }

  /** Browsers report a trackpad's pinch as a wheel with Ctrl. A plain wheel scrolls the page. */
  private onWheel(event: WheelEvent): void {
    const { zoomer } = this.target;
    const area = this.target.area();
    if (!zoomer || !area || this.press) return;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL.pixelsPerLine;
    if (event.ctrlKey || event.metaKey) {
      // Shift turns some wheels sideways.
      const pixels = Math.max(-WHEEL.mostPixels, Math.min((event.deltaY || event.deltaX) * unit, WHEEL.mostPixels));
      const factor = 2 ** (pixels / WHEEL.pixelsPerDoubling);
      const [left, top] = keptIn(area, placeIn(area, event));
      const x = scaled(factor, left / area.width);
      const y = scaled(factor, 1 - top / area.height);
      zoomer.grip()?.show(event.shiftKey ? { y } : { x });
    } else if (zoomer.zoomed.x && Math.abs(event.deltaX) > 2 * Math.abs(event.deltaY)) {
      zoomer.grip()?.show({ x: shifted((event.deltaX * unit) / area.width) });
    } else return;
    event.preventDefault();
  }
}
