/**
 * Paints dense lines a pixel column at a time. A noisy line of a thousand points takes a canvas several milliseconds to
 * stroke without a GPU; as vertical spans it takes some microseconds.
 */
import type { Points } from '../../protocol/data.js';
import type { Rgb } from '../model/colors.js';
import type { Axis } from './axis.js';
import { type Area, dashOf, FAR, type Figure, type Stroke } from './figure.js';

/** An image's bytes are red, green, blue, alpha. */
const packed = (color: Rgb) => ((color & 255) << 16) | (color & 0xff00) | (color >> 16);

const NEIGHBOURS = [-6, -3, 3, 6];

type Axes = Pick<Figure, 'x' | 'y'>;

/** What `frameOf` does for one value, for a whole column in one loop. What is not finite becomes NaN. */
function project(
  values: Float64Array,
  { min, max, log }: Axis,
  origin: number,
  length: number,
  pixels: Float64Array,
): void {
  const from = log ? Math.log(min) : min / 2;
  const factor = length / ((log ? Math.log(max) : max / 2) - from);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const pixel = origin + ((log ? Math.log(value) : value / 2) - from) * factor;
    pixels[i] = pixel > -FAR && pixel < FAR ? pixel : Number.isFinite(value) ? Math.sign(pixel) * FAR : NaN;
  }
}

export class Raster {
  readonly image: ImageData;
  private readonly pixels: Int32Array;
  /** The part of each column that the current shape covers, with a spare column at either end. */
  private readonly tops: Float32Array;
  private readonly bottoms: Float32Array;
  /** The current line's points, in pixels. */
  private lefts = new Float64Array();
  private downs = new Float64Array();

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.tops = new Float32Array(width + 2);
    this.bottoms = new Float32Array(width + 2);
  }

  /** Fills with the surface, and rules it at these shares of the width and the height. */
  clear(surface: Rgb, grid: Rgb, xs: number[], ys: number[], thickness: number): void {
    const { pixels, width, height } = this;
    const rule = 0xff000000 | packed(grid);
    const start = (share: number, length: number) =>
      Math.max(0, Math.min(Math.round(share * length), length - thickness));
    pixels.fill(0xff000000 | packed(surface), 0, width);
    for (const x of xs) pixels.fill(rule, start(x, width), start(x, width) + thickness);
    for (let rows = 1; rows < height; rows *= 2) pixels.copyWithin(rows * width, 0, rows * width);
    for (const y of ys) pixels.fill(rule, start(1 - y, height) * width, (start(1 - y, height) + thickness) * width);
  }

  /** `ratio` of this image's pixels make one CSS pixel. */
  paint(shape: Stroke | Area, axes: Axes, ratio: number): void {
    const { tops, bottoms, width } = this;
    tops.fill(Infinity);
    bottoms.fill(-Infinity);
    for (const points of shape.type === 'area' ? [shape.lower, shape.upper] : [shape.points]) this.trace(points, axes);
    const color = packed(shape.color);
    const radius = shape.type === 'area' ? 0 : (shape.width * ratio) / 2;
    // How much of the next column a line of this width reaches into.
    const spill = Math.min(1, radius - 0.5);
    const [on = 1, off = 0] = shape.type === 'area' ? [] : dashOf(shape.dash).map((length) => length * ratio);
    const spikeAlpha = shape.type === 'stroke' ? shape.spikeAlpha : undefined;
    for (let column = 0; column < width; column++) {
      const top = tops[column + 1] - radius;
      const bottom = bottoms[column + 1] + radius;
      if (spikeAlpha !== undefined && this.isSpike(column + 1, ratio)) {
        this.span(column, top, bottom, color, spikeAlpha);
        continue;
      }
      // A gap in a dashed line must not hide a spike.
      const alpha =
        off > 0 && column % (on + off) >= on ? (bottom - top > 12 * ratio ? shape.alpha / 2 : 0) : shape.alpha;
      if (alpha === 0 || !(top < bottom)) continue;
      this.span(column, top, bottom, color, alpha);
      if (spill <= 0) continue;
      this.span(column, Math.min(tops[column], tops[column + 2]), top, color, alpha * spill);
      this.span(column, bottom, Math.max(bottoms[column], bottoms[column + 2]), color, alpha * spill);
    }
  }

  /** Whether a column is far taller than those a little way off on both sides, and is no mere step between them. */
  private isSpike(index: number, ratio: number): boolean {
    const { tops, bottoms } = this;
    const height = bottoms[index] - tops[index];
    if (!(height > 12 * ratio)) return false;
    let top = Infinity;
    let bottom = -Infinity;
    for (const offset of NEIGHBOURS) {
      const i = index + offset;
      if (4 * (bottoms[i] - tops[i]) > height) return false;
      if (tops[i] < top) top = tops[i];
      if (bottoms[i] > bottom) bottom = bottoms[i];
    }
    return 2 * (bottom - top) <= height;
  }

  private trace({ x, y }: Points, axes: Axes): void {
    const { tops, bottoms, width } = this;
    if (this.lefts.length < x.length) {
      this.lefts = new Float64Array(x.length);
      this.downs = new Float64Array(x.length);
    }
    const { lefts, downs } = this;
    // A point on the right edge belongs to the last column.
    project(x, axes.x, 0, width - 1e-6, lefts);
    project(y, axes.y, this.height, -this.height, downs);
    for (let i = 1; i < x.length; i++) {
      const x0 = lefts[i - 1];
      const x1 = lefts[i];
      const y0 = downs[i - 1];
      const y1 = downs[i];
      if (Number.isNaN(y0 + y1) || x1 < 0 || x0 >= width) continue;
      const last = x1 < width ? x1 | 0 : width - 1;
      for (let column = x0 > 0 ? x0 | 0 : 0; column <= last; column++) {
        const enter = column <= x0 ? y0 : y0 + ((y1 - y0) * (column - x0)) / (x1 - x0);
        const leave = column + 1 >= x1 ? y1 : y0 + ((y1 - y0) * (column + 1 - x0)) / (x1 - x0);
        const top = enter < leave ? enter : leave;
        const bottom = enter < leave ? leave : enter;
        if (top < tops[column + 1]) tops[column + 1] = top;
        if (bottom > bottoms[column + 1]) bottoms[column + 1] = bottom;
      }
    }
  }

  /** Blends a part of a column, softening its two ends. */
  private span(column: number, from: number, to: number, color: number, alpha: number): void {
    const { pixels, width } = this;
    from = Math.max(from, 0);
    to = Math.min(to, this.height);
    if (!(from < to)) return;
    const first = from | 0;
    const last = (Math.ceil(to) - 1) | 0;
    const redBlue = color & 0xff00ff;
    const green = color & 0xff00;
    const full = (alpha * 256) | 0;
    for (let row = first; row <= last; row++) {
      const at = row * width + column;
      const weight = row > first && row < last ? full : (full * (Math.min(to, row + 1) - Math.max(from, row))) | 0;
      const old = pixels[at];
      const outer = (Math.imul(old & 0xff00ff, 256 - weight) + Math.imul(redBlue, weight)) >>> 8;
      const middle = (Math.imul(old & 0xff00, 256 - weight) + Math.imul(green, weight)) >>> 8;
      pixels[at] = 0xff000000 | (outer & 0xff00ff) | (middle & 0xff00);
    }
  }
}
