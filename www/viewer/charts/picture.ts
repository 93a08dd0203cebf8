/** A figure for a paper: title, axes, legend and notes, as SVG or PNG. */
import { hex, PAPER, type Rgb } from '../model/colors.js';
import { ticksAcross, ticksOf } from './axis.js';
import { type Box, dashOf, type Figure, frameOf, type Path, pathOf } from './figure.js';
import { paintPath } from './paint.js';

export const PICTURE_WIDTH = 720;
const PLOT_HEIGHT = 340;
const MAX_KEYS = 60;
const PNG_SCALE = 3;

interface Text {
  text: string;
  x: number;
  y: number;
  anchor: 'start' | 'middle' | 'end';
  size?: number;
  bold?: boolean;
  upright?: boolean;
  color?: Rgb;
}

export interface Picture {
  title: string;
  height: number;
  box: Box;
  /** Under the data, clipped to the box, and over it. */
  layers: [Path[], Path[], Path[]];
  texts: Text[];
}

const fontOf = ({ size = 12, bold }: Pick<Text, 'size' | 'bold'>) => `${bold ? 'bold ' : ''}${size}px ${PAPER.font}`;

export function compose(title: string, figure: Figure): Picture {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  ruler.font = fontOf({});
  const measure = (text: string) => ruler.measureText(text).width;
  /** Long text shrinks, since a figure has nowhere else to show the rest. */
  const sized = (text: string, size: number, room: number) => ({
    text,
    size: Math.min(size, Math.floor((room / measure(text)) * 110) / 10),
  });
  const rule = (d: string, color: Rgb): Path => ({ d, color, alpha: 1, width: 1 });

  const yTicks = ticksOf(figure.y, 7);
  const left = Math.ceil(Math.max(0, ...yTicks.map(({ label }) => measure(label)))) + 42;
  const box = { left, top: 40, width: PICTURE_WIDTH - left - 28, height: PLOT_HEIGHT };
  const [bottom, middle] = [box.top + box.height, left + box.width / 2];
  const label = ({ label, log }: Figure['x']) => (log ? `${label} (log scale)` : label);
  const texts: Text[] = [
    { ...sized(title, 15, box.width), x: middle, y: 22, anchor: 'middle', bold: true },
    { ...sized(label(figure.x), 13, box.width), x: middle, y: bottom + 36, anchor: 'middle' },
    { ...sized(label(figure.y), 13, box.height), x: 18, y: box.top + box.height / 2, anchor: 'middle', upright: true },
  ];
  const grid: Path[] = [];
  for (const { at, label } of ticksAcross(figure.x, box.width * 0.8)) {
    const x = Math.round(left + at * box.width);
    grid.push(rule(`M${x} ${box.top}V${bottom}`, PAPER.grid));
    texts.push({ text: label, x, y: bottom + 17, anchor: 'middle', color: PAPER.muted });
  }
  for (const { at, label } of yTicks) {
    const y = Math.round(bottom - at * box.height);
    grid.push(rule(`M${left} ${y}h${box.width}`, PAPER.grid));
    texts.push({ text: label, x: left - 7, y: y + 4, anchor: 'end', color: PAPER.muted });
  }
  const frame = frameOf(figure, box);
  const paths = (marks: boolean) =>
    figure.shapes.filter(({ type }) => (type === 'marks') === marks).map((shape) => pathOf(shape, frame));
  const over = [rule(`M${left} ${box.top}V${bottom}h${box.width}`, PAPER.muted), ...paths(true)];

  const keys = figure.legend.slice(0, MAX_KEYS);
  const columns = Math.max(1, Math.floor(box.width / (Math.max(0, ...keys.map(({ label }) => measure(label))) + 50)));
  keys.forEach(({ label, color, dash }, i) => {
    const [x, y] = [
      Math.round(left + ((i % columns) * box.width) / columns),
      bottom + 58 + Math.floor(i / columns) * 18,
    ];
    over.push({ d: `M${x} ${y}h24`, color, alpha: 1, width: 2, dash: dashOf(dash) });
    texts.push({ ...sized(label, 12, box.width - 30), x: x + 30, y: y + 4, anchor: 'start' });
  });
  let height = bottom + 52 + Math.ceil(keys.length / columns) * 18;
  const more = figure.legend.length - keys.length;
  for (const note of [...(more > 0 ? [`and ${more} more lines`] : []), ...figure.notes]) {
    texts.push({ ...sized(note, 11, box.width), x: left, y: (height += 15) - 3, anchor: 'start', color: PAPER.muted });
  }
  return { title, height: height + 8, box, layers: [grid, paths(false), over], texts };
}

/** Characters that XML cannot hold become the replacement character. */
const escaped = (text: string) =>
  text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

function pathElement({ d, color, alpha, width, dash }: Path): string {
  const paint =
    width === undefined ? `fill="${hex(color)}"` : `fill="none" stroke="${hex(color)}" stroke-width="${width}"`;
  return (
    d &&
    `<path d="${d}" ${paint}${dash?.length ? ` stroke-dasharray="${dash.join(' ')}"` : ''}${alpha < 1 ? ` opacity="${alpha}"` : ''}/>`
  );
}

function textElement({ text, x, y, anchor, size = 12, bold, upright, color = PAPER.text }: Text): string {
  const extras = (bold ? ' font-weight="bold"' : '') + (upright ? ` transform="rotate(-90 ${x} ${y})"` : '');
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="${size}" fill="${hex(color)}"${extras}>${escaped(text)}</text>`;
}

export function toSvg({ title, height, box, layers: [under, data, over], texts }: Picture): Blob {
  const size = `width="${PICTURE_WIDTH}" height="${height}"`;
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${PICTURE_WIDTH} ${height}" font-family="${PAPER.font}" stroke-linejoin="round">`,
    `<title>${escaped(title)}</title>`,
    `<rect ${size} fill="${hex(PAPER.surface)}"/>`,
    `<clipPath id="plot"><rect x="${box.left}" y="${box.top}" width="${box.width}" height="${box.height}"/></clipPath>`,
    ...under.map(pathElement),
    '<g clip-path="url(#plot)">',
    ...data.map(pathElement),
    '</g>',
    ...over.map(pathElement),
    ...texts.map(textElement),
    '</svg>\n',
  ];
  return new Blob([lines.filter(Boolean).join('\n')], { type: 'image/svg+xml' });
}

export function toPng({ height, box, layers, texts }: Picture): Promise<Blob> {
  const element = Object.assign(document.createElement('canvas'), {
    width: PICTURE_WIDTH * PNG_SCALE,
    height: height * PNG_SCALE,
  });
  const canvas = element.getContext('2d') as CanvasRenderingContext2D;
  canvas.scale(PNG_SCALE, PNG_SCALE);
  canvas.fillStyle = hex(PAPER.surface);
  canvas.fillRect(0, 0, PICTURE_WIDTH, height);
  layers.forEach((paths, layer) => {
    canvas.save();
    if (layer === 1) canvas.clip(new Path2D(`M${box.left} ${box.top}h${box.width}v${box.height}h${-box.width}z`));
    for (const path of paths) paintPath(canvas, path);
    canvas.restore();
  });
  for (const text of texts) {
    canvas.save();
    canvas.translate(text.x, text.y);
    if (text.upright) canvas.rotate(-Math.PI / 2);
    Object.assign(canvas, {
      font: fontOf(text),
      fillStyle: hex(text.color ?? PAPER.text),
      textAlign: text.anchor === 'middle' ? 'center' : text.anchor,
    });
    canvas.fillText(text.text, 0, 0);
    canvas.restore();
  }
  return new Promise((resolve, reject) =>
    element.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('the picture is too large')))),
  );
}
