/** A picture as a PNG file. */
import { hex } from '../model/colors.js';
import { paintPath } from './paint.js';
import { fontOf, type Picture } from './picture.js';

const PNG_SCALE = 3;

function paint(canvas: CanvasRenderingContext2D, { ink, box, under, data, over, texts, parts = [] }: Picture): void {
  canvas.save();
  for (const path of under) paintPath(canvas, path);
  canvas.save();
  canvas.clip(new Path2D(`M${box.left} ${box.top}h${box.width}v${box.height}h${-box.width}z`));
  for (const path of data) paintPath(canvas, path);
  canvas.restore();
  for (const path of over) paintPath(canvas, path);
  canvas.restore();
  for (const text of texts) {
    canvas.save();
    canvas.translate(text.x, text.y);
    if (text.upright) canvas.rotate(-Math.PI / 2);
    Object.assign(canvas, {
      font: fontOf(text, ink),
      fillStyle: hex(text.color ?? ink.text),
      textAlign: text.anchor === 'middle' ? 'center' : text.anchor,
    });
    canvas.fillText(text.text, 0, 0);
    canvas.restore();
  }
  for (const { picture, left, top } of parts) {
    canvas.save();
    canvas.translate(left, top);
    paint(canvas, picture);
    canvas.restore();
  }
}

export function toPng(picture: Picture): Promise<Blob> {
  const { ink, width, height } = picture;
  const element = Object.assign(document.createElement('canvas'), {
    width: width * PNG_SCALE,
    height: height * PNG_SCALE,
  });
  const canvas = element.getContext('2d') as CanvasRenderingContext2D;
  canvas.scale(PNG_SCALE, PNG_SCALE);
  canvas.fillStyle = hex(ink.surface);
  canvas.fillRect(0, 0, width, height);
  paint(canvas, picture);
  return new Promise((resolve, reject) =>
    element.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('the picture is too large')))),
  );
}
