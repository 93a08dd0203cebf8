/** One image that holds a small picture of each point, row by row. */
import { count } from '../../base/format.js';

/** As in TensorBoard: 8,192 by 8,192. */
const MAX_PIXELS = 1 << 26;

export interface Sprite {
  image: ImageBitmap;
  width: number;
  height: number;
}

/** A browser knows an image's size before it decodes it. */
async function pixelsIn(blob: Blob): Promise<number> {
  const image = new Image();
  try {
    await new Promise((onload, fail) => {
      Object.assign(image, { onload, onerror: () => fail(new Error('it is no picture, or is damaged')) });
      image.src = URL.createObjectURL(blob);
    });
    return image.naturalWidth * image.naturalHeight;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export async function readSprite(bytes: Uint8Array, [width, height]: number[], points: number): Promise<Sprite> {
  if (!(width > 0 && height > 0)) throw new Error('the configuration has no single_image_dim for it');
  const blob = new Blob([bytes as BlobPart]);
  if ((await pixelsIn(blob)) > MAX_PIXELS) throw new Error('it is over the limit of 8,192 × 8,192 pixels');
  const image = await createImageBitmap(blob);
  const room = Math.floor(image.width / width) * Math.floor(image.height / height);
  if (room < points)
    throw new Error(`it has room for ${count(room, 'picture')}, and there are ${count(points, 'point')}`);
  return { image, width, height };
}

/** Its longer side is `side`, around that centre. */
export function drawPicture(
  pen: CanvasRenderingContext2D,
  sprite: Sprite,
  point: number,
  x: number,
  y: number,
  side: number,
): void {
  const { image, width, height } = sprite;
  const across = Math.floor(image.width / width);
  const zoom = side / Math.max(width, height);
  const [left, top] = [(point % across) * width, Math.floor(point / across) * height];
  // Smoothing a picture that is enlarged would bring in its neighbours' edges.
  pen.imageSmoothingEnabled = zoom < 1;
  pen.drawImage(
    image,
    left,
    top,
    width,
    height,
    x - (zoom * width) / 2,
    y - (zoom * height) / 2,
    zoom * width,
    zoom * height,
  );
}
