/** Paints dots straight into pixels. A canvas takes many times as long over 50,000 arcs of changing colour. */
import type { Rgb } from '../../viewer/model/colors.js';

/** A canvas's pixel, read as a little-endian number, has red lowest. */
const opaque = (color: Rgb) => 0xff000000 | ((color & 255) << 16) | (color & 0xff00) | (color >> 16);

export interface Stamp {
  /** How far from its centre it has pixels. */
  reach: number;
  /** Of the square around it, row by row: how much it covers of each pixel, out of 256. */
  cover: Uint16Array;
}

export function stampOf(radius: number, opacity: number): Stamp {
  const reach = Math.ceil(radius - 0.5);
  const side = 2 * reach + 1;
  const cover = Uint16Array.from({ length: side * side }, (_, i) => {
    const distance = Math.hypot((i % side) - reach, Math.floor(i / side) - reach);
    return 256 * opacity * Math.max(0, Math.min(1, radius + 0.5 - distance));
  });
  return { reach, cover };
}

export class Dots {
  readonly image: ImageData;
  private readonly pixels: Int32Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
  }

  clear(color: Rgb): void {
    this.pixels.fill(opaque(color));
  }

  add({ reach, cover }: Stamp, x: number, y: number, color: Rgb): void {
    const { pixels, width, height } = this;
    const [left, top, side] = [Math.floor(x) - reach, Math.floor(y) - reach, 2 * reach + 1];
    const ink = opaque(color);
    for (let row = Math.max(0, -top); row < Math.min(side, height - top); row++) {
      for (let column = Math.max(0, -left); column < Math.min(side, width - left); column++) {
        const share = cover[row * side + column];
        const at = (top + row) * width + left + column;
        // Red and blue are mixed in one number, since they are a byte apart.
        const outer = Math.imul(ink & 0xff00ff, share) + Math.imul(pixels[at] & 0xff00ff, 256 - share);
        const green = (ink & 0xff00) * share + (pixels[at] & 0xff00) * (256 - share);
        pixels[at] = 0xff000000 | ((outer >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
      }
    }
  }
}
