/**
 * A figure on the screen. uPlot keeps the canvas, the axes and the cursor's line. Both its scales run from 0
 * to 1, since it cannot take lines with x columns of their own, non-finite values or extreme ranges.
 */
import { css } from 'lit';
import uPlot from 'uplot';
import { hex, type Ink } from '../model/colors.js';
import { labelWidth, type Tick, ticksAcross, ticksOf } from './axis.js';
import type { Figure } from './figure.js';
import { paintFigure } from './paint.js';
import type { Region } from './zoom.js';

export const plotStyles = css`
  .u-wrap {
    position: relative;
  }
  .uplot {
    position: absolute;
  }
  .uplot canvas {
    position: relative;
    display: block;
    width: 100%;
    height: 100%;
  }
  .u-over,
  .u-under,
  .u-axis {
    position: absolute;
  }
  .outline,
  .u-cursor-x,
  .spot {
    position: absolute;
    top: 0;
    left: 0;
    pointer-events: none;
  }
  .outline {
    outline: 1px solid color-mix(in srgb, var(--accent) 45%, transparent);
    background: color-mix(in srgb, var(--accent) 16%, transparent);
  }
  .u-cursor-x {
    height: 100%;
    border-right: 1px solid color-mix(in srgb, var(--muted) 60%, transparent);
  }
  .u-off {
    display: none;
  }
  .spot {
    width: 10px;
    height: 10px;
    margin: -5px;
    border: 2px solid var(--surface);
    border-radius: 50%;
  }
`;

/** The dot on the point that the tooltip describes. */
export interface Spot {
  left: number;
  top: number;
  color: string;
}

const FONT_SIZE = 11;
/** The margins of the plot area. */
const TOP = 8;
const RIGHT = 18;
const BOTTOM = 22;
/** A task that has painted for this long leaves the other charts to the next. */
const SLICE_MS = 12;

const waiting = new Set<Plot>();
let channel: MessageChannel | undefined;

function paintSoon(): void {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = paintWaiting;
  }
  channel.port2.postMessage(null);
}

function paintWaiting(): void {
  const start = performance.now();
  for (const plot of waiting) {
    if (performance.now() - start > SLICE_MS) return paintSoon();
    waiting.delete(plot);
    // A new chart draws itself after this task, outside the slice's count.
    const isNew = !plot.area;
    plot.paint();
    if (isNew && waiting.size > 0) return paintSoon();
  }
}

export class Plot {
  private chart: uPlot | undefined;
  private next: (() => Figure) | undefined;
  private shown: { figure: Figure; x: Tick[]; y: Tick[]; right: Tick[]; gutter: number; margin: number } | undefined;
  private ink!: Ink;
  private size = { width: 0, height: 0 };
  private readonly spot = Object.assign(document.createElement('div'), { className: 'spot', hidden: true });
  private readonly outline = Object.assign(document.createElement('div'), { className: 'outline', hidden: true });

  constructor(
    private readonly container: HTMLElement,
    private readonly painted: () => void,
  ) {}

  get figure(): Figure | undefined {
    return this.shown?.figure;
  }

  /** The plot area, inside the axes. */
  get area(): HTMLElement | undefined {
    return this.chart?.over;
  }

  show(figure: () => Figure, ink: Ink, size: { width: number; height: number }): void {
    if (this.ink?.font !== ink.font) this.destroy();
    this.next = figure;
    this.ink = ink;
    this.size = size;
    if (waiting.size === 0) paintSoon();
    waiting.add(this);
  }

  paint(): void {
    const { width, height } = this.size;
    if (!this.next || width < 80 || height < 50) return;
    const figure = this.next();
    const y = ticksOf(figure.y, (height - TOP - BOTTOM) / 36);
    const gutter = Math.max(38, Math.max(0, ...y.map(labelWidth)) + 12);
    const right = figure.right ? ticksOf(figure.right, (height - TOP - BOTTOM) / 36) : [];
    const margin = Math.max(RIGHT, ...right.map((tick) => labelWidth(tick) + 12));
    const across = width - gutter - margin;
    // A label that the canvas cuts short would read as another number.
    const x = ticksAcross(figure.x, across).filter((tick) => labelWidth(tick) / 2 <= (1 - tick.at) * across + RIGHT);
    this.shown = { figure, x, y, right, gutter, margin };
    const { chart } = this;
    if (!chart) this.chart = this.create();
    else if (chart.width === width && chart.height === height) chart.batch(() => chart.redraw(false, true));
    else chart.batch(() => chart.setSize({ width, height }));
  }

  /** Puts the cursor at a share of the x axis, or takes it away. */
  setCursor(share: number | undefined): void {
    const inside = share !== undefined && share >= 0 && share <= 1;
    const width = (this.chart?.bbox.width ?? 0) / uPlot.pxRatio;
    this.chart?.setCursor(inside ? { left: share * width, top: 0 } : { left: -10, top: -10 }, false);
  }

  setSpot(spot: Spot | undefined): void {
    this.spot.hidden = !spot;
    if (spot) Object.assign(this.spot.style, { translate: `${spot.left}px ${spot.top}px`, background: spot.color });
  }

  setOutline(region: Region = {}): void {
    const { x = [0, 1], y = [0, 1] } = region;
    this.outline.hidden = !region.x && !region.y;
    this.outline.style.inset = [1 - y[1], 1 - x[1], y[0], x[0]].map((share) => `${100 * share}%`).join(' ');
  }

  destroy(): void {
    waiting.delete(this);
    this.chart?.destroy();
    this.chart = undefined;
  }

  private paintRightAxis(
    canvas: CanvasRenderingContext2D,
    { left, top, width, height }: uPlot.BBox,
    ticks: Tick[],
  ): void {
    const { pxRatio } = uPlot;
    canvas.save();
    canvas.font = `${FONT_SIZE * pxRatio}px ${this.ink.font}`;
    canvas.fillStyle = hex(this.ink.muted);
    canvas.textAlign = 'left';
    canvas.textBaseline = 'middle';
    for (const { at, label } of ticks) canvas.fillText(label, left + width + 6 * pxRatio, top + (1 - at) * height);
    canvas.restore();
  }

  private create(): uPlot {
    const shown = () => this.shown as NonNullable<Plot['shown']>;
    const axis = (name: 'x' | 'y'): uPlot.Axis => ({
      font: `${FONT_SIZE}px ${this.ink.font}`,
      stroke: () => hex(this.ink.muted),
      grid: { width: 1, stroke: () => hex(this.ink.grid) },
      ticks: { show: false },
      gap: 6,
      space: 1,
      size: () => (name === 'x' ? BOTTOM : shown().gutter),
      splits: () => shown()[name].map(({ at }) => at),
      filter: (_, splits) => splits,
      values: () => shown()[name].map(({ label }) => label),
    });
    const unit: uPlot.Scale = { time: false, auto: false, range: [0, 1] };
    const unbound = () => null;
    const draw = ({ ctx, bbox }: uPlot) => {
      paintFigure(ctx, shown().figure, bbox, uPlot.pxRatio, this.ink, shown());
      this.paintRightAxis(ctx, bbox, shown().right);
      this.painted();
    };
    const options: uPlot.Options = {
      ...this.size,
      padding: [TOP, () => shown().margin, 0, 0],
      legend: { show: false },
      scales: { x: unit, y: unit },
      axes: [axis('x'), axis('y')],
      series: [{}, { paths: () => null, points: { show: false } }],
      cursor: {
        y: false,
        points: { show: false },
        bind: { mousedown: unbound, mousemove: unbound, mouseleave: unbound, dblclick: unbound },
      },
      select: { show: false, left: 0, top: 0, width: 0, height: 0 },
      hooks: { draw: [draw] },
    };
    const chart = new uPlot(
      options,
      [
        [0, 1],
        [null, null],
      ],
      this.container,
    );
    chart.over.append(this.outline, this.spot);
    return chart;
  }
}
