/** Paints a figure's shapes on a canvas. */
import { hex, type Ink } from '../model/colors.js';
import type { Tick } from './axis.js';
import { type Box, type Figure, frameOf, type Path, pathOf, type Shape } from './figure.js';
import { Raster } from './raster.js';

/** Up to this many points, the canvas strokes them in good time. */
const SPARSE_POINTS = 2500;

let raster: Raster | undefined;

export function paintPath(canvas: CanvasRenderingContext2D, { d, color, alpha, width, dash = [] }: Path): void {
  canvas.globalAlpha = alpha;
  canvas.fillStyle = hex(color);
  canvas.strokeStyle = hex(color);
  canvas.lineJoin = 'round';
  canvas.lineWidth = width ?? 1;
  canvas.setLineDash(dash);
  if (width === undefined) canvas.fill(new Path2D(d));
  else canvas.stroke(new Path2D(d));
}

const pointsIn = (shape: Shape) =>
  shape.type === 'stroke' ? shape.points.x.length : shape.type === 'area' ? shape.upper.x.length : 0;

/** `box` is in the canvas's own pixels. */
export function paintFigure(
  canvas: CanvasRenderingContext2D,
  figure: Figure,
  box: Box,
  ratio: number,
  ink: Ink,
  grid: { x: Tick[]; y: Tick[] },
): void {
  const [left, top, width, height] = [box.left, box.top, box.width, box.height].map(Math.round);
  if (width < 1 || height < 1) return;
  const dense = figure.columnar && figure.shapes.reduce((sum, shape) => sum + pointsIn(shape), 0) > SPARSE_POINTS;
  if (dense) {
    if (raster?.width !== width || raster.height !== height) raster = new Raster(width, height);
    const shares = (ticks: Tick[]) => ticks.map(({ at }) => at);
    raster.clear(ink.surface, ink.grid, shares(grid.x), shares(grid.y), Math.max(1, Math.round(ratio)));

    for (const shape of figure.shapes) if (shape.type !== 'marks') raster.paint(shape, figure, ratio);
    canvas.putImageData(raster.image, left, top);
  }
  const frame = frameOf(figure, { left: left / ratio, top: top / ratio, width: width / ratio, height: height / ratio });
  canvas.save();
  canvas.scale(ratio, ratio);
  canvas.save();
  canvas.beginPath();
  canvas.rect(frame.left, frame.top, frame.width, frame.height);
  canvas.clip();
  for (const shape of dense ? [] : figure.shapes) if (shape.type !== 'marks') paintPath(canvas, pathOf(shape, frame));
  canvas.restore();
  // A mark on the edge is drawn whole.
  for (const shape of figure.shapes) if (shape.type === 'marks') paintPath(canvas, pathOf(shape, frame));
  canvas.restore();
}
