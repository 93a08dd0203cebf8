/** What a plot's pointer is on, whether a mouse, a finger or the keys put it there, and the tooltip that says so. */
import { type Figure, type Frame, frameOf, type Pointer } from '../../charts/figure.js';
import { distance, isWithin } from '../../charts/gesture-regions.js';
import { Gestures } from '../../charts/gestures.js';
import { movedByKey, regionByKey } from '../../charts/keys.js';
import { edgeMarks, type Mark, markNear, nextMark } from '../../charts/marks.js';
import type { Plot, Spot } from '../../charts/plot.js';
import { showTooltip, type Tip } from '../../charts/tooltip.js';
import type { Zoomer } from '../../charts/zoom.js';
import { hex } from '../../model/colors.js';
import { memo } from '../../model/memo.js';
import type { Context } from '../../ui/context.js';

export interface PointedCard {
  zoomer: Zoomer | undefined;
  context(): Context;
  tip(frame: Frame, pointer: Pointer, mark?: Mark): Tip | undefined;
  onTip(tip: Tip | undefined): void;
  goTo?(mark: Mark): void;
  pick?(frame: Frame, pointer: Pointer): void;
  /** Tells a screen reader. */
  say(text: string): void;
}

/** How long the pointer rests on a line before its run stands out. */
const DWELL_MS = 350;
/** How many pixels from a mark still count as on it. */
const MARK_REACH = { mouse: 8, finger: 18 };
/** The tooltip stays with a mark that was clicked until the mouse has moved this many pixels. */
const LET_GO = 16;
/** A click counts once it is known not to be half of a double one. */
const DOUBLE_CLICK_MS = 280;

const spokenTip = ({ heading, rows, notes = [] }: Tip) =>
  `${heading}: ${[...rows.map(({ label, cells }) => [label, ...cells].join(' ')), ...notes].join('; ')}`;

export class Pointing {
  private pointer: Pointer | undefined;
  private byFinger = false;
  /** A mark that was clicked. The tooltip follows its point through the zoom. */
  private followed: Mark | undefined;
  /** The keys have moved the pointer, and its values have not come yet. */
  private owesWords = false;
  private dwell: ReturnType<typeof setTimeout> | undefined;
  private picking: ReturnType<typeof setTimeout> | undefined;
  private readonly gestures: Gestures;
  private readonly layout = memo((figure: Figure, width: number, height: number) => {
    const frame = frameOf(figure, { left: 0, top: 0, width, height });
    return { frame, marks: edgeMarks(figure, frame) };
  });

  constructor(
    private readonly plot: Plot,
    private readonly surface: HTMLElement,
    private readonly tooltip: HTMLElement,
    private readonly card: PointedCard,
  ) {
    this.gestures = new Gestures(surface, {
      zoomer: card.zoomer,
      area: () => plot.area?.getBoundingClientRect(),
      point: (at, byFinger) => {
        const isResting = this.followed && at && this.pointer && distance(at, this.pointer) < LET_GO;
        if (!isResting) this.point(at, byFinger);
      },
      click: (at, byFinger) => this.click(at, byFinger),
      outline: (region) => plot.setOutline(region),
    });
    surface.addEventListener('keydown', (event) => this.onKey(event));
    surface.addEventListener('mousedown', () => clearTimeout(this.picking));
    surface.addEventListener('dblclick', () => clearTimeout(this.picking));
    surface.addEventListener('blur', () => this.point(undefined));
  }

  /** After the figure or the tooltip's data has changed. */
  again(): void {
    if (!this.pointer) return;
    const { followed, scene } = this;
    if (followed && scene && !isWithin([scene.frame.x(followed.x), 0], scene.frame, 1)) this.followed = undefined;
    const tip = this.show();
    if (this.owesWords) this.say(tip);
  }

  stop(): void {
    clearTimeout(this.picking);
    this.gestures.release();
    this.point(undefined);
  }

  private get scene() {
    const { figure } = this.plot;
    const area = this.plot.area?.getBoundingClientRect();
    return figure && area && { area, ...this.layout(figure, area.width, area.height) };
  }

  private get markUnderPointer(): Mark | undefined {
    const reach = this.byFinger ? MARK_REACH.finger : MARK_REACH.mouse;
    return this.pointer && markNear(this.scene?.marks ?? [], this.pointer, reach);
  }

  /** A finger cannot leave, so its tooltip stays until a press elsewhere. */
  private readonly onPressAnywhere = (event: PointerEvent): void => {
    if (!event.composedPath().includes(this.surface)) this.point(undefined);
  };

  private point(pointer: Pointer | undefined, byFinger = false): Tip | undefined {
    if (!pointer && !this.pointer) return undefined;
    this.pointer = pointer;
    this.byFinger = byFinger;
    this.owesWords = false;
    this.followed = undefined;
    if (pointer && byFinger) addEventListener('pointerdown', this.onPressAnywhere, true);
    else removeEventListener('pointerdown', this.onPressAnywhere, true);
    return this.show();
  }

  private click(pointer: Pointer, byFinger: boolean): Tip | undefined {
    this.point(pointer, byFinger);
    this.followed = this.markUnderPointer;
    const { followed, scene } = this;
    clearTimeout(this.picking);
    if (followed) this.card.goTo?.(followed);
    else if (scene && !byFinger)
      this.picking = setTimeout(() => this.card.pick?.(scene.frame, pointer), DOUBLE_CLICK_MS);
    return this.show();
  }

  private show(): Tip | undefined {
    const { card, plot, tooltip, pointer, byFinger, followed } = this;
    const scene = pointer && this.scene;
    const hovered = followed ? undefined : this.markUnderPointer;
    const mark = followed ?? hovered;
    const at: Pointer | undefined = scene && (mark ? [scene.frame.x(mark.x), mark.top] : pointer);
    const tip = scene && at && card.tip(scene.frame, at, mark);
    const isLink = hovered !== undefined && card.goTo !== undefined;
    if (tip && tooltip.isConnected) {
      const notes = [...(tip.notes ?? []), ...(isLink && !byFinger ? ['Click, or press Enter, to go there'] : [])];
      showTooltip(tooltip, { ...tip, notes }, scene.area, at, byFinger);
    } else if (tooltip.isConnected) tooltip.togglePopover(false);
    this.surface.dataset.pointing = isLink ? 'mark' : pointer ? 'values' : '';
    plot.setCursor(scene && at && at[0] / scene.area.width);
    plot.setSpot(tip && this.spotOf(tip, scene.frame));
    this.highlight(tip);
    card.onTip(tip);
    return tip;
  }

  private highlight(tip: Tip | undefined): void {
    const { link } = this.card.context();
    clearTimeout(this.dwell);
    if (tip?.touched) this.dwell = setTimeout(() => link.highlight(tip.touched), link.runs.size > 0 ? 0 : DWELL_MS);
    else link.highlight();
  }

  private spotOf({ spot, rows }: Tip, frame: Frame): Spot | undefined {
    if (!spot) return undefined;
    const left = frame.x(spot[0]);
    const top = frame.y(spot[1]);
    const color = hex(rows[0].color ?? this.card.context().ink.text);
    return isWithin([left, top], frame, 1) ? { left, top, color } : undefined;
  }

  private say(tip: Tip | undefined): void {
    this.owesWords = tip?.isPending === true;
    if (!this.owesWords) this.card.say(tip ? spokenTip(tip) : 'No points here');
  }

  private onKey(event: KeyboardEvent): void {
    const { scene, followed } = this;
    const { zoomer } = this.card;
    if (!scene || event.ctrlKey || event.metaKey || event.altKey) return;
    const { area, frame, marks } = scene;
    const here: Pointer | undefined = followed ? [frame.x(followed.x), followed.top] : this.pointer;
    const from = here ?? [area.width / 2, area.height / 2];
    const region = zoomer && regionByKey(event, from, area, zoomer.zoomed);
    const moved = movedByKey(event.key, from, area);
    const mark = event.key.toLowerCase() === 'm' ? nextMark(marks, here, event.shiftKey) : undefined;
    if (region) zoomer.grip()?.show(region);
    else if (moved) this.say(this.point(moved));
    else if (mark) this.say(this.point([mark.left, mark.top]));
    else if (event.key === 'Enter' && here) this.say(this.click(here, false));
    else if (event.key === '0' && zoomer) zoomer.reset();
    else if (event.key === 'Escape' && here) this.point(undefined);
    else return;
    event.preventDefault();
  }
}
