/**
 * Paints dense lines a pixel column at a time. A noisy line of a thousand points takes a canvas several milliseconds to
 * stroke without a GPU; as vertical spans it takes some microseconds.
 */
import type { Points } from '../../lib/logs/types.js';
import type { Rgb } from '../colors.js';
import { type Area, dashOf, type Frame, type Stroke } from './figure.js';

/** An image's bytes are red, green, blue, alpha. */
const packed = (color: Rgb) => ((color & 255) << 16) | (color & 0xff00) | (color >> 16);

export class Raster {
  readonly image: ImageData;
  private readonly pixels: Int32Array;
  /** The part of each column that the current shape covers, with a spare column at either end. */
  private readonly tops: Float32Array;
  private readonly bottoms: Float32Array;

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

  /** `frame` is in this image's pixels, of which `ratio` make one CSS pixel. */
  paint(shape: Stroke | Area, frame: Frame, ratio: number): void {
    const { tops, bottoms, width } = this;
    tops.fill(Infinity);
    bottoms.fill(-Infinity);
    for (const points of shape.type === 'area' ? [shape.lower, shape.upper] : [shape.points]) this.trace(points, frame);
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

  /** Whether a column is far taller than those a little way off on both sides. */
  private isSpike(index: number, ratio: number): boolean {
    const { tops, bottoms } = this;
    const height = bottoms[index] - tops[index];
    if (!(height > 12 * ratio)) return false;
    for (const offset of [-6, -3, 3, 6])
      if (4 * (bottoms[index + offset] - tops[index + offset]) > height) return false;
    return true;
  }

  private trace({ x, y }: Points, frame: Frame): void {
    const { tops, bottoms, width } = this;
    let [x0, y0] = [NaN, NaN];
    for (let i = 0; i < x.length; i++) {
      // A point on the right edge belongs to the last column.
      const x1 = frame.x(x[i]) * (1 - 1e-9);
      const y1 = Number.isFinite(y[i]) ? frame.y(y[i]) : NaN;
      if (!Number.isNaN(y0 + y1)) {
        const slope = x1 > x0 ? (y1 - y0) / (x1 - x0) : 0;
        const last = Math.min(Math.floor(x1), width - 1);
        for (let column = Math.max(0, Math.floor(x0)); column <= last; column++) {
          const enter = column <= x0 ? y0 : y0 + slope * (column - x0);
          const leave = column + 1 >= x1 ? y1 : y0 + slope * (column + 1 - x0);
          tops[column + 1] = Math.min(tops[column + 1], enter, leave);
          bottoms[column + 1] = Math.max(bottoms[column + 1], enter, leave);
        }
      }
      x0 = x1;
      y0 = y1;
    }
  }

  /** Blends a part of a column, softening its two ends. */
  private span(column: number, from: number, to: number, color: number, alpha: number): void {
    const { pixels, width } = this;
    from = Math.max(from, 0);
    to = Math.min(to, this.height);
    if (!(from < to)) return;
    const [first, last] = [Math.floor(from), Math.ceil(to) - 1];
    const [redBlue, green, full] = [color & 0xff00ff, color & 0xff00, (alpha * 256) | 0];
    for (let row = first, at = first * width + column; row <= last; row++, at += width) {
      const weight = row > first && row < last ? full : (full * (Math.min(to, row + 1) - Math.max(from, row))) | 0;
      const old = pixels[at];
      const outer = (Math.imul(old & 0xff00ff, 256 - weight) + Math.imul(redBlue, weight)) >>> 8;
      const middle = (Math.imul(old & 0xff00, 256 - weight) + Math.imul(green, weight)) >>> 8;
      pixels[at] = 0xff000000 | (outer & 0xff00ff) | (middle & 0xff00);
    }
  }
}
