/** The frames of a GIF, in any order. Each is a patch on those before it, so going back starts from a kept picture. */
import { decompressFrame, type ParsedGif, parseGIF } from 'gifuct-js';

type Frame = Parameters<typeof decompressFrame>[0];

const MAX_PIXELS = 1 << 24;
/** For the pictures that one film keeps. */
const KEPT_BYTES = 8 << 20;
const MIN_KEPT = 4;
/** What is done with a frame before the next is drawn. */
const CLEAR = 2;
const RESTORE = 3;

const contextOf = (width: number, height: number) =>
  new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

/** In milliseconds. Browsers take a delay of 10 or less for one that was not set. */
function delayOf({ gce }: Frame): number {
  const delay = 10 * (gce?.delay ?? 0);
  return delay > 10 ? delay : 100;
}

export class Film {
  /** When each frame begins, in milliseconds. */
  readonly starts: number[] = [];
  duration = 0;
  private readonly picture: OffscreenCanvasRenderingContext2D;
  /** The frame that the picture shows, and what the next is drawn on if not on that. */
  private drawn: { index: number; before?: ImageData } = { index: -1 };
  /** What the frame of this index is drawn on. */
  private readonly kept = new Map<number, ImageData>();
  private readonly keptEvery: number;

  private constructor(
    private readonly gif: ParsedGif,
    private readonly frames: Frame[],
  ) {
    const { width, height } = gif.lsd;
    for (const frame of frames) {
      this.starts.push(this.duration);
      this.duration += delayOf(frame);
    }
    this.picture = contextOf(width, height);
    this.keptEvery = Math.max(4, Math.ceil(frames.length / Math.max(MIN_KEPT, KEPT_BYTES / (4 * width * height))));
  }

  /** Nothing for a still picture. */
  static of(bytes: ArrayBuffer): Film | undefined {
    const gif = parseGIF(bytes);
    const frames = gif.frames.filter((frame): frame is Frame => 'image' in frame);
    if (frames.length < 2) return undefined;
    const sizes = [gif.lsd, ...frames.map(({ image }) => image.descriptor)];
    if (!sizes.every(({ width, height }) => width * height > 0 && width * height <= MAX_PIXELS)) {
      throw new Error('a frame is empty, or has over 16 million pixels');
    }
    return new Film(gif, frames);
  }

  get size(): { width: number; height: number } {
    return this.picture.canvas;
  }

  /** After its end, the last. */
  indexAt(time: number): number {
    return this.starts.findLastIndex((start) => start <= time);
  }

  /** It is valid until the next call. */
  frame(index: number): OffscreenCanvas {
    const nearest = Math.max(0, ...[...this.kept.keys()].filter((kept) => kept <= index));
    if (this.drawn.index > index || this.drawn.index < nearest - 1) {
      const { width, height } = this.size;
      this.drawn = { index: nearest - 1, before: this.kept.get(nearest) ?? new ImageData(width, height) };
    }
    while (this.drawn.index < index) this.drawNext();
    return this.picture.canvas;
  }

  private drawNext(): void {
    const { picture, drawn, frames } = this;
    const whole = () => picture.getImageData(0, 0, this.size.width, this.size.height);
    const previous = frames[drawn.index] as Frame | undefined;
    if (drawn.before) {
      picture.putImageData(drawn.before, 0, 0);
    } else if (previous?.gce?.extras.disposal === CLEAR) {
      const { left, top, width, height } = previous.image.descriptor;
      picture.clearRect(left, top, width, height);
    }
    const index = drawn.index + 1;
    if (index > 0 && index % this.keptEvery === 0 && !this.kept.has(index)) this.kept.set(index, whole());

    const { dims, patch, disposalType } = decompressFrame(frames[index], this.gif.gct, true);
    this.drawn = { index, before: disposalType === RESTORE ? whole() : undefined };
    // Putting the pixels straight in would also put in the transparent ones.
    const layer = contextOf(dims.width, dims.height);
    layer.putImageData(new ImageData(patch as Uint8ClampedArray<ArrayBuffer>, dims.width), 0, 0);
    picture.drawImage(layer.canvas, dims.left, dims.top);
  }
}
