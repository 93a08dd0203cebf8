/** A figure for a paper: title, axes, legend and notes, laid out as paths and texts. */
import { type Ink, PAPER, type Rgb } from '../model/colors.js';
import { ticksAcross, ticksOf } from './axis.js';
import { type Box, dashOf, type Figure, frameOf, type Path, pathOf } from './figure.js';

export const PICTURE_WIDTH = 720;
const PLOT_HEIGHT = 340;
const MAX_KEYS = 60;

export interface Text {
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
  ink: Ink;
  width: number;
  height: number;
  box: Box;
  under: Path[];
  /** Clipped to the box. */
  data: Path[];
  over: Path[];
  texts: Text[];
  /** Other pictures inside this one. */
  parts?: { picture: Picture; left: number; top: number }[];
}

/** What a picture is drawn on. */
export interface Sheet {
  width: number;
  plotHeight?: number;
  ink: Ink;
  /** The width of a text of the usual size. */
  measure(text: string): number;
}

export const fontOf = ({ size = 12, bold }: Pick<Text, 'size' | 'bold'>, ink: Ink): string =>
  `${bold ? 'bold ' : ''}${size}px ${ink.font}`;

export function paperSheet(): Sheet {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  ruler.font = fontOf({}, PAPER);
  return { width: PICTURE_WIDTH, ink: PAPER, measure: (text) => ruler.measureText(text).width };
}

/** Long text shrinks, since a figure has nowhere else to show the rest. */
const sizer =
  ({ measure }: Sheet) =>
  (text: string, size: number, room: number) => ({
    text,
    size: Math.min(size, Math.floor((room / measure(text)) * 110) / 10),
  });

export function compose(title: string, figure: Figure, sheet: Sheet): Picture {
  const { width, plotHeight = PLOT_HEIGHT, ink, measure } = sheet;
  const sized = sizer(sheet);
  const rule = (d: string, color: Rgb): Path => ({ d, color, alpha: 1, width: 1 });

  const yTicks = ticksOf(figure.y, 7);
  const left = Math.ceil(Math.max(0, ...yTicks.map(({ label }) => measure(label)))) + 42;
  const rightTicks = figure.right ? ticksOf(figure.right, 7) : [];
  const margin = Math.ceil(Math.max(28, ...rightTicks.map(({ label }) => measure(label) + 42)));
  const box = { left, top: 40, width: width - left - margin, height: plotHeight };
  const bottom = box.top + box.height;
  const middle = left + box.width / 2;
  const label = ({ label, log }: Figure['x']) => (log ? `${label} (log scale)` : label);
  const texts: Text[] = [
    { ...sized(title, 15, box.width), x: middle, y: 22, anchor: 'middle', bold: true },
    { ...sized(label(figure.x), 13, box.width), x: middle, y: bottom + 36, anchor: 'middle' },
    { ...sized(label(figure.y), 13, box.height), x: 18, y: box.top + box.height / 2, anchor: 'middle', upright: true },
  ];
  const grid: Path[] = [];
  for (const { at, label } of ticksAcross(figure.x, box.width * 0.8)) {
    const x = Math.round(left + at * box.width);
    grid.push(rule(`M${x} ${box.top}V${bottom}`, ink.grid));
    texts.push({ text: label, x, y: bottom + 17, anchor: 'middle', color: ink.muted });
  }
  for (const { at, label } of yTicks) {
    const y = Math.round(bottom - at * box.height);
    grid.push(rule(`M${left} ${y}h${box.width}`, ink.grid));
    texts.push({ text: label, x: left - 7, y: y + 4, anchor: 'end', color: ink.muted });
  }
  for (const { at, label } of rightTicks) {
    texts.push({
      text: label,
      x: left + box.width + 7,
      y: Math.round(bottom - at * box.height) + 4,
      anchor: 'start',
      color: ink.muted,
    });
  }
  if (figure.right) {
    texts.push({
      ...sized(label(figure.right), 13, box.height),
      x: width - 10,
      y: box.top + box.height / 2,
      anchor: 'middle',
      upright: true,
    });
  }
  const frame = frameOf(figure, box);
  const paths = (marks: boolean) =>
    figure.shapes.filter(({ type }) => (type === 'marks') === marks).map((shape) => pathOf(shape, frame));
  const over = [rule(`M${left} ${box.top}V${bottom}h${box.width}`, ink.muted), ...paths(true)];
  return withCaption(
    { title, ink, width, height: bottom + 52, box, under: grid, data: paths(false), over, texts },
    figure,
    sheet,
  );
}

/** Adds a legend and notes below a picture, as wide as its box. */
export function withCaption(picture: Picture, figure: Pick<Figure, 'legend' | 'notes'>, sheet: Sheet): Picture {
  const { ink, measure } = sheet;
  const sized = sizer(sheet);
  const { box } = picture;
  const { left } = box;
  const over = [...picture.over];
  const texts = [...picture.texts];
  const keys = figure.legend.slice(0, MAX_KEYS);
  const columns = Math.max(1, Math.floor(box.width / (Math.max(0, ...keys.map(({ label }) => measure(label))) + 50)));
  keys.forEach(({ label, color, dash }, i) => {
    const x = Math.round(left + ((i % columns) * box.width) / columns);
    const y = picture.height + 6 + Math.floor(i / columns) * 18;
    over.push({ d: `M${x} ${y}h24`, color, alpha: 1, width: 2, dash: dashOf(dash) });
    texts.push({ ...sized(label, 12, box.width - 30), x: x + 30, y: y + 4, anchor: 'start' });
  });
  let height = picture.height + Math.ceil(keys.length / columns) * 18;
  const more = figure.legend.length - keys.length;
  for (const note of [...(more > 0 ? [`and ${more} more lines`] : []), ...figure.notes]) {
    height += 15;
    texts.push({ ...sized(note, 11, box.width), x: left, y: height - 3, anchor: 'start', color: ink.muted });
  }
  return { ...picture, height: height + 8, over, texts };
}
