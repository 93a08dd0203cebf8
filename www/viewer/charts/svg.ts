/** A picture as an SVG file. */
import { hex, type Ink } from '../model/colors.js';
import type { Path } from './figure.js';
import type { Picture, Text } from './picture.js';

/** Characters that XML cannot hold become the replacement character. */
const escaped = (text: string) =>
  text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

function pathElement({ d, color, alpha, width, dash }: Path): string {
  if (!d) return '';
  const paint =
    width === undefined ? `fill="${hex(color)}"` : `fill="none" stroke="${hex(color)}" stroke-width="${width}"`;
  const dashes = dash?.length ? ` stroke-dasharray="${dash.join(' ')}"` : '';
  const opacity = alpha < 1 ? ` opacity="${alpha}"` : '';
  return `<path d="${d}" ${paint}${dashes}${opacity}/>`;
}

function textElement({ text, x, y, anchor, size = 12, bold, upright, color }: Text, ink: Ink): string {
  const extras = (bold ? ' font-weight="bold"' : '') + (upright ? ` transform="rotate(-90 ${x} ${y})"` : '');
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="${size}" fill="${hex(color ?? ink.text)}"${extras}>${escaped(text)}</text>`;
}

function elementsOf({ ink, box, under, data, over, texts, parts = [] }: Picture, id: string): string[] {
  return [
    `<clipPath id="${id}"><rect x="${box.left}" y="${box.top}" width="${box.width}" height="${box.height}"/></clipPath>`,
    ...under.map(pathElement),
    `<g clip-path="url(#${id})">`,
    ...data.map(pathElement),
    '</g>',
    ...over.map(pathElement),
    ...texts.map((text) => textElement(text, ink)),
    ...parts.flatMap(({ picture, left, top }, i) => [
      `<g transform="translate(${left} ${top})">`,
      ...elementsOf(picture, `${id}-${i}`),
      '</g>',
    ]),
  ];
}

export function toSvg(picture: Picture): Blob {
  const { title, ink, width, height } = picture;
  const size = `width="${width}" height="${height}"`;
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}" font-family="${ink.font}" stroke-linejoin="round">`,
    `<title>${escaped(title)}</title>`,
    `<rect ${size} fill="${hex(ink.surface)}"/>`,
    ...elementsOf(picture, 'plot'),
    '</svg>\n',
  ];
  return new Blob([lines.filter(Boolean).join('\n')], { type: 'image/svg+xml' });
}
